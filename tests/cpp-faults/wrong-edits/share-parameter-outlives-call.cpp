// `run` moves its parameter into `query`, so the connection closes when `run` returns. Before, GCC and clang kept
// the parameter until the end of the caller's full expression: "1 rows", "closed" becomes "closed", "1 rows".
#include <cstdio>
#include <memory>

struct Connection {
    ~Connection() { std::puts("closed"); }
};
int query(std::shared_ptr<Connection> c) { return c ? 1 : 0; }
int run(std::shared_ptr<Connection> c) { return query(c); }

int main() { std::printf("%d rows\n", run(std::make_shared<Connection>())); }
