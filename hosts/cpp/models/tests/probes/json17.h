// Before C++20 the comparisons are friends.
#include "json.h"
