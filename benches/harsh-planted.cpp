// Two wrong moves, which pass with -DMOVE=std::move, even under AddressSanitizer, and must fail with -DMOVE=harsh_move.
// The argument is the length of the string: a long one is on the heap, and a short one is not.
#include <string>
#include <vector>

int main(int, char **arguments) {
    std::string text(std::stoul(arguments[1]), 'x');
    const char *stale = &text.back();
    std::vector<std::string> kept;
    kept.push_back(MOVE(text));
    return *stale != 'x';
}
