#include "../p.h"
#include "../a.h"
#define FAKE(N, B) struct N : B
FAKE(M, I){void f(){n = text('z');
}
}
;
int main() {
    M m;
    m.run();
}
