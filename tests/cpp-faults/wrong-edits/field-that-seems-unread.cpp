// Each private field here is read, or is written for an effect, though no expression takes its value.
#include <cstdio>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

using Text = std::string;
static const Text long_text(40, 'a');

class Compared {
    std::vector<Text> compared_;
  public:
    void add(const Text& text) { compared_.push_back(text); }
    bool operator==(const Compared&) const = default;
};

class Befriended {
    std::vector<Text> befriended_;
    template <class T> friend std::size_t size_of(const T& it);
  public:
    void add(const Text& text) { befriended_.push_back(text); std::puts(text.c_str()); }
};
template <class T> std::size_t size_of(const T& it) { return it.befriended_.size(); }

class Generic {
    std::vector<Text> generic_;
  public:
    void add(const Text& text) { generic_.push_back(text); std::puts(text.c_str()); }
    std::size_t size() const { return [](const auto& it) { return it.generic_.size(); }(*this); }
};

class Lender {
    std::deque<Text> lent_;
  public:
    const char* keep(const Text& text) { return lent_.emplace_back(text).c_str(); }
};

struct Noisy {
    Text text;
    ~Noisy() { std::puts("gone"); }
};
class Loud {
    std::vector<Noisy> loud_;
  public:
    void add(const Noisy& noisy) { loud_.push_back(noisy); std::puts(noisy.text.c_str()); }
};

struct Handle { std::shared_ptr<Text> text; };
class Keeper {
    std::vector<Handle> handles_;
  public:
    const Text* keep(const Handle& handle) { handles_.push_back(handle); return handle.text.get(); }
};

class Counter {
    std::vector<Text> counted_;
    int calls_ = 0;
    const Text& next() { ++calls_; return long_text; }
  public:
    int add(const Text& text) { counted_.push_back(text); counted_.push_back(next()); return calls_ + int(text.size()); }
};

class Sized {
    std::vector<Text> sized_;
  public:
    void add(const Text& text) { sized_.push_back(text); std::puts(text.c_str()); }
};

class Decomposed {
    std::vector<Text> decomposed_;
  public:
    std::size_t add(const Text& text) { decomposed_.push_back(text); auto& [all] = *this; return all.size() + text.size(); }
};

class Branch {
    std::vector<Text> branch_;
  public:
    void add(const Text& text, bool keeps) { if (keeps) branch_.push_back(text); std::puts(text.c_str()); }
};

int main() {
    Compared one, other;
    one.add(long_text);
    Befriended befriended;
    befriended.add(long_text);
    Generic generic;
    generic.add(long_text);
    Lender lender;
    const char* lent = lender.keep(Text(40, 'l'));
    Loud().add(Noisy{long_text});
    Keeper keeper;
    const Text* kept = keeper.keep(Handle{std::make_shared<Text>(40, 'k')});
    Sized().add(long_text);
    Branch().add(long_text, false);
    std::printf("%d %zu %zu %s %s\n", one == other, size_of(befriended), generic.size(), lent, kept->c_str());
    std::printf("%d %zu %zu\n", Counter().add(long_text), sizeof(Sized), Decomposed().add(long_text));
}
