#include "names.h"

int width(std::string shared) { return shared.size(); }
