//! The program's own types.

use super::carrier::{Carrier, copyable, declared, movable, pinned};

const BOX: &str = "struct $N { int id; $P inner; };";

const INTERFACE: &str = "struct $N {
    virtual ~$N() = default;
    virtual void attach($P given) = 0;
    virtual $P look() const = 0;
};
struct $N_impl : $N {
    $P inner{};
    void attach($P given) override { inner = given; }
    $P look() const override { return inner; }
};";

const LAST_WORD: &str = "struct $N {
    $P held;
    explicit $N($P given) : held(given) {}
    ~$N() { $ACT; }
};";

pub const CARRIERS: &[Carrier] = &[
    copyable("field", "$N", "$c.inner = $p;", "$c.inner").defining(BOX),
    copyable("aggregate", "$N", "$c = $N{1, $p};", "$c.inner").defining(BOX),
    copyable("designated initialiser", "$N", "$c = {.inner = $p};", "$c.inner").defining(BOX),
    copyable("pointer to member", "$N", "$c.*(&$N::inner) = $p;", "std::mem_fn(&$N::inner)($c)").defining(BOX),
    copyable("nested field", "$N", "$c.middle.inner[1] = $p;", "$c.middle.inner[1]")
        .defining("struct $N { struct { $P inner[2]; } middle; };"),
    copyable("mutable field", "$N", "std::as_const($c).note($p);", "$c.inner")
        .defining("struct $N { mutable $P inner; void note($P given) const { inner = given; } };"),
    copyable("setter and getter", "$N", "$c.set($p);", "$c.look()").defining(
        "class $N {
            $P inner{};
        public:
            void set($P given) { this->inner = given; }
            $P const& look() const { return inner; }
        };",
    ),
    copyable("builder", "$N", "$c.numbered(1).with($p).numbered(2);", "$c.inner").defining(
        "struct $N {
            int id;
            $P inner;
            $N& numbered(int given) { id = given; return *this; }
            $N& with($P given) { inner = given; return *this; }
        };",
    ),
    copyable("conversions", "$N", "$c = $q;", "static_cast<$P>($c)").of_pointer().defining(
        "struct $N {
            $P inner;
            $N($P given = nullptr) : inner(given) {}
            operator $P() const { return inner; }
        };",
    ),
    copyable("operators", "$N", "$c << $q;", "$c[0]").defining(
        "struct $N {
            $P inner;
            friend void operator<<($N& into, $P const& given) { into.inner = given; }
            $P operator[](int) const { return inner; }
        };",
    ),
    copyable("hand-written copy", "$N", "$c = $N($q);", "$N($c).inner")
        .defining(
            "struct $N {
            $P inner{};
            $N() {}
            explicit $N($P given) : inner(given) {}
            $N(const $N& from) : inner(from.inner) {}
            $N& operator=(const $N& from) { inner = from.inner; return *this; }
        };",
        )
        .of_pointer(),
    copyable("delegating constructor", "$N", "$c = $N(1, $q);", "$c.inner").defining(
        "struct $N {
            $P inner{};
            $N() {}
            $N(int, $P given) : $N(given, 1, 2) {}
            $N($P given, int, int) : inner(given) {}
        };",
    ),
    copyable("inherited constructor", "$N", "$c = $N(1, $q);", "$c.inner").defining(
        "struct $N_base { $P inner{}; $N_base() {} $N_base(int, $P given) : inner(given) {} };
        struct $N : $N_base { using $N_base::$N_base; };",
    ),
    copyable("class template", "$N<$P>", "$c.set($q);", "$c.inner")
        .defining("template <class Any> struct $N { Any inner; void set(const Any& given) { inner = given; } };"),
    copyable("second base", "$N", "static_cast<$N_second&>($c).inner = $p;", "$c.inner")
        .defining("struct $N_first { int id; };\nstruct $N_second { $P inner; };\nstruct $N : $N_first, $N_second {};"),
    copyable("virtual base", "$N", "static_cast<$N_left&>($c).inner = $p;", "static_cast<const $N_right&>($c).inner")
        .defining(
            "struct $N_top { $P inner{}; };
            struct $N_left : virtual $N_top {};
            struct $N_right : virtual $N_top {};
            struct $N : $N_left, $N_right {};",
        ),
    copyable("CRTP", "$N", "$c.bind($p);", "$c.inner").defining(
        "template <class Derived> struct $N_base {
            void bind($P given) { static_cast<Derived&>(*this).inner = given; }
        };
        struct $N : $N_base<$N> { $P inner; };",
    ),
    copyable(
        "downcast",
        "$N_base*",
        "auto $q_made = new $N();\n$c = $q_made;\n$q_made->inner = $q;",
        "static_cast<$N*>($c)->inner",
    )
    .defining("struct $N_base { int id; };\nstruct $N : $N_base { $P inner; };"),
    copyable("union", "$N", "$c.inner = $p;", "$c.inner").defining("union $N { long number; $P inner; };").of_pointer(),
    copyable("anonymous union", "$N", "$c.inner = $p;", "$c.inner")
        .defining("struct $N { int tag; union { double number; $P inner; }; };")
        .of_pointer(),
    copyable("common initial sequence", "$N", "$c.left = {$p};", "$c.right.inner")
        .defining("union $N { struct { $P inner; } left; struct { $P inner; int id; } right; };")
        .of_pointer(),
    copyable("linked nodes", "$N*", "$c = new $N{new $N{nullptr, $p}, {}};", "$c->next->inner")
        .defining("struct $N { $N* next; $P inner; };"),
    pinned("points into itself", "$N", "*$c.cursor = $p;", "$c.inner")
        .defining("struct $N { $P inner{}; $P* cursor = &inner; };"),
    declared("reference member", "$N $c{$r};", "&$c.inner").defining("struct $N { $T& inner; };").of_pointer(),
    declared("default member initialiser", "$N $c{$q};", "$c.second")
        .defining("struct $N { $P first; $P second = first; };"),
    declared("local class", "struct { $P inner; } $c{$q};", "$c.inner"),
    declared("registers itself", "$N* $c = nullptr;\n$N $c_entry($c, $q);", "$c->inner")
        .defining("struct $N { $P inner; $N($N*& head, $P given) : inner(given) { head = this; } };"),
    copyable("stored by a destructor", "$P", "$N{&$c, $q};", "$c")
        .defining("struct $N { $P* target; $P inner; ~$N() { *target = inner; } };"),
    movable("pimpl", "$N", "$c.set($p);", "$c.look()").until_destroyed().defining(
        "class $N {
            struct Impl { $P inner; };
            std::unique_ptr<Impl> impl = std::make_unique<Impl>();
        public:
            void set($P given) { impl->inner = given; }
            $P look() const { return impl->inner; }
        };",
    ),
    movable(
        "unique_ptr to interface",
        "std::unique_ptr<$N>",
        "$c = std::make_unique<$N_impl>();\n$c->attach($p);",
        "$c->look()",
    )
    .defining(INTERFACE)
    .until_destroyed(),
    copyable(
        "shared_ptr to interface",
        "std::shared_ptr<$N>",
        "$c.reset(new $N_impl());\n$c->attach($p);",
        "$c->look()",
    )
    .defining(INTERFACE)
    .until_destroyed(),
    declared("reference to interface", "$N_impl $c_object;\n$N& $c = $c_object;\n$c.attach($p);", "$c.look()")
        .defining(INTERFACE)
        .until_destroyed(),
    copyable("dynamic_cast", "$N*", "$c = new $N_impl();\n$c->attach($p);", "dynamic_cast<$N_impl&>(*$c).inner")
        .defining(INTERFACE)
        .until_destroyed(),
    copyable("method that uses", "$N", "$c.held = $p;", "$c.run()")
        .defining("struct $N { $P held; void run() const { $ACT; } };")
        .acting(),
    movable("override that uses", "std::unique_ptr<$N>", "$c.reset(new $N_impl($q));", "$c->run()")
        .until_destroyed()
        .acting()
        .defining(
            "struct $N { virtual ~$N() = default; virtual void run() {} };
            struct $N_impl : $N {
                $P held;
                explicit $N_impl($P given) : held(given) {}
                void run() override { $ACT; }
            };",
        ),
    copyable("destructor run by delete", "$N*", "$c = new $N($q);", "(delete $c)").defining(LAST_WORD).acting(),
    movable("destructor run by assignment", "std::unique_ptr<$N>", "$c.reset(new $N($q));", "void($c = nullptr)")
        .defining(LAST_WORD)
        .until_destroyed()
        .acting(),
    pinned("destructor run by clear", "std::list<$N>", "$c.emplace_back($q);", "$c.clear()")
        .defining(LAST_WORD)
        .until_destroyed()
        .acting(),
    pinned("destructor run by reset", "std::optional<$N>", "$c.emplace($q);", "$c.reset()")
        .defining(LAST_WORD)
        .until_destroyed()
        .acting(),
    movable("virtual destructor", "std::unique_ptr<$N>", "$c.reset(new $N_impl($q));", "$c.reset()")
        .until_destroyed()
        .acting()
        .defining(
            "struct $N { virtual ~$N() = default; };
            struct $N_impl : $N {
                $P held;
                explicit $N_impl($P given) : held(given) {}
                ~$N_impl() override { $ACT; }
            };",
        ),
];
