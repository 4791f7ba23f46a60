#include "../store.h"
Spy<Store> spy;
