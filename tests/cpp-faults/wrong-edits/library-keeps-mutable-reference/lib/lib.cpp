#include "lib.h"

#include <iostream>

static const std::string* watched;
void watch(std::string& text) { watched = &text; }
void glance(std::string& text) { text += '!'; }
void Setting::publish() { watched = &value; }
void report() { std::cout << *watched << '\n'; }
