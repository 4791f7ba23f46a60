#pragma once
#include <string>

int width(std::string shared);
