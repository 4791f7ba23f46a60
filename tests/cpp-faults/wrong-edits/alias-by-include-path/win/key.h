#include <string_view>
using Key = std::string_view;
