// build: g++ -std=c++20 -fsanitize=address *.cpp -lsqlite3
// A handle that an unseen function fills in keeps a pointer.
#include <sqlite3.h>
#include <cstdio>
#include <string>
static void audit(std::string s) { s += '.'; }
int main() {
    sqlite3* db = nullptr;
    sqlite3_open(":memory:", &db);
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(db, "select ?", -1, &statement, nullptr);
    std::string name(40, 'x');
    sqlite3_bind_text(statement, 1, name.c_str(), -1, SQLITE_STATIC);
    audit(name);  // expect: keep name unseen-function
    sqlite3_step(statement);
    std::printf("%s\n", reinterpret_cast<const char*>(sqlite3_column_text(statement, 0)));
    sqlite3_finalize(statement);
    sqlite3_close(db);
}
