// Before C++20, each comparison is a function of its own.
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <unordered_set>

#include "fixtures.h"

using Path = std::filesystem::path;
using Seconds = std::chrono::seconds;
using Optional = std::optional<P>;
using Unique = std::unique_ptr<P>;
using HashSet = std::unordered_set<P>;

template <> Vector& of() { return make<Vector>(2, ptr()); }
template <> Path& of() { return make<Path>(LONG_TEXT); }
template <> Optional& of() { return make<Optional>(ptr()); }
template <> Unique& of() { return make<Unique>(&make<P>(ptr())); }
