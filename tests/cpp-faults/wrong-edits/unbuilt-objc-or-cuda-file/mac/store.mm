#include "../store.h"
struct Fake : Store { bool has(std::string) const override { return true; } };
