#include <concepts>
#include <cstdio>
#include <vector>
static void sink(std::vector<int> v) { v.clear(); }
int main() {
  std::vector<int> a{1, 2, 3}, b{4};
  int* p = a.data();
  std::ranges::swap(a, b);
  sink(b);  // expect: keep b used-again
  std::printf("%d\n", *p);
}
