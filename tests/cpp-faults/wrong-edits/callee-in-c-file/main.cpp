// build: gcc -c log.c && g++ -fsanitize=address main.cpp log.o
#include <string>
extern "C" void set_prefix(const char*);
extern "C" void log_line();
static void save(std::string s) { s += '.'; }
int main() {
    std::string s(40, 'x');
    set_prefix(s.c_str());
    save(s);  // expect: keep s escapes
    log_line();
}
