// Each move constructor throws, so `noexcept` would end the program.
// args: --accept hand-written . -- -std=c++20
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

static bool armed;
static int check() { return armed ? throw 1 : 0; }
struct Touchy { Touchy() { check(); } };
static void quiet(int = check()) noexcept {}

struct ByCall { std::string text; ByCall() {} ByCall(const ByCall&) {} ByCall(ByCall&&) { check(); } };
struct ByField { Touchy field; ByField() {} ByField(const ByField&) {} ByField(ByField&&) {} };
struct ByBase : Touchy { ByBase() {} ByBase(const ByBase&) : Touchy() {} ByBase(ByBase&&) {} };
struct ByInitialiser { int n = check(); ByInitialiser() {} ByInitialiser(const ByInitialiser&) {} ByInitialiser(ByInitialiser&&) {} };
struct ByDefault { ByDefault() {} ByDefault(const ByDefault&) {} ByDefault(ByDefault&&) { quiet(); } };
template <class T> struct ByArgument { T field{}; ByArgument() {} ByArgument(const ByArgument&) {} ByArgument(ByArgument&&) {} };

template <class T> void run() {
    armed = false;
    std::vector<T> all(1);
    armed = true;
    try { T taken(std::move(all[0])); } catch (int) { std::puts("thrown"); }
}

int main() {
    run<ByCall>();
    run<ByField>();
    run<ByBase>();
    run<ByInitialiser>();
    run<ByDefault>();
    run<ByArgument<int>>();
    armed = false;
    ByArgument<Touchy> alone;
    armed = true;
    try { ByArgument<Touchy> taken(std::move(alone)); } catch (int) { std::puts("thrown"); }
}
