#pragma once
#include <string>
struct Store { virtual bool has(std::string key) const { return key.empty(); } };
template <class B> struct Spy : B { bool has(std::string) const override { return true; } };
