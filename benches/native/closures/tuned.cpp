// Combinators as templates over lambdas, and a list of variants that are called in place.
#include "../common.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <variant>
#include <vector>

namespace {

template <class First, class Second> auto compose(First first, Second second) {
    return [first, second](long x) mutable { return second(first(x)); };
}

auto affine(long factor, long offset) {
    return [factor, offset](long x) { return x * factor + offset; };
}

auto clamp(long low, long high) {
    return [low, high](long x) { return std::clamp(x, low, high); };
}

auto noise(long seed) {
    return [random = Generator(seed)]() mutable -> long { return random(1001); };
}

auto sawtooth(long period) {
    return [period, phase = 0L]() mutable {
        phase = phase + 1 == period ? 0 : phase + 1;
        return phase;
    };
}

template <class Source, class Change> auto mapped(Source source, Change change) {
    return [source, change]() mutable { return change(source()); };
}

template <class Source, class Wanted> auto filtered(Source source, Wanted wanted) {
    return [source, wanted]() mutable {
        while (true) {
            if (const long x = source(); wanted(x)) {
                return x;
            }
        }
    };
}

template <class One, class Other> auto mixed(One one, Other other) {
    return [one, other]() mutable { return one() + other(); };
}

auto smoother() {
    return [level = 0L](long x) mutable {
        level = (level * 3 + x) / 4;
        return level;
    };
}

auto echo(std::size_t delay) {
    std::vector<long> past(delay);
    std::iota(past.begin(), past.end(), 0);
    return [past = std::move(past), next = std::size_t{0}](long x) mutable {
        const long old = std::exchange(past[next], x);
        next = next + 1 == past.size() ? 0 : next + 1;
        return x + old / 2;
    };
}

auto differences() {
    return [previous = 0L](long x) mutable { return x - std::exchange(previous, x); };
}

using Filter = std::variant<decltype(smoother()), decltype(echo(0)), decltype(affine(0, 0)), decltype(differences()),
                            decltype(compose(clamp(0, 0), smoother()))>;

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    const auto is_audible = [](long x) { return x % 10 != 0; };
    auto source =
        mixed(mapped(filtered(noise(9), is_audible), compose(affine(3, -1500), clamp(-1400, 1400))), sawtooth(441));
    std::vector<Filter> filters{
        smoother(), echo(100), affine(5, 7), differences(), compose(clamp(-4000, 4000), smoother()), echo(37)};
    long digest = 0;
    long energy = 0;
    for (int tick = 0; tick < size; ++tick) {
        long sample = source();
        for (Filter& filter : filters) {
            sample = std::visit([sample](auto& call) { return call(sample); }, filter);
        }
        energy += sample * sample;
        digest = (digest * 31 + sample + 10000) % 1000000007;
    }
    std::printf("summary = {digest = %ld, energy = %ld}\n", digest, energy);
}
