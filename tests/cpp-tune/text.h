#pragma once
#include <string>

size_t width(std::string text);  // pays
