// Inputs, read as the machine reads them.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "../../reader/reader.hpp"
#include "output.hpp"
#include "value.hpp"

namespace sysm {

struct InputBuilder {
    static bool set(void* place, reader::Shallow shallow, Integer number, const char* bytes) {
        Value& value = *static_cast<Value*>(place);
        switch (shallow) {
        case reader::Shallow::integer: value = Value(number); break;
        case reader::Shallow::boolean: value = Value(number != 0); break;
        case reader::Shallow::list: value = Value(List<Value>()); break;
        case reader::Shallow::real: value = Value(std::strtod(bytes, nullptr)); return is_finite(value.real());
        case reader::Shallow::string:
            const auto size = static_cast<std::size_t>(number);
            value = Value(Text(Chars(bytes, size, size - reader::count_characters(bytes, bytes + size)), 0));
            break;
        }
        return true;
    }

    static void* add_element(void* place) {
        List<Value>& list = static_cast<Value*>(place)->list("", 0);
        list.append({}, 0);
        return list.end() - 1;
    }

    static void* add_field(void* place, const char* name) {
        Value& value = *static_cast<Value*>(place);
        return value.find(name) == nullptr ? &value.set(name, 0) : nullptr;
    }
};

// Gives the value that `text` spells, whose fields keep their names in `scratch`, or exits with a message.
[[gnu::cold]] inline Value read_input(const char* name, const char* text, List<char>& scratch) {
    const std::size_t size = std::strlen(text);
    scratch.expect(static_cast<Integer>(size) + 1, 0);
    Value value;
    const reader::Builder builder{InputBuilder::set, InputBuilder::add_element, InputBuilder::add_field};
    const reader::Mistake mistake = reader::Reader(text, size, scratch.begin(), builder).read(&value);
    if (mistake.character == 0) return value;
    char character[24];
    std::snprintf(character, sizeof character, "%zu", mistake.character);
    refuse("invalid value for '--input ", name, "': in the value, at character ", character, ": ", mistake.words[0],
           mistake.words[1], mistake.words[2]);
}

} // namespace sysm
