#include <nlohmann/json.hpp>
#include <sstream>

#include "fixtures.h"

using Json = nlohmann::json;
using Pointer = Json::json_pointer;
using Item = nlohmann::detail::json_ref<Json>;
using Entry = Json::object_t::value_type;
using Output = std::ostringstream;

Json& parsed(const char* text) {
    const Json value = Json::parse(text);
    return make<Json>(value);
}
Json& list() { return parsed("[\"" LONG_TEXT "\", 2]"); }
Json& object() { return parsed("{\"" LONG_TEXT "\": [1], \"b\": 2}"); }
Json& text() { return make<Json>(LONG_TEXT); }
Json& flat() { return parsed("{\"/b\": 2}"); }
const Json& constant(const Json& value) { return value; }
template <> Pointer& of() { return make<Pointer>("/b"); }
std::istream& input() { return make<std::istringstream>("\"" LONG_TEXT "\" "); }

std::initializer_list<Item>& items() {
    const Json& value = list();
    watch::Object object;
    struct { Item* start; size_t size; } words{&make<Item>(value), 1};
    return *new std::initializer_list<Item>(__builtin_bit_cast(std::initializer_list<Item>, words));
}
