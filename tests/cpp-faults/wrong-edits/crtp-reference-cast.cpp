#include <cstdio>
#include <string>
#include <vector>
template <class Derived>
struct Base {
    void bind(const std::string& s) { static_cast<Derived&>(*this).bind_impl(s); }
};
struct Printer : Base<Printer> {
    const std::string* text = nullptr;
    void bind_impl(const std::string& s) { text = &s; }
    void run() { std::printf("[%s]\n", text->c_str()); }
};
int main() {
    std::vector<std::string> history;
    Printer printer;
    std::string s(40, 'x');
    printer.bind(s);
    history.push_back(s);  // expect: keep s used-again
    printer.run();
}
