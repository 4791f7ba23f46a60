//! Lambdas, bound functions, callbacks and coroutines.

use super::carrier::{Carrier, copyable, declared, global, movable};

const IDENTITY: &str = "inline $P $N($P given) { return given; }";

pub const CARRIERS: &[Carrier] = &[
    declared("[x] lambda", "auto $c = [$q] { return $q; };", "$c()"),
    declared("[&x] lambda", "auto $c = [&$q] { return $q; };", "$c()"),
    declared("[=] lambda", "auto $c = [=] { return $q; };", "$c()"),
    declared("[&] lambda", "auto $c = [&] { return $q; };", "$c()"),
    declared("[y = x] lambda", "auto $c = [inner = $p] { return inner; };", "$c()"),
    declared("[&y = x] lambda", "auto $c = [&inner = $r] { return &inner; };", "$c()").of_pointer(),
    declared("[this] lambda", "$N $c_object{$q};\nauto $c = $c_object.getter();", "$c()")
        .defining("struct $N { $P inner; auto getter() { return [this] { return inner; }; } };"),
    declared("[*this] lambda", "auto $c = $N{$q}.getter();", "$c()")
        .defining("struct $N { $P inner; auto getter() { return [*this] { return inner; }; } };"),
    declared("[...xs] lambda", "auto $c = $N($q);", "$c()")
        .defining("template <class... All> auto $N(All... all) { return [... inner = all] { return (inner, ...); }; }"),
    declared("lambda in a lambda", "auto $c = [$q] { return [=] { return $q; }; };", "$c()()"),
    declared(
        "mutable lambda",
        "auto $c = [last = ($P)nullptr]($P given) mutable { return std::exchange(last, given); };\n$c($p);",
        "$c(nullptr)",
    )
    .of_pointer(),
    declared("lambda that stores", "$P $c{};\nauto $c_store = [&$c]($P given) { $c = given; };\n$c_store($p);", "$c"),
    declared("lambda that uses", "auto $c = [held = $q] { $ACT; };", "$c()").acting(),
    // What a type-erased callable returns may go to any caller.
    copyable("std::function", "std::function<$P()>", "$c = [$q] { return $q; };", "$c()").for_good(),
    copyable("std::function that uses", "std::function<void()>", "$c = [held = $q] { $ACT; };", "$c()")
        .until_destroyed()
        .acting(),
    copyable(
        "vector of std::functions",
        "std::vector<std::function<$P()>>",
        "$c.push_back([=] { return $q; });",
        "$c[0]()",
    )
    .for_good(),
    declared(
        "std::function that stores",
        "$P $c{};\nstd::function<void($P)> $c_store = [&$c]($P given) { $c = given; };\n$c_store($p);",
        "$c",
    )
    .for_good(),
    declared("std::bind", "auto $c = std::bind($N, $q);", "$c()").defining(IDENTITY).of_pointer().for_good(),
    declared("std::bind_front", "auto $c = std::bind_front($N, $q);", "$c()").defining(IDENTITY).for_good(),
    copyable("std::bind of a reference", "std::function<$P()>", "$c = std::bind($N(), std::ref($r));", "$c()")
        .defining("struct $N { $P operator()($T& given) const { return &given; } };")
        .of_pointer()
        .for_good(),
    movable("packaged_task", "std::packaged_task<void()>", "$c = std::packaged_task<void()>($N{$q});", "$c()")
        .defining("struct $N { $P held; void operator()() const { $ACT; } };")
        .for_good()
        .acting(),
    copyable(
        "C callback",
        "$N",
        "$c = {[]($K void* data) { auto held = static_cast<$P>(data); $ACT; }, $p};",
        "$N_fire($c)",
    )
    .defining(
        "struct $N { void (*function)($K void*); $K void* data; };
            inline void $N_fire(const $N& callback) { callback.function(callback.data); }",
    )
    .of_pointer()
    .for_good()
    .acting(),
    copyable("comparator", "std::optional<std::set<int, $N>>", "$c.emplace($N{$q});", "$c->key_comp().inner")
        .defining("struct $N { $P inner; bool operator()(int left, int right) const { return left < right; } };")
        .until_destroyed(),
    global("global handler", "inline std::function<void()> $N;", "$N = [held = $q] { $ACT; };", "$N()").acting(),
    copyable("coroutine", "std::coroutine_handle<>", "$c = $N_start($p).handle;", "$c.resume()")
        .for_good()
        .acting()
        .defining(
            "struct $N {
                struct promise_type {
                    $N get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
                    std::suspend_always initial_suspend() { return {}; }
                    std::suspend_never final_suspend() noexcept { return {}; }
                    void return_void() {}
                    void unhandled_exception() { std::terminate(); }
                };
                std::coroutine_handle<> handle;
            };
            inline $N $N_start($P held) { $ACT; co_return; }",
        ),
];
