// A share that moves into another parameter ends in another order.
#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>
using Text = std::string;
void show_number(long n) { std::printf("%ld ", n); }
struct X {
    int i;
    ~X() { show_number(i); }
};
using SP = std::shared_ptr<X>;
void f(std::vector<SP> v, SP p) { v.insert(v.begin(), p); }
int main() {
    std::vector<SP> a{SP(new X{4})};
    f(std::move(a), SP(new X{3}));
}
