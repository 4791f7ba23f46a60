// Two threads take turns through pipes: by their descriptors, and by files that are opened on those.
#include <cstdio>
#include <string>
#include <thread>
#include <unistd.h>
std::string status = "idle";
int request[2], reply[2];
static void by_descriptors() {
    std::string before = status;  // expect: copy before
    char byte = 1;
    if (write(request[1], &byte, 1) != 1 || read(reply[0], &byte, 1) != 1) return;
    std::puts(before.c_str());
}
static void by_files(FILE* out, FILE* in) {
    std::string before = status;  // expect: copy before
    std::fputc('x', out), std::fflush(out), std::fgetc(in);
    std::puts(before.c_str());
}
int main() {
    if (pipe(request) != 0 || pipe(reply) != 0) return 1;
    std::thread worker([] {
        char byte;
        for (int turn = 0; turn < 2 && read(request[0], &byte, 1) == 1; ++turn) {
            status += " done";
            if (write(reply[1], &byte, 1) != 1 || turn == 1) return;
        }
    });
    by_descriptors();
    by_files(fdopen(request[1], "w"), fdopen(reply[0], "r"));
    worker.join();
}
