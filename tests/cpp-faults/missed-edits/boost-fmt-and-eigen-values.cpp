// Copies of the value types of Boost and Eigen, and of strings that Boost and fmt only read
// args: . -- -std=c++20 -I/usr/include/eigen3 -DFMT_HEADER_ONLY
// build: g++ -std=c++20 -fsanitize=address -I/usr/include/eigen3 -DFMT_HEADER_ONLY *.cpp
#include <Eigen/Core>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/optional.hpp>
#include <boost/variant.hpp>
#include <fmt/format.h>
#include <vector>
using Node = boost::make_recursive_variant<int, std::string, std::vector<boost::recursive_variant_>>::type;
struct Count : boost::static_visitor<int> {
  int operator()(int) const { return 1; }
  int operator()(const std::string& text) const { return text.size(); }
  int operator()(const std::vector<Node>& all) const {
    int sum = 0;
    for (Node each : all) sum += boost::apply_visitor(*this, each);  // expect: edit
    return sum;
  }
};
static Node nest(Node inner) {
  std::vector<Node> all;
  all.push_back(inner);  // expect: edit
  Node outer = 1;
  outer = all;  // expect: edit
  return outer;
}
static void greet(boost::optional<std::string> name) {  // expect: edit
  std::string text = name.get();  // expect: edit
  if (boost::starts_with(text, "n")) fmt::print("{}\n", text);
}
static double energy(Eigen::MatrixXd m, const Eigen::VectorXd& v) { return v.dot(m * v) + m(0, 0); }  // expect: edit
static void keep(std::vector<Eigen::VectorXd>& all, const Eigen::VectorXd& v) {
  Eigen::VectorXd next = 2 * v + v;
  next.head(1) *= 3;
  all.push_back(next);  // expect: edit
}
int main() {
  Node leaf = std::string(40, 'l');
  boost::optional<std::string> name = std::string(40, 'n');
  greet(name);
  Eigen::MatrixXd m = Eigen::MatrixXd::Identity(2, 2);
  std::vector<Eigen::VectorXd> all;
  keep(all, Eigen::VectorXd::Ones(2));
  double e = energy(m, all[0]);
  Node tree = nest(leaf);
  fmt::print("{} {} {} {} {}\n", boost::apply_visitor(Count(), tree), leaf.which(), *name, e, m.sum());
}
