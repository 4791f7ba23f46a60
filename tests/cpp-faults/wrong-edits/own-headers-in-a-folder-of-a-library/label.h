#pragma once
#include <string>
inline std::string label(40, 'a');
struct Point {};
