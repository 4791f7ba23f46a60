#pragma once
#include <string>

struct Holder {
    const char* text;
};

Holder* hold(const char* text);
