// Every body is in this file. A pointer stored in the object behind a unique_ptr<Interface> is forgotten.
#include <cstdio>
#include <memory>
#include <string>
#include <vector>
struct Step {
    virtual ~Step() = default;
    virtual void attach(const std::string& text) = 0;
    virtual void run() = 0;
};
struct Printer : Step {
    const std::string* text = nullptr;
    void attach(const std::string& s) override { text = &s; }
    void run() override { std::printf("[%s]\n", text->c_str()); }
};
struct Pipeline {
    std::unique_ptr<Step> step = std::make_unique<Printer>();
    std::vector<std::string> history;
    void go(std::string s) {
        step->attach(s);
        history.push_back(s);  // expect: keep s escapes
        step->run();
    }
};
int main() {
    Pipeline().go(std::string(40, 'm'));
    std::vector<std::string> history;
    std::unique_ptr<Step> step = std::make_unique<Printer>();
    std::string s(40, 'x');
    step->attach(s);
    history.push_back(s);  // expect: keep s used-again
    step->run();
}
