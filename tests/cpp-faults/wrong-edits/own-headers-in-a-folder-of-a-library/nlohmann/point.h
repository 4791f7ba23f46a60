#pragma once
#include <nlohmann/json.hpp>
#include "label.h"
template <> struct nlohmann::adl_serializer<Point> {
    static void to_json(json& j, const Point&) { label = "serialised", j = 1; }
};
