#include <arpa/inet.h>
#include <assert.h>
#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <pwd.h>
#include <regex.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <syslog.h>
#include <unistd.h>
#include <utime.h>
#include <wchar.h>
#include <wctype.h>

#include "fixtures.h"

using Stat = struct stat;
using Stat64 = struct stat64;
using Space = struct statvfs;

wchar_t* wide(const wchar_t* text = L"wide") { return wcscpy(array<wchar_t>(64), text); }
void* allocated() { return watch::Object(), memcpy(malloc(sizeof(P)), ptrs(), sizeof(P)); }
int compare(const void*, const void*) { return watch::last_caller = watch::probe, 0; }
void nothing() {}
void* idle(void*) { return nullptr; }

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

// A list that no format may read from.
auto no_arguments() { return &(*array<va_list>(1))[0]; }

// A name in the test's own folder that nothing has.
char* absent() { return chars(("absent-" + std::to_string(watch::probe)).c_str()); }

pthread_mutex_t* held() {
    pthread_mutex_t* mutex = &of<pthread_mutex_t>();
    return pthread_mutex_lock(mutex), mutex;
}

sem_t* posted() {
    sem_t* semaphore = &of<sem_t>();
    return sem_init(semaphore, 0, 1), semaphore;
}

// What it allocates is an object apart from it.
regex_t* compiled() {
    regex_t* pattern = &of<regex_t>();
    return watch::Object(), regcomp(pattern, "is", 0), pattern;
}
