#pragma once
#include <utility>

namespace lib {
class Text {
    char* letters;

public:
    Text();
    Text(const Text&);
    Text(Text&&) noexcept;
    ~Text();
    int size() const;
    const char* data() const;
};
void watch(const Text&);
void unmodelled(const Text&);
void take(Text);
}
