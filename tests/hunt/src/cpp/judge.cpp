// Runs each function in a process of its own, so that one compilation serves a whole batch.
// One unit holds the project and its library, since instantiating templates is most of the cost.
#include <library.hpp>
#include <sys/wait.h>
#include <unistd.h>

#define main project_main
#include "src/cases.cpp"
#undef main
#include "src/other.cpp"
#include "lib/library.cpp"

static void run(const char* name, void (*function)()) {
    std::fflush(stdout);
    if (fork() == 0) {
        dup2(STDOUT_FILENO, STDERR_FILENO);
        alarm(60);
        function();
        std::fflush(stdout);
        _exit(0);
    }
    int status = -1;
    wait(&status);
    std::printf("\n@@ %s %d\n", name, status);
}

int main() {
#define RUN(function) run(#function, function);
#include "functions.inc"
}
