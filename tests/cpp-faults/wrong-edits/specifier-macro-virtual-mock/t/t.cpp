#include "../p.h"
#include "../a.h"
struct M : Db {
    void sync() { n = text('z'); }
};
int main() {
    M m;
    m.run();
}
