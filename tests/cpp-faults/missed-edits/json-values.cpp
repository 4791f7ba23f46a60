// Copies of nlohmann::json, which is built on a union
#include <iostream>
#include <nlohmann/json.hpp>
using nlohmann::json;
struct Point { int x; };
static void to_json(json& j, const Point& p) { j = json{{"x", p.x}}; }
static std::size_t length(json value) { return value.size(); }  // expect: edit
static std::string title(const json& page) {
  const auto head = page["head"];  // expect: edit
  return head.value("title", "none") + head.at("title").get<std::string>();
}
static json wrap(std::string name) {
  json all = json::array(), one = json::parse("{\"head\": {\"title\": \"t\"}}");
  one["point"] = Point{1};
  one["name"] = name;  // expect: edit
  all.push_back(one);  // expect: edit
  nlohmann::ordered_json first = {{"b", 1}, {"a", 2}}, second;
  second["k"] = first;  // expect: edit
  std::cout << second.dump() << '\n';
  return all;
}
int main() {
  json all = wrap(std::string(40, 'n'));
  for (auto each : all) {  // expect: edit
    for (auto& [key, value] : each.items()) std::cout << key << value << '\n';
  }
  std::cout << length(all) << title(all[0]) << (all == nullptr) << '\n';
}
