#include "../store.h"
#include "fake.h"
