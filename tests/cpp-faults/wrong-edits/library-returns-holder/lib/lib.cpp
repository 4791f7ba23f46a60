#include "lib.h"

Holder* hold(const char* text) { return new Holder{text}; }
