#include <string>
[[nodiscard]] bool blank(std::string);
bool test() { return blank("x"); }
