// The command line of a compiled program.
#pragma once

#include "arguments.hpp"
#include "input.hpp"
#include "run.hpp"

namespace sysm {

using InputReader = decltype(&read_input);

class CommandLine : public Arguments {
  public:
    [[gnu::cold]] CommandLine(const Entry& entry, int count, char** arguments, InputReader read)
        : Arguments(entry, count, arguments), entry_(entry) {
        for (const char* const* name = entry.inputs; *name != nullptr; ++name) inputs.append(Value(Kind::hole, 0), 0);
        while (!is_done()) {
            if (is_help()) help();
            if (const char* const input = value_of("--input")) {
                supply(input, read);
            } else {
                take_limit();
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

  private:
    void supply(const char* argument, InputReader read) {
        List<char> name;
        const char* const value = split_input(argument, name);
        for (Value& input : inputs) {
            if (std::strcmp(entry_.inputs[&input - inputs.begin()], name.begin()) != 0) continue;
            if (input.kind() != Kind::hole) refuse("the input `", name.begin(), "` is given twice");
            scratches_.append({}, 0);
            input = read(name.begin(), value, scratches_.end()[-1]);
            return;
        }
        refuse("`", name.begin(), "` is not one of the program's `supply` names");
    }

    [[noreturn]] void help() const {
        const auto put = [](const char* text) { write_trace(text, std::strlen(text)); };
        for (const char* const* name = entry_.inputs; *name != nullptr; ++name) {
            put(" --input ");
            put(*name);
            put("=VALUE");
        }
        write_trace("", 1);
        put_help("Runs ", entry_.file, " and prints its trace");
        put_help("");
        put_help("Usage: ", command, trace.bytes, " [OPTIONS]");
        put_help("");
        put_help("Options:");
        put_help("      --input <NAME=VALUE>  The value of a `supply` name, as the trace would print it");
        end_help();
    }

    const Entry& entry_;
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
