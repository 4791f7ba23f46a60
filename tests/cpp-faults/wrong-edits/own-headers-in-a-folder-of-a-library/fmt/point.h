#pragma once
#include <fmt/format.h>
#include "label.h"
template <> struct fmt::formatter<Point> : fmt::formatter<int> {
    auto format(Point, format_context& to) const { return label = "formatted", to.out(); }
};
