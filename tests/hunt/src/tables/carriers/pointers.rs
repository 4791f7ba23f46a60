//! Pointers, their disguises, views and globals.

use super::carrier::{Carrier, copyable, declared, global, pinned};

pub const CARRIERS: &[Carrier] = &[
    copyable("variable", "$P", "$c = $p;", "$c"),
    copyable("void*", "$K void*", "$c = $p;", "static_cast<$P>($c)").of_pointer(),
    copyable("byte pointer", "$K std::byte*", "$c = reinterpret_cast<$K std::byte*>($p);", "reinterpret_cast<$P>($c)")
        .of_pointer(),
    copyable("uint8_t pointer", "$K std::uint8_t*", "$c = ($K std::uint8_t*)$p;", "(($P)$c)").of_pointer(),
    copyable("pointer to incomplete type", "$K $N*", "$c = reinterpret_cast<$K $N*>($p);", "reinterpret_cast<$P>($c)")
        .defining("struct $N;")
        .of_pointer(),
    copyable("pointer past the end", "$P", "$c = $p + 1;", "($c - 1)").of_pointer(),
    copyable("exchanged variable", "$P", "std::exchange($c, $q);", "$c").of_pointer(),
    copyable("swapped variable", "$P", "std::swap($c, $q);", "$c"),
    // A pointer's bytes may be read back anywhere.
    copyable("copied by memcpy", "$P", "std::memcpy(&$c, &$q, sizeof $q);", "$c").of_pointer().for_good(),
    copyable("new", "$P*", "$c = new $P($q);", "*$c"),
    copyable("new[]", "$P*", "$c = new $P[2]();\n$c[1] = $p;", "$c[1]"),
    copyable("malloc", "$P*", "$c = static_cast<$P*>(std::malloc(sizeof($P)));\n*$c = $p;", "*$c").of_pointer(),
    declared("realloc", "auto $c = ($P*)std::malloc(8);\n*$c = $p;\n$c = ($P*)std::realloc($c, 64);", "*$c")
        .of_pointer(),
    declared("reference", "$T& $c = $r;", "&$c").of_pointer(),
    declared("reference to temporary", "$P const& $c = +$q;", "$c").of_pointer(),
    declared("const_cast", "const void* $c = $p;", "static_cast<$P>(const_cast<void*>($c))").of_pointer(),
    declared("pointer to pointer", "$P* $c = &$q;", "*$c"),
    declared("C array", "$P $c[2] = {{}, $q};", "$c[1]").of_pointer(),
    declared("C matrix", "$P $c[2][2] = {};\n$c[1][0] = $p;", "**($c + 1)"),
    declared("chained assignment", "$P $c_first{};\n$P $c{};\n$c = $c_first = $p;", "$c"),
    declared("conditional target", "$P $c{};\n$P $c_spare{};\n(always() ? $c : $c_spare) = $p;", "$c"),
    declared(
        "passed along a loop",
        "$P $c{};\n$P $c_next{};\nfor (int round = 0; round < 2; ++round) {\n$c = $c_next;\n$c_next = $q;\n}",
        "$c",
    ),
    declared("varargs", "$P $c = $N(1, $q);", "$c").of_pointer().for_good().defining(
        "inline $P $N(int count, ...) {
            using Pointer = $P;
            va_list rest;
            va_start(rest, count);
            $P first = va_arg(rest, Pointer);
            va_end(rest);
            return first;
        }",
    ),
    copyable("uintptr_t", "std::uintptr_t", "$c = reinterpret_cast<std::uintptr_t>($p);", "reinterpret_cast<$P>($c)")
        .of_pointer()
        .for_good(),
    copyable("masked integer", "std::size_t", "$c = (std::size_t)$p ^ 1;", "(($P)($c ^ 1))").of_pointer().for_good(),
    copyable("bit_cast", "std::uint64_t", "$c = std::bit_cast<std::uint64_t>($q);", "std::bit_cast<$P>($c)")
        .of_pointer()
        .for_good(),
    copyable(
        "bytes by memcpy",
        "std::array<char, sizeof(void*)>",
        "std::memcpy($c.data(), &$q, sizeof $q);",
        "std::bit_cast<$P>($c)",
    )
    .of_pointer()
    .for_good(),
    copyable(
        "digits in a string",
        "std::string",
        "$c = std::to_string(reinterpret_cast<std::uintptr_t>($p));",
        "reinterpret_cast<$P>(std::stoull($c))",
    )
    .of_pointer()
    .for_good(),
    pinned("placement new", "$N", "new ($c.bytes) $P($q);", "*std::launder(reinterpret_cast<$P*>($c.bytes))")
        .defining("struct $N { alignas(void*) unsigned char bytes[sizeof(void*)]; };")
        .of_pointer()
        .for_good(),
    copyable("string_view", "std::string_view", "$c = std::string_view($p, 1);", "$c.data()").of_const_chars(),
    copyable("string_view in braces", "std::string_view", "$c = {$q, 1};", "&$c.front()").of_const_chars(),
    copyable("vector of views", "std::vector<std::string_view>", "$c.emplace_back($q, 1);", "$c[0].data()")
        .of_const_chars(),
    copyable("view as a key", "std::map<std::string_view, int>", "$c[{$q, 1}] = 1;", "$c.begin()->first.data()")
        .of_const_chars(),
    copyable("span", "std::span<$T>", "$c = std::span<$T>($q, 1);", "$c.data()").of_pointer(),
    copyable(
        "span of bytes",
        "std::span<$K std::byte>",
        "$c = {reinterpret_cast<$K std::byte*>($p), 1};",
        "reinterpret_cast<$P>($c.data())",
    )
    .of_pointer(),
    copyable("reverse_iterator", "std::reverse_iterator<$P>", "$c = std::reverse_iterator<$P>($p + 1);", "&*$c")
        .of_pointer(),
    copyable("move_iterator", "std::move_iterator<$P>", "$c = std::make_move_iterator($q);", "$c.base()").of_pointer(),
    copyable("subrange", "std::ranges::subrange<$P>", "$c = {$q, $q + 1};", "$c.begin()").of_pointer(),
    declared("views::counted", "auto $c = std::views::counted($q, 1);", "&$c[0]").of_pointer(),
    declared("views::single", "auto $c = std::views::single($q);", "$c.front()").of_pointer(),
    declared("views::reverse", "auto $c = std::span<$T>($q, 1) | std::views::reverse;", "&*$c.begin()").of_pointer(),
    declared(
        "views::transform",
        "auto $c = std::views::iota(0, 1) | std::views::transform([$q](int) { return $q; });",
        "*$c.begin()",
    ),
    copyable("sub_match", "std::csub_match", "$c.first = $p;", "$c.first").of_const_chars(),
    copyable("regex match", "std::cmatch", "std::regex_search($q, $q + 1, $c, std::regex(\"\"));", "$c[0].first")
        .of_const_chars()
        .until_destroyed(),
    declared("istream over a streambuf", "$N $c_buffer($p);\nstd::istream $c(&$c_buffer);", "show(char($c.peek()))")
        .defining(
            "struct $N : std::streambuf {
                explicit $N(const char* at) { char* first = const_cast<char*>(at); setg(first, first, first + 1); }
            };",
        )
        .of_const_chars()
        .for_good()
        .acting(),
    pinned("streambuf", "$N", "$c.open($p);", "$c.cursor()").of_const_chars().until_destroyed().defining(
        "struct $N : std::streambuf {
            void open(const char* at) { char* first = const_cast<char*>(at); setg(first, first, first + 1); }
            const char* cursor() { return gptr(); }
        };",
    ),
    global("global", "inline $P $N;", "$N = $p;", "$N"),
    global("thread_local", "inline thread_local $P $N;", "$N = $p;", "$N").of_pointer(),
    global("static member", "struct $N { static inline $P slot; };", "$N::slot = $p;", "$N::slot"),
    global("static local", "inline $P& $N() { static $P slot; return slot; }", "$N() = $p;", "$N()"),
    global("global vector", "inline std::vector<$P> $N;", "$N.push_back($p);", "$N.back()"),
    global("variable template", "template <class Any> inline Any $N{};", "$N<$P> = $p;", "$N<$P>"),
];
