#include "../p.h"
#include "../a.h"
struct M : Db {
    void sync() override { n = text('z'); }
};
int main() {
    M m;
    m.run();
}
