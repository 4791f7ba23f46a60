// Watches one call: which objects it changes, and which point to which before and after it.
//
// An object is a set of heap blocks, such as a vector and its buffer. Pointers are found as a conservative collector
// finds them, so no type needs code of its own. AddressSanitizer reports each allocation, fills new blocks, keeps
// them apart, and doesn't hand out a freed address again soon.
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <type_traits>
#include <typeinfo>

namespace watch {

// Two objects have fixed numbers: the call's result, and what the callbacks return pointers to.
enum { Untracked = -2, Unclaimed = -1, Result = 0, Returned = 1 };

struct Block {
    const char* start;
    size_t size;
    int object;
    // How many bytes at the start count shares. Taking a share is no change.
    size_t counts;
    bool is_freed;
    const char* before;
};

Block blocks[1 << 12];
int block_count, object_count, probe;
thread_local int current = Untracked;
size_t current_counts;
std::atomic<int> last_caller{-1};
FILE* report;

// While it lives, all that is allocated is one object.
struct Object {
    int outer = current;
    size_t outer_counts = current_counts;
    Object(int number = object_count++, size_t counts = 0) { current = number, current_counts = counts; }
    ~Object() { current = outer, current_counts = outer_counts; }
};

Block* block_at(const void* pointer) {
    for (Block* block = blocks; block < blocks + block_count; ++block)
        if (!block->is_freed && uintptr_t(pointer) - uintptr_t(block->start) <= block->size) return block;
    return nullptr;
}

// Adds to `targets` the objects that a block points to. Blocks that the call allocated become part of its object.
void scan(const Block& block, uint64_t& targets) {
    for (size_t word = 0; word < block.size / sizeof(void*); ++word) {
        uintptr_t value = reinterpret_cast<const uintptr_t*>(block.start)[word];
        Block* target = block_at(reinterpret_cast<void*>(value));
#ifdef QT_VERSION
        // The third word of a Qt buffer's header leads to the data, as a distance from the header.
        if (!target && word == 2) target = block_at(reinterpret_cast<void*>(uintptr_t(block.start) + value));
#endif
        if (!target) continue;
        if (target->object == Unclaimed) target->object = block.object, scan(*target, targets);
        targets |= uint64_t(1) << target->object;
    }
}

void print_targets(const Block& result) {
    uint64_t targets[64] = {};
    for (Block* block = blocks; block < blocks + block_count; ++block)
        if (!block->is_freed && block->object > Result) scan(*block, targets[block->object]);
    // Last, so that a result which points into a grown container doesn't claim its buffer.
    scan(result, targets[Result]);
    fputc('\t', report);
    for (int object = 0; object < object_count; ++object) fprintf(report, "%llu ", (unsigned long long)targets[object]);
}

void print_type(const std::type_info& type) {
    fprintf(report, "%s;", abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr));
}

const void* operands[16];
int operand_count;

void start(int number) {
    probe = number, block_count = operand_count = 0, object_count = Returned + 1;
    fprintf(report, "%d\t", number);
    // A crash then leaves the probe's number as the last thing in the report.
    fflush(report);
}

template <class T> T& operand(T& value) {
    print_type(typeid(T));
    operands[operand_count++] = (const void*)__builtin_addressof(value);
    return value;
}

template <class T> T& operand(T&& value) {
    T* held;
    {
        Object object;
        held = new T(static_cast<T&&>(value));
    }
    return operand(*held);
}

void before_call() {
    fputc('\t', report);
    for (int index = 0; index < operand_count; ++index) {
        Block* block = block_at(operands[index]);
        fprintf(report, "%d ", block ? block->object : object_count++);
    }
    if (object_count > 60) abort();
    for (Block* block = blocks; block < blocks + block_count; ++block) {
        if (block->is_freed) {
            block->size = 0;
            continue;
        }
        char* copy = static_cast<char*>(malloc(block->size));
        for (size_t byte = 0; byte < block->size; ++byte) copy[byte] = block->start[byte];
        block->before = copy;
    }
    print_targets({});
    last_caller = -1, current = Unclaimed;
}

// `(call, Value())` is the call's result, or empty if that is void.
struct Value {
    const void* start;
    size_t size;
    const std::type_info* type = &typeid(void);
};

template <class T> Value operator,(T&& result, Value) {
    return {(const void*)__builtin_addressof(result), sizeof(T), &typeid(T)};
}

void after_call(Value result, bool is_reference) {
    current = Untracked;
    if (is_reference) print_targets({reinterpret_cast<const char*>(&result.start), sizeof(void*), Result});
    else print_targets({static_cast<const char*>(result.start), result.size, Result});
    uint64_t changed = 0;
    for (Block* block = blocks; block < blocks + block_count; ++block) {
        if (!block->before) continue;
        bool differs = block->is_freed;
        for (size_t byte = block->counts; byte < block->size; ++byte)
            differs |= block->before[byte] != block->start[byte];
        changed |= uint64_t(differs) << block->object;
    }
    fprintf(report, "\t%llu\t%d\t%d\t", (unsigned long long)changed, last_caller == probe, is_reference);
    print_type(*result.type);
    fputc('\n', report);
}

}  // namespace watch

#define WATCH(...) \
    watch::before_call(), watch::after_call((__VA_ARGS__, watch::Value()), std::is_reference_v<decltype(__VA_ARGS__)>)

extern "C" void __sanitizer_malloc_hook(const volatile void* start, size_t size) {
    using namespace watch;
    if (current == Untracked) return;
    if (block_count == sizeof blocks / sizeof *blocks) abort();
    blocks[block_count++] = {(const char*)start, size, current, current_counts};
}

extern "C" void __sanitizer_free_hook(const volatile void* start) {
    if (watch::current == watch::Untracked) return;
    if (watch::Block* block = watch::block_at((const void*)start)) block->is_freed = true;
}

// Probes free nothing, so that no address comes back.
extern "C" const char* __asan_default_options() {
    return "detect_leaks=0:max_malloc_fill_size=1048576";
}
