#include <utility>
#include <vector>

#include "names.h"

struct Matrix { std::string cells; Matrix() {} Matrix(const Matrix& m) : cells(m.cells) {} Matrix(Matrix&& m) noexcept : cells(std::move(m.cells)) {} };
struct Tensor { std::string cells; Tensor() {} Tensor(const Tensor& t) : cells(t.cells) {} Tensor(Tensor&& t) noexcept : cells(std::move(t.cells)) {} };
std::vector<std::string> kept;
std::vector<Matrix> matrices;
std::vector<Tensor> tensors;

void old() { std::string known(40, 'a'); kept.push_back(known); }
void hot() { std::string often(40, 'b'); kept.push_back(often); }
int read(const std::string& text) { std::string alias = text; return alias.size(); }
void doubted() { Matrix accepted; matrices.push_back(accepted); }
void risky() { Tensor unsafe; tensors.push_back(unsafe); }
void vain() { const std::string advised(40, 'c'); kept.push_back(std::move(advised)); }

int main() {
    for (int i = 0; i < 30; i++) hot();
    old();
    std::string name(40, 'd');
    return width(name) - read(name);
}
