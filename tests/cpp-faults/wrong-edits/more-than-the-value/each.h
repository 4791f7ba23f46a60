#include <string>
#include <vector>
template <class... T> void add_for_each(std::string text, std::vector<std::string>& all, T... each) {
    ((all.push_back(text), (void)each), ...);  // expect: keep text unseen-instantiation
}
