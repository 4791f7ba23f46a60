#pragma once
#include <string>
struct Store { virtual bool has(std::string key) const { return key.empty(); } };

