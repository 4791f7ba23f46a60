#include "text.h"

size_t width(std::string text) {  // pays
    return text.size() + text[2];
}
