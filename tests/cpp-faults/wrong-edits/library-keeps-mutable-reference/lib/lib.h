#pragma once
#include <string>

void watch(std::string& text);
void glance([[clang::noescape]] std::string& text);
void report();

struct Setting {
    std::string value;
    void publish();
};
