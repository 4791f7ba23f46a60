// The lines of the trace.
#pragma once

#include "value.hpp"

namespace sysm {

// Adds whole characters to the trace's current line, and ends that line.
void write_trace(const char* bytes, std::size_t size);
inline void end_trace_line();

// `Write` takes whole characters.
template <void (*Write)(const char*, std::size_t)> struct PrinterTo {
    static void write(const char* text) { Write(text, __builtin_strlen(text)); }
    static void write(const Digits& digits) { Write(digits.bytes + digits.start, sizeof digits.bytes - digits.start); }
    static void print(bool boolean) { write(boolean ? "true" : "false"); }
    static void print(Integer integer) { write(digits(integer)); }
    static void print(Real real) { write(digits(real)); }

    static void print(const Chars& text) {
        write("\"");
        const char* plain = text.data();
        const char* const end = plain + text.size();
        for (const char* next = plain; next != end; ++next) {
            const auto byte = static_cast<unsigned char>(*next);
            if (byte >= ' ' && byte != '"' && byte != '\\') continue;
            Write(plain, static_cast<std::size_t>(next - plain));
            plain = next + 1;
            const char letter = byte < ' ' ? "uuuuuuuubtnufruuuuuuuuuuuuuuuuuu"[byte] : *next;
            const char escape[] = {'\\', letter, '0', '0', byte < 16 ? '0' : '1', "0123456789abcdef"[byte % 16]};
            Write(escape, letter == 'u' ? sizeof escape : 2);
        }
        Write(plain, static_cast<std::size_t>(end - plain));
        write("\"");
    }

    static void print(const Text& text) { print(static_cast<const Chars&>(text)); }
    template <class T> static void print(Narrow<T> integer) { print(static_cast<Integer>(integer)); }
    template <class T> static void print(const Box<T>& box) { print(*box); }

    template <class T> static void print(const List<T>& list) {
        write("[");
        for (const T& element : list) {
            if (&element != list.begin()) write(", ");
            print(element);
        }
        write("]");
    }

    template <class Entry> static void print(const Dict<Entry>& dict) {
        const char* before = "[";
        for (const Entry& entry : dict) {
            write(before);
            before = ", ";
            print(entry.key);
            write(": ");
            print(entry.value);
        }
        write(dict.len() == 0 ? "[:]" : "]");
    }

    static void print(const Value& value) {
        switch (value.kind()) {
        case Kind::integer: print(value.scalar()); break;
        case Kind::boolean: print(value.scalar() != 0); break;
        case Kind::function: write("<fn>"); break;
        case Kind::real: print(value.real()); break;
        case Kind::dict: print(value.dict()); break;
        case Kind::text: print(value.text()); break;
        case Kind::list: print(value.list()); break;
        default: break;
        }
        Fields fields;
        for (const Dependent& dependent : value.dependents()) fields(dependent.name, dependent.value);
        fields.close(value.kind() == Kind::record);
    }

    template <class T> static void print(const T& value) {
        if constexpr (std::is_enum_v<T>) {
            print(spelling(value));
        } else {
            if (value.function() != 0) write("<fn>");
            Fields fields;
            T::each_field(value, fields);
            fields.close(value.function() == 0);
        }
    }

  private:
    struct Fields {
        template <class T> void operator()(const char* name, const T& value) {
            write(is_open ? ", " : "{");
            is_open = true;
            write(name);
            write(" = ");
            print(value);
        }

        void close(bool is_record) const {
            if (is_open || is_record) write(is_open ? "}" : "{}");
        }

        bool is_open = false;
    };
};

using Printer = PrinterTo<write_trace>;

// The start of a value as the trace would print it, for a message.
class Excerpt {
  public:
    template <class T> explicit Excerpt(const T& value) {
        open = this;
        PrinterTo<add>::print(value);
    }

    char bytes[72] = {};

  private:
    static void add(const char* more, std::size_t size) {
        constexpr std::size_t longest = 60;
        for (const char* const end = more + size; more != end && open->size_ != SIZE_MAX; ++more) {
            const bool is_cut = open->size_ >= longest && !continues(*more);
            __builtin_memcpy(open->bytes + open->size_, is_cut ? "..." : more, is_cut ? 3 : 1);
            open->size_ = is_cut ? SIZE_MAX : open->size_ + 1;
        }
    }

    static inline SYSM_PER_PEER Excerpt* open = nullptr;
    std::size_t size_ = 0;
};

template <class Key> void no_key(const Key& key, Line line) {
    fail(Ending::error, line, "the dict has no key %s", Excerpt(key).bytes);
}

[[noreturn]] SYSM_COLD void no_number(const char* kind, const Chars& text, Line line) {
    fail(Ending::error, line, "%s doesn't spell %s", Excerpt(text).bytes, kind);
}

template <class T> [[gnu::noinline]] void observe(const char* name, const T& value) {
    Printer::write(name);
    Printer::write(" = ");
    Printer::print(value);
    end_trace_line();
}

// What the process needs to know of its program.
struct Entry {
    const char* file;
    // The `supply` names, then a null.
    const char* const* inputs;
    // It takes a value for each of those.
    void (*run)(Value* inputs, Depth depth);
    bool defers_faults;
};

// Ends a run that went well. Exiting is quicker than freeing, so it returns only under AddressSanitizer.
inline void finish();

} // namespace sysm
