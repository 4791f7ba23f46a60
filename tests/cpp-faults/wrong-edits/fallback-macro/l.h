#ifdef ALT
#include "dbg.h"
#endif
#ifndef TRACE
#define TRACE()
#endif
