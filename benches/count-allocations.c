// Preloaded into a glibc program, prints how often it called malloc (and so operator new).
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

extern void *__libc_malloc(size_t size);

static atomic_ulong calls;

void *malloc(size_t size) {
    atomic_fetch_add_explicit(&calls, 1, memory_order_relaxed);
    return __libc_malloc(size);
}

__attribute__((destructor)) static void report(void) {
    fprintf(stderr, "malloc calls: %lu\n", atomic_load(&calls));
}
