// The arguments of a compiled program, and the flags that every one takes.
#pragma once

#include "ending.hpp"

namespace sysm {

class Arguments {
  public:
    Arguments(const Entry& entry, int count, char** arguments)
        : command(count > 0 ? arguments[0] : entry.file), next_(arguments + (count > 0 ? 1 : 0)) {}

    [[nodiscard]] bool is_done() const { return *next_ == nullptr || (is_next("--") && next_[1] == nullptr); }
    [[nodiscard]] bool is_help() const { return is_next("--help") || is_next("-h"); }

    // Takes `flag VALUE` or `flag=VALUE`, if that comes next.
    const char* value_of(const char* flag) {
        const std::size_t size = std::strlen(flag);
        if (std::strncmp(*next_, flag, size) == 0 && (*next_)[size] == '=') return *next_++ + size + 1;
        if (!is_next(flag)) return nullptr;
        if (*++next_ == nullptr) refuse("a value is required for '", flag, "' but none was supplied");
        return *next_++;
    }

    // Likewise, for a flag that may come only once.
    const char* only_value_of(const char* flag, bool& is_given) {
        const char* const text = value_of(flag);
        if (text == nullptr) return nullptr;
        if (is_given) refuse("the argument '", flag, "' cannot be used multiple times");
        is_given = true;
        return text;
    }

    // Refuses what comes next, unless it is one.
    void take_limit() {
        if (!take_number("--max-depth", has_depth_, limits.depth) &&
            !take_number("--max-memory", has_memory_, limits.mebibytes)) {
            refuse("unexpected argument '", *next_, "' found; try '--help'");
        }
    }

    // Where the value starts in the `NAME=VALUE` of an input, which leaves `name` with its bytes and a zero.
    static const char* split_input(const char* argument, List<char>& name) {
        constexpr const char* spaces = " \t\n\v\f\r";
        const char* const sign = std::strchr(argument, '=');
        if (sign == nullptr) {
            refuse("invalid value '", argument, "' for '--input': expected NAME=VALUE, such as count=10");
        }
        const char* end = sign;
        while (end != argument && std::strchr(spaces, end[-1]) != nullptr) --end;
        for (const char* byte = argument + std::strspn(argument, spaces); byte < end; ++byte) name.append(*byte, 0);
        name.append('\0', 0);
        return sign + 1;
    }

    // Ends a text of help that has come as far as the program's own flags.
    [[noreturn]] static void end_help() {
        std::printf("      --max-depth <N>       Allow this many calls in progress at once [default: %llu]\n"
                    "      --max-memory <MIB>    Allow this many MiB of values [default: %llu]\n"
                    "  -h, --help                Print help\n",
                    Limits().depth, Limits().mebibytes);
        leave(outcome_of_writing(std::fflush(stdout) == 0 || errno == EBADF ? 0 : errno));
    }

    const char* command;
    Limits limits;

  private:
    [[nodiscard]] bool is_next(const char* argument) const { return std::strcmp(*next_, argument) == 0; }

    bool take_number(const char* flag, bool& is_given, unsigned long long& number) {
        const char* const text = only_value_of(flag, is_given);
        if (text == nullptr) return false;
        const char* const digits = *text == '+' ? text + 1 : text;
        char* end = nullptr;
        errno = 0;
        number = std::strtoull(digits, &end, 10);
        if (*digits < '0' || *digits > '9' || *end != '\0' || errno != 0) {
            refuse("invalid value '", text, "' for '", flag, "': expected a whole number that fits 64 bits");
        }
        return true;
    }

    char** next_;
    bool has_depth_ = false;
    bool has_memory_ = false;
};

// Prints a line of help, and ends the process if it can't.
template <class... Pieces> void put_help(Pieces... pieces) {
    const auto put = isatty(STDOUT_FILENO) != 0 ? write_printable : write_all;
    const char* const all[] = {pieces...};
    for (const char* piece : all) stop_unless_written(put(STDOUT_FILENO, piece, std::strlen(piece)));
    stop_unless_written(write_all(STDOUT_FILENO, "\n", 1));
}

} // namespace sysm
