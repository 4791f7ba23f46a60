// Library values that are pointed into, evaluated late, or changed by the program's code that the library calls
// args: . -- -std=c++20 -I/usr/include/eigen3 -DFMT_HEADER_ONLY -DBOOST_NO_CXX98_FUNCTION_BASE
// build: g++ -std=c++20 -fsanitize=address -I/usr/include/eigen3 -DFMT_HEADER_ONLY -DBOOST_NO_CXX98_FUNCTION_BASE *.cpp
#include <Eigen/Core>
#include <boost/function.hpp>
#include <boost/make_shared.hpp>
#include <boost/variant.hpp>
#include <boost/weak_ptr.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
using Eigen::MatrixXd;
using nlohmann::json;
template <class T> static void drop(T it) { std::vector<T> all; all.push_back(std::move(it)); }
static std::string label(40, 'a');
template <> struct nlohmann::adl_serializer<std::vector<short>> {
  static void to_json(json& j, const std::vector<short>&) { label = "serialised", j = 1; }
};
template <> struct fmt::formatter<std::vector<short>> : fmt::formatter<int> {
  auto format(const std::vector<short>&, format_context& to) const { return label = "formatted", to.out(); }
};
static void specialisations(const std::vector<short>& all) {
  std::string first = label;
  json j = all;
  fmt::print("{}\n", first);
  std::string second = label;
  fmt::print("{}{}\n", all, second);
}
static void json_parts(json& page, json::array_t& rows) {
  json copy = page;
  rows.push_back(3);
  fmt::print("{}\n", copy.dump());
  json grown = page;
  grown["new"];
  fmt::print("{} {}\n", grown.size(), page.size());
  json first = page["rows"];
  page = first[0];
  fmt::print("{}\n", first.dump());
}
static void json_pointed_into() {
  json one = {{"k", std::string(40, 'v')}}, two = one, three = one;
  const auto& text = one["k"].get_ref<const std::string&>();
  auto items = two.items();
  auto last = three.rbegin();
  drop(one), drop(two), drop(three);
  fmt::print("{} {} {}\n", text, items.begin().key(), last->dump());
}
using Node = boost::make_recursive_variant<int, std::string, std::vector<boost::recursive_variant_>>::type;
struct Clear : boost::static_visitor<> {
  template <class T> void operator()(T& it) const { it = T(); }
};
struct Keep : boost::static_visitor<> {
  const std::string** kept;
  explicit Keep(const std::string** to) : kept(to) {}
  void operator()(const std::string& it) const { *kept = &it; }
  template <class T> void operator()(const T&) const {}
};
struct IsConst : boost::static_visitor<int> {
  template <class T> int operator()(T&) const { return std::is_const_v<T>; }
};
static void visited(Node& node, std::vector<Node>& list) {
  Node before = node;
  list.clear();
  fmt::print("{}\n", boost::get<std::vector<Node>>(before).size());
  Node text = std::string(40, 't'), copy = text;
  boost::apply_visitor(Clear(), text);
  fmt::print("{}\n", boost::get<std::string>(copy));
  Node asked = copy;
  fmt::print("{}\n", boost::apply_visitor(IsConst(), asked));
  const std::string* kept = nullptr;
  boost::apply_visitor(Keep(&kept), copy);
  drop(copy);
  fmt::print("{}\n", *kept);
}
struct Rename { void operator()() const { label = "renamed"; } };
static void erased_and_shared() {
  Rename rename;
  boost::function<void()> call = boost::ref(rename);
  std::string old = label;
  call();
  auto share = boost::make_shared<std::string>(old.c_str());
  boost::weak_ptr<std::string> watch = share;
  drop(share);
  fmt::print("{} {}\n", old, watch.expired());
}
static double relabel(double x) { return label = "evaluated", x; }
template <class T> static void twice(Eigen::MatrixBase<T>& m) { m *= 2; }
static void expressions(MatrixXd& m, MatrixXd& same) {
  MatrixXd a = MatrixXd::Ones(2, 2), b = a + a;
  auto late = (a + b).transpose();
  drop(a);
  fmt::print("{}\n", late.sum());
  MatrixXd old = m;
  m.row(0) = m.row(1);
  fmt::print("{}\n", old.sum());
  MatrixXd half = m;
  twice(same);
  fmt::print("{}\n", half.sum());
  MatrixXd mapped = m;
  Eigen::Map<MatrixXd>(same.data(), 2, 2).setZero();
  fmt::print("{}\n", mapped.sum());
  auto lazy = b.unaryExpr(&relabel);
  std::string name = label;
  MatrixXd done = lazy;
  fmt::print("{}\n", name);
}
static void transposed(MatrixXd& m) {
  MatrixXd old = m;
  m = old.transpose();
}
int main() {
  specialisations({});
  json page = {{"rows", {1, 2}}};
  json_parts(page, page["rows"].get_ref<json::array_t&>());
  json_pointed_into();
  Node node = std::vector<Node>(2);
  visited(node, boost::get<std::vector<Node>>(node));
  erased_and_shared();
  MatrixXd m(2, 2);
  m << 1, 2, 3, 4;
  transposed(m);
  fmt::print("{}\n", m(0, 1));
  expressions(m, m);
}
