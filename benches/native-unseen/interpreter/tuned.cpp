// Terms in an arena, with enums for tags and names. All environments are parts of one stack, searched by name.
#include "../../native/common.h"

#include <array>
#include <deque>
#include <vector>

namespace {

enum class Tag : std::uint8_t { constant, variable, binary, choice, let, call };
enum class Name : std::uint8_t { none, a, b, base, n, half, square, rest, gcd, power, digit_sum };

// A call has as many parts as its function has parameters.
struct Term {
    Tag tag;
    Name name;
    char operation;
    int value;
    std::array<const Term*, 3> parts;
};

struct Function {
    Name name;
    std::vector<Name> parameters;
    const Term* body;
};

struct Binding {
    Name name;
    long value;
};

class Terms {
  public:
    const Term* constant(int value) { return add({Tag::constant, Name::none, 0, value, {}}); }

    const Term* variable(Name name) { return add({Tag::variable, name, 0, 0, {}}); }

    const Term* binary(const Term* left, char operation, const Term* right) {
        return add({Tag::binary, Name::none, operation, 0, {left, right}});
    }

    const Term* choice(const Term* condition, const Term* yes, const Term* no) {
        return add({Tag::choice, Name::none, 0, 0, {condition, yes, no}});
    }

    const Term* let(Name name, const Term* bound, const Term* body) {
        return add({Tag::let, name, 0, 0, {bound, body}});
    }

    const Term* call(Name name, std::array<const Term*, 3> arguments) {
        return add({Tag::call, name, 0, 0, arguments});
    }

    Function gcd() {
        const Term* a = variable(Name::a);
        const Term* b = variable(Name::b);
        return {Name::gcd, {Name::a, Name::b}, choice(b, call(Name::gcd, {b, binary(a, '%', b)}), a)};
    }

    Function power() {
        const Term* base = variable(Name::base);
        const Term* n = variable(Name::n);
        const Term* half = variable(Name::half);
        const Term* square = variable(Name::square);
        const Term* prime = constant(1000003);
        const Term* result = choice(binary(n, '%', constant(2)), binary(binary(square, '*', base), '%', prime), square);
        const Term* squared = let(Name::square, binary(binary(half, '*', half), '%', prime), result);
        const Term* halved = let(Name::half, call(Name::power, {base, binary(n, '/', constant(2))}), squared);
        return {Name::power, {Name::base, Name::n}, choice(n, halved, constant(1))};
    }

    Function digit_sum() {
        const Term* n = variable(Name::n);
        const Term* rest = variable(Name::rest);
        const Term* last = binary(n, '-', binary(rest, '*', constant(10)));
        const Term* added = binary(last, '+', call(Name::digit_sum, {rest}));
        const Term* sum = let(Name::rest, binary(n, '/', constant(10)), added);
        return {Name::digit_sum, {Name::n}, choice(n, sum, constant(0))};
    }

    const Term* program() {
        const Term* a = variable(Name::a);
        const Term* n = variable(Name::n);
        const Term* score = binary(call(Name::gcd, {a, n}), '+', call(Name::digit_sum, {a}));
        return let(Name::a, call(Name::power, {variable(Name::base), n}), score);
    }

  private:
    std::deque<Term> terms;

    const Term* add(const Term& term) { return &terms.emplace_back(term); }
};

long apply(char operation, long a, long b) {
    switch (operation) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    default: return a % b;
    }
}

template <class Item> const Item& find(const Item* end, Name name) {
    do {
        --end;
    } while (end->name != name);
    return *end;
}

// The environment ends at `top`, and there is room after it.
long evaluate(const Term& term, Binding* top, const std::vector<Function>& functions) {
    switch (term.tag) {
    case Tag::constant: return term.value;
    case Tag::variable: return find(top, term.name).value;
    case Tag::binary: {
        const long left = evaluate(*term.parts[0], top, functions);
        return apply(term.operation, left, evaluate(*term.parts[1], top, functions));
    }
    case Tag::choice:
        return evaluate(*term.parts[evaluate(*term.parts[0], top, functions) != 0 ? 1 : 2], top, functions);
    case Tag::let:
        *top = {term.name, evaluate(*term.parts[0], top, functions)};
        return evaluate(*term.parts[1], top + 1, functions);
    default: break;
    }
    const Function& callee = find(functions.data() + functions.size(), term.name);
    const std::size_t count = callee.parameters.size();
    // The arguments get their names last, so that none hides a variable from the next.
    for (std::size_t i = 0; i < count; ++i) {
        top[i] = {Name::none, evaluate(*term.parts[i], top + i, functions)};
    }
    for (std::size_t i = 0; i < count; ++i) {
        top[i].name = callee.parameters[i];
    }
    return evaluate(*callee.body, top + count, functions);
}

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    Terms terms;
    const std::vector<Function> functions{terms.gcd(), terms.power(), terms.digit_sum()};
    const Term* program = terms.program();
    std::vector<Binding> stack(1024);
    long digest = 0;
    for (int n = 0; n < size; ++n) {
        stack[0] = {Name::base, n % 89 + 2};
        stack[1] = {Name::n, n};
        digest = (digest * 31 + evaluate(*program, &stack[2], functions)) % 1000000007;
    }
    std::printf("digest = %ld\n", digest);
}
