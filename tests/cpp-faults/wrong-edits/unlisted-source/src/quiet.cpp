#include "notes.h"
void note(const std::string&) {}
void flush() {}
