#include "names.h"

int width(const std::string& shared) { return shared.size(); }
