// args: . -- -std=c++17 -stdlib=libc++
// build: clang++-19 -std=c++17 -stdlib=libc++ *.cpp
#include <atomic>
#include <cstdio>
#include <string>
static void sink(std::string s) { s.clear(); }
int main() {
  std::string s = "a text too long for the small buffer";
  std::atomic<std::string*> p;
  p.store(&s);
  sink(s);  // expect: keep s used-again
  std::printf("%zu\n", p.load()->size());
}
