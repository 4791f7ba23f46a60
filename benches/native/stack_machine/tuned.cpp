// A switch over an enum, with the stack in a vector that every run reuses.
#include "../common.h"

#include <vector>

namespace {

enum class Op : std::uint8_t { push, load, store, jump, jump_if_zero, add, subtract, multiply, divide, remainder };

struct Instruction {
    Op op;
    int argument;
};

std::vector<Instruction> collatz() {
    return {
        {Op::push, 0},          {Op::load, 0}, {Op::push, 1},   {Op::subtract, 0}, {Op::jump_if_zero, 25},
        {Op::push, 1},          {Op::add, 0},  {Op::load, 0},   {Op::push, 2},     {Op::remainder, 0},
        {Op::jump_if_zero, 20}, {Op::push, 1}, {Op::add, 0},    {Op::load, 0},     {Op::push, 3},
        {Op::multiply, 0},      {Op::push, 1}, {Op::add, 0},    {Op::store, 0},    {Op::jump, 20},
        {Op::load, 0},          {Op::push, 2}, {Op::divide, 0}, {Op::store, 0},    {Op::jump, 1},
    };
}

long run(const std::vector<Instruction>& code, std::vector<long>& slots, std::vector<long>& stack) {
    const auto pop = [&stack] {
        const long top = stack.back();
        stack.pop_back();
        return top;
    };
    for (std::size_t counter = 0, end = code.size(); counter < end;) {
        const Instruction next = code[counter++];
        switch (next.op) {
        case Op::push: stack.push_back(next.argument); break;
        case Op::load: stack.push_back(slots[next.argument]); break;
        case Op::store: slots[next.argument] = pop(); break;
        case Op::jump: counter = next.argument; break;
        case Op::jump_if_zero:
            if (pop() == 0) {
                counter = next.argument;
            }
            break;
        case Op::add:
            stack.end()[-2] += stack.back();
            stack.pop_back();
            break;
        case Op::subtract:
            stack.end()[-2] -= stack.back();
            stack.pop_back();
            break;
        case Op::multiply:
            stack.end()[-2] *= stack.back();
            stack.pop_back();
            break;
        case Op::divide:
            stack.end()[-2] /= stack.back();
            stack.pop_back();
            break;
        case Op::remainder:
            stack.end()[-2] %= stack.back();
            stack.pop_back();
            break;
        }
    }
    return pop();
}

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    const std::vector<Instruction> code = collatz();
    std::vector<long> slots(1);
    std::vector<long> stack;
    long longest = 0;
    long start = 0;
    long total = 0;
    for (long input = 1; input <= size; ++input) {
        slots[0] = input;
        const long steps = run(code, slots, stack);
        total += steps;
        if (steps > longest) {
            longest = steps;
            start = input;
        }
    }
    std::printf("summary = {longest = %ld, start = %ld, total = %ld}\n", longest, start, total);
}
