#include <arpa/inet.h>
#include <assert.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

#include "fixtures.h"

using Stat = struct stat;

wchar_t* wide(const wchar_t* text = L"wide") { return wcscpy(array<wchar_t>(64), text); }
void* allocated() { return watch::Object(), memcpy(malloc(sizeof(P)), ptrs(), sizeof(P)); }
int compare(const void*, const void*) { return watch::last_caller = watch::probe, 0; }
void nothing() {}

// The models leave out what happens to a `FILE`, so it is made outside any object.
FILE* file() {
    FILE* file = tmpfile();
    return fputs(LONG_TEXT, file), rewind(file), file;
}

int descriptor() { return fileno(file()); }

// One end of a pair, with something to receive.
int connected() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || write(ends[1], "some text", 9) != 9) abort();
    return ends[0];
}

// A name in the test's own folder that nothing has.
// A list that no format may read from.
auto no_arguments() { return &(*array<va_list>(1))[0]; }
char* absent() { return chars(("absent-" + std::to_string(watch::probe)).c_str()); }

pthread_mutex_t* held() {
    pthread_mutex_t* mutex = &of<pthread_mutex_t>();
    return pthread_mutex_lock(mutex), mutex;
}
