#include "../p.h"
#include "../a.h"
#define SNAP(i, f) const std::string& snap = i.f()
int main() {
    I m;
    SNAP(m, get);
    m.n = text('z');
    show(snap);
}
