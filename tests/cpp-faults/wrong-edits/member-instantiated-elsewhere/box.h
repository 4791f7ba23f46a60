#pragma once
#include <string>
extern std::string state;
template <class T> struct Box { Box(); Box(const Box&); };
extern template struct Box<int>;
