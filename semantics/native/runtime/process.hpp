// The command line of a compiled program.
#pragma once

#include "input.hpp"
#include "run.hpp"

namespace sysm {

using InputReader = decltype(&read_input);

class CommandLine {
  public:
    [[gnu::cold]] CommandLine(const Entry& entry, int count, char** arguments, InputReader read)
        : entry_(entry), command_(count > 0 ? arguments[0] : entry.file), next_(arguments + (count > 0 ? 1 : 0)) {
        for (const char* const* name = entry.inputs; *name != nullptr; ++name) inputs.append(Value(Kind::hole, 0), 0);
        bool has_depth = false;
        bool has_memory = false;
        while (*next_ != nullptr) {
            if (is_next("--help") || is_next("-h")) help();
            if (const char* const input = value_of("--input")) {
                supply(input, read);
            } else if (!take_number("--max-depth", has_depth, limits.depth) &&
                       !take_number("--max-memory", has_memory, limits.mebibytes)) {
                if (is_next("--") && next_[1] == nullptr) break;
                refuse("unexpected argument '", *next_, "' found; try '--help'");
            }
        }
        for (const Value& input : inputs) {
            const char* const name = entry.inputs[&input - inputs.begin()];
            if (input.kind() == Kind::hole) {
                refuse("the program needs an input for `", name, "`; give it with --input ", name, "=VALUE");
            }
        }
    }

    List<Value> inputs;
    Limits limits;

  private:
    [[nodiscard]] bool is_next(const char* argument) const { return std::strcmp(*next_, argument) == 0; }

    // Takes `flag VALUE` or `flag=VALUE`, if that comes next.
    const char* value_of(const char* flag) {
        const std::size_t size = std::strlen(flag);
        if (std::strncmp(*next_, flag, size) == 0 && (*next_)[size] == '=') return *next_++ + size + 1;
        if (!is_next(flag)) return nullptr;
        if (*++next_ == nullptr) refuse("a value is required for '", flag, "' but none was supplied");
        return *next_++;
    }

    bool take_number(const char* flag, bool& is_given, unsigned long long& number) {
        const char* const text = value_of(flag);
        if (text == nullptr) return false;
        if (is_given) refuse("the argument '", flag, "' cannot be used multiple times");
        is_given = true;
        const char* const digits = *text == '+' ? text + 1 : text;
        char* end = nullptr;
        errno = 0;
        number = std::strtoull(digits, &end, 10);
        if (*digits < '0' || *digits > '9' || *end != '\0' || errno != 0) {
            refuse("invalid value '", text, "' for '", flag, "': expected a whole number that fits 64 bits");
        }
        return true;
    }

    void supply(const char* argument, InputReader read) {
        constexpr const char* spaces = " \t\n\v\f\r";
        const char* const sign = std::strchr(argument, '=');
        if (sign == nullptr) {
            refuse("invalid value '", argument, "' for '--input': expected NAME=VALUE, such as count=10");
        }
        List<char> name;
        const char* end = sign;
        while (end != argument && std::strchr(spaces, end[-1]) != nullptr) --end;
        for (const char* byte = argument + std::strspn(argument, spaces); byte < end; ++byte) name.append(*byte, 0);
        name.append('\0', 0);
        for (Value& input : inputs) {
            if (std::strcmp(entry_.inputs[&input - inputs.begin()], name.begin()) != 0) continue;
            if (input.kind() != Kind::hole) refuse("the input `", name.begin(), "` is given twice");
            scratches_.append({}, 0);
            input = read(name.begin(), sign + 1, scratches_.end()[-1]);
            return;
        }
        refuse("`", name.begin(), "` is not one of the program's `supply` names");
    }

    [[noreturn]] void help() const {
        const auto put = [](const char* text) { write_trace(text, std::strlen(text)); };
        const auto put_line = [&](auto... pieces) { (put(pieces), ..., end_trace_line()); };
        const auto put_flag = [&](const char* flag, unsigned long long usual) {
            put(flag);
            put(" [default: ");
            Printer::print(static_cast<Integer>(usual));
            put_line("]");
        };
        trace.is_terminal = isatty(STDOUT_FILENO) != 0;
        put_line("Runs ", entry_.file, " and prints its trace");
        put_line("");
        put("Usage: ");
        put(command_);
        for (const char* const* name = entry_.inputs; *name != nullptr; ++name) {
            put(" --input ");
            put(*name);
            put("=VALUE");
        }
        put_line(" [OPTIONS]");
        put_line("");
        put_line("Options:");
        put_line("      --input <NAME=VALUE>  The value of a `supply` name, as the trace would print it");
        put_flag("      --max-depth <N>       Allow this many calls in progress at once", Limits().depth);
        put_flag("      --max-memory <MIB>    Allow this many MiB of values", Limits().mebibytes);
        put_line("  -h, --help                Print help");
        leave(outcome_of_writing(flush_trace()));
    }

    const Entry& entry_;
    const char* command_;
    char** next_;
    List<List<char>> scratches_;
};

// It is inlined so that a program without inputs is spared compiling their reader.
SYSM_INLINE int start(const Entry& entry, int count, char** arguments) {
    std::signal(SIGPIPE, SIG_IGN);
    running.entry = entry;
    CommandLine line(entry, count, arguments, *entry.inputs == nullptr ? nullptr : read_input);
    return static_cast<int>(run(entry, line.inputs.begin(), line.limits));
}

} // namespace sysm
