// In braces, g++ wraps a JSON value in an array where clang copies it, and no call shows that a serialiser runs.
#include <any>
#include <cstdio>
#include <nlohmann/json.hpp>
using nlohmann::json;
static void show(const json& j) { std::puts(j.dump().c_str()); }
static void wrapped(const json& a, const std::vector<json>& all) {
    json b{a};
    json c = {a};
    std::vector<json> more{all};
    show(b), show(c), show(more.size());
}
struct Page {
    json body = json::array();
    Page() = default;
    Page(const Page& other) : body{other.body} {}
    Page(Page&&) = default;
};
struct Row {
    std::vector<std::any> cells{1, 2};
    Row() = default;
    Row(const Row& other) : cells{other.cells} {}
    Row(Row&&) = default;
};
static void wrapped_by_a_copy(const Page& page, const Row& row) {
    Page same = page;
    show(same.body);
    Row twin = row;
    show(twin.cells.size());
}
static std::string label(40, 'a');
struct Point {};
static void to_json(json& j, const Point&) { label += "serialised", j = 1; }
static void in_an_object() {
    std::string old = label;
    json j = {{"at", Point()}};
    std::puts(old.c_str());
}
static void in_a_vector(const Point& point) {
    std::string old = label;
    std::vector<json> all{point, point};
    std::puts(old.c_str());
}
int main() {
    wrapped(1, {1, 2});
    wrapped_by_a_copy({}, {});
    in_an_object();
    in_a_vector({});
}
