//! The standard library's single values, smart pointers, atomics, futures and exceptions.

use super::carrier::{Carrier, copyable, declared, movable, pinned};

pub const CARRIERS: &[Carrier] = &[
    copyable("pair", "std::pair<int, $P>", "$c.second = $p;", "$c.second"),
    copyable("make_pair", "std::pair<$P, int>", "$c = std::make_pair($q, 1);", "std::get<0>($c)"),
    copyable("tuple", "std::tuple<int, $P>", "std::get<1>($c) = $p;", "std::get<1>($c)"),
    copyable(
        "tuple_cat",
        "std::tuple<int, $P>",
        "$c = std::tuple_cat(std::tuple(1), std::tuple($q));",
        "std::get<1>($c)",
    )
    .of_pointer(),
    copyable("assigned through tie", "$P", "std::tie($c, std::ignore) = std::make_pair($q, 1);", "$c"),
    declared("structured binding", "auto [$c_id, $c] = std::make_pair(1, $q);", "$c"),
    declared("tuple of references", "std::tuple<$T&> $c($r);", "&std::get<0>($c)").of_pointer(),
    declared("pair with a reference", "std::pair<int, $T&> $c(1, $r);", "&$c.second").of_pointer(),
    copyable("optional", "std::optional<$P>", "$c.emplace($q);", "*$c"),
    copyable("optional by value_or", "std::optional<$P>", "$c = $q;", "$c.value_or(nullptr)").of_pointer(),
    copyable("variant", "std::variant<std::monostate, $P>", "$c = $q;", "std::get<1>($c)").of_pointer(),
    copyable(
        "variant by visit",
        "std::variant<$P>",
        "std::get<0>($c) = $p;",
        "std::visit([](auto one) { return one; }, $c)",
    ),
    copyable("any", "std::any", "$c = $q;", "std::any_cast<$P>($c)").of_pointer().until_destroyed(),
    copyable("any of a struct", "std::any", "$c = $N{$q};", "std::any_cast<const $N&>($c).inner")
        .defining("struct $N { $P inner; };")
        .until_destroyed(),
    declared("reference_wrapper", "std::reference_wrapper<$T> $c = $r;", "&$c.get()").of_pointer(),
    copyable(
        "optional reference_wrapper",
        "std::optional<std::reference_wrapper<$T>>",
        "$c = std::ref($r);",
        "&$c->get()",
    )
    .of_pointer(),
    copyable(
        "vector of reference_wrappers",
        "std::vector<std::reference_wrapper<$T>>",
        "$c.push_back($r);",
        "&$c[0].get()",
    )
    .of_pointer(),
    movable("unique_ptr", "std::unique_ptr<$P>", "$c = std::make_unique<$P>($q);", "*$c"),
    movable("unique_ptr by reset", "std::unique_ptr<$P>", "$c.reset(new $P());\n*$c.get() = $p;", "*$c"),
    movable("unique_ptr to array", "std::unique_ptr<$P[]>", "$c = std::make_unique<$P[]>(2);\n$c[1] = $p;", "$c[1]"),
    movable("unique_ptr that doesn't own", "std::unique_ptr<$T, $N>", "$c.reset($p);", "$c.release()")
        .defining("struct $N { void operator()($P) const {} };")
        .of_pointer(),
    copyable("shared_ptr", "std::shared_ptr<$P>", "$c = std::make_shared<$P>($q);", "*$c").until_destroyed(),
    copyable(
        "shared_ptr<void>",
        "std::shared_ptr<void>",
        "$c = std::make_shared<$P>($q);",
        "*std::static_pointer_cast<$P>($c)",
    )
    .until_destroyed(),
    copyable(
        "aliasing shared_ptr",
        "std::shared_ptr<$T>",
        "$c = std::shared_ptr<$T>(std::shared_ptr<int>(), $q);",
        "$c.get()",
    )
    .of_pointer()
    .until_destroyed(),
    declared("second share", "auto $c_first = std::make_shared<$P>();\nauto $c = $c_first;\n*$c_first = $p;", "*$c")
        .until_destroyed(),
    declared("weak_ptr", "auto $c_owner = std::make_shared<$P>($q);\nstd::weak_ptr<$P> $c = $c_owner;", "*$c.lock()")
        .until_destroyed(),
    movable(
        "shared_ptr's deleter",
        "std::shared_ptr<void>",
        "$c.reset((int*)nullptr, [held = $q](int*) { $ACT; });",
        "$c.reset()",
    )
    .until_destroyed()
    .acting(),
    pinned("atomic", "std::atomic<$P>", "$c.store($p);", "$c.load()").of_pointer(),
    pinned("atomic by operators", "std::atomic<$P>", "$c = $q;", "static_cast<$P>($c)").of_pointer(),
    pinned(
        "atomic by compare_exchange",
        "std::atomic<$P>",
        "$P $q_expected = nullptr;\n$c.compare_exchange_strong($q_expected, $q);",
        "$c.exchange(nullptr)",
    )
    .of_pointer(),
    declared("atomic_ref", "$P $c = nullptr;\nstd::atomic_ref<$P>($c).store($p);", "$c").of_pointer(),
    movable("promise", "std::promise<$P>", "$c.set_value($q);", "$c.get_future().get()").of_pointer().for_good(),
    movable("deferred future", "std::future<$P>", "$c = std::async(std::launch::deferred, $N{$q});", "$c.get()")
        .defining("struct $N { $P inner; $P operator()() const { return inner; } };")
        .of_pointer()
        .for_good(),
    copyable("set by a thread", "$P", "std::thread(std::function<void()>([&] { $c = $q; })).join();", "$c").for_good(),
    copyable(
        "caught exception",
        "$P",
        "try {\nthrow $N{$q};\n} catch (const $N& caught) {\n$c = caught.inner;\n}",
        "$c",
    )
    .defining("struct $N { $P inner; };")
    .for_good(),
    copyable("exception from a callee", "$P", "try {\n$N($p);\n} catch ($P caught) {\n$c = caught;\n}", "$c")
        .defining("inline void $N($P thrown) { throw thrown; }")
        .of_pointer()
        .for_good(),
    copyable("exception_ptr", "std::exception_ptr", "$c = std::make_exception_ptr($N{$q});", "$N::open($c)")
        .for_good()
        .defining(
            "struct $N {
                $P inner;
                static $P open(std::exception_ptr error) {
                    try { std::rethrow_exception(error); } catch (const $N& caught) { return caught.inner; }
                }
            };",
        ),
];
