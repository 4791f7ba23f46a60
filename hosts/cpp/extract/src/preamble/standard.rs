//! The headers that C++, C and POSIX let a program include in any order.

/// `<coroutine>` and `<execution>` are left out, since they compile only with some flags and libraries.
const NAMES: &str = "\
    algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex concepts condition_variable \
    deque exception expected filesystem format forward_list fstream functional future initializer_list iomanip ios \
    iosfwd iostream istream iterator latch limits list locale map memory memory_resource mutex new numbers numeric \
    optional ostream print queue random ranges ratio regex scoped_allocator semaphore set shared_mutex \
    source_location span sstream stack stdexcept stop_token streambuf string string_view syncstream system_error \
    thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector version \
    cassert cctype cerrno cfenv cfloat cinttypes ciso646 climits clocale cmath csetjmp csignal cstdarg cstdbool \
    cstddef cstdint cstdio cstdlib cstring ctime cuchar cwchar cwctype \
    assert.h ctype.h errno.h fenv.h float.h inttypes.h limits.h locale.h math.h setjmp.h signal.h stdarg.h stdbool.h \
    stddef.h stdint.h stdio.h stdlib.h string.h time.h wchar.h wctype.h \
    arpa/inet.h dirent.h dlfcn.h fcntl.h fnmatch.h getopt.h glob.h grp.h iconv.h langinfo.h libgen.h net/if.h netdb.h \
    netinet/in.h netinet/tcp.h poll.h pthread.h pwd.h regex.h sched.h semaphore.h spawn.h strings.h syslog.h \
    termios.h unistd.h utime.h sys/file.h sys/ioctl.h sys/mman.h sys/param.h sys/resource.h sys/select.h \
    sys/socket.h sys/stat.h sys/statvfs.h sys/time.h sys/times.h sys/types.h sys/uio.h sys/un.h sys/utsname.h sys/wait.h";

pub(super) fn is_standard(name: &str) -> bool {
    NAMES.split(' ').any(|own| own == name)
}
