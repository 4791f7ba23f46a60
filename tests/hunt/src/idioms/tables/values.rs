//! Edits to types with a hand-written copy, and to those that lend a pointer into a share.

use super::form::{Form, Hazard, Kind};

const BOX: (&str, &str) = (
    "BOX",
    "template <class T> class Box_$CASE {
    std::unique_ptr<T> held;
    public:
    Box_$CASE(const T& value) : held(std::make_unique<T>(value)) {}
    Box_$CASE(const Box_$CASE& other) : $COPY
    Box_$CASE(Box_$CASE&& other) $MOVE
    Box_$CASE& operator=(const Box_$CASE& other) { *held = *other.held; return *this; }
    Box_$CASE& operator=(Box_$CASE&&) = default;
    T& operator*() const { return *held; }
    $MEMBER
    };
    using Box = Box_$CASE<$V>;",
);
const DEEP: (&str, &str) = ("COPY", "held(std::make_unique<T>(*other.held)) {}");
const DEFAULTED: (&str, &str) = ("MOVE", "= default;");

const COPY_DIFFERS: &[Hazard] = &[
    Hazard("the copy prints", &[("COPY", "held(std::make_unique<T>(*other.held)) { show(9); }")]),
    Hazard("the copy is empty", &[("COPY", "held(std::make_unique<T>()) { (void)other; }")]),
];

pub const BOXES: Kind = Kind(
    "deep copy through a unique_ptr",
    &[
        Form {
            name: "moved",
            code: "$BOX
                static void run() {
                Box source($MAKE(1));
                $BEFORE
                std::vector<Box> all;
                all.push_back($MOVED);
                show(*all[0]);
                change(*all[0]);
                $AFTER
                }",
            fills: &[BOX, DEEP, DEFAULTED],
            hazards: &[
                COPY_DIFFERS,
                &[
                    Hazard("a pointer into the box", &[("BEFORE", "$V& inner = *source;"), ("AFTER", "show(inner);")]),
                    Hazard("the move prints", &[("MOVE", ": held(std::move(other.held)) { show(9); }")]),
                    Hazard("the destructor looks", &[("MEMBER", "~Box_$CASE() { show(held ? 1 : 0); }")]),
                    Hazard("it is assigned through", &[("AFTER", "source = all[0]; show(*source);")]),
                ],
            ],
        },
        Form {
            name: "referred to",
            code: "$BOX
                static void run() {
                Box source($MAKE(1));
                «const Box|const Box&» copy = source;
                $INSIDE
                show(*copy);
                show(*source);
                }",
            fills: &[BOX, DEEP, DEFAULTED],
            hazards: &[
                COPY_DIFFERS,
                &[
                    Hazard("the source's pointee changes", &[("INSIDE", "change(*source);")]),
                    Hazard("the copy's pointee changes", &[("INSIDE", "change(*copy);")]),
                ],
            ],
        },
    ],
);

pub const MEMBERWISE: Kind = Kind(
    "memberwise copy and move",
    &[Form {
        name: "assigned",
        code: "struct Pair {
            $V first = $MAKE(1), second = $MAKE(2);
            Pair() = default;
            Pair(const Pair& other) : first(other.first), second(other.second) {}
            Pair(Pair&& other) : first(std::move(other.first))$SECOND {}
            Pair& operator=(const Pair& other) {
            if (this != &other) { first = other.first; $COPIED }
            return *this;
            }
            Pair& operator=(Pair&& other) { $TAKEN return *this; }
            };
            static void run() {
            Pair source, target;
            change(source.second);
            Pair middle = $MOVED;
            target = «middle|std::move(middle)»;
            show(target.first);
            show(target.second);
            }",
        fills: &[
            ("SECOND", ", second(std::move(other.second))"),
            ("COPIED", "second = other.second;"),
            ("TAKEN", "first = std::move(other.first); second = std::move(other.second);"),
        ],
        hazards: &[&[
            Hazard("the move leaves a field out", &[("SECOND", "")]),
            Hazard("the copy leaves a field out", &[("COPIED", "")]),
            Hazard("the copy prints", &[("COPIED", "second = other.second; show(9);")]),
            Hazard(
                "the move crosses the fields",
                &[("TAKEN", "first = std::move(other.second); second = std::move(other.first);")],
            ),
        ]],
    }],
);

pub const LENT: Kind = Kind(
    "share with a getter",
    &[Form {
        name: "passed",
        code: "struct Payload { $V value = $MAKE(1); };
            struct Handle {
            std::shared_ptr<Payload> share = std::make_shared<Payload>();
            $V& get() { return share->value; }
            };
            static void drop(Handle handle) { show(handle.get()); handle.share.reset(); }
            $TOP
            static void run() {
            Handle source;
            $BEFORE
            drop($MOVED);
            $AFTER
            }",
        fills: &[],
        hazards: &[&[
            Hazard("its result is used later", &[("BEFORE", "$V& inner = source.get();"), ("AFTER", "show(inner);")]),
            Hazard(
                "its result is kept",
                &[
                    ("TOP", "static $V* kept; static void keep(Handle& it) { kept = &it.get(); }"),
                    ("BEFORE", "keep(source);"),
                    ("AFTER", "show(*kept);"),
                ],
            ),
            Hazard(
                "it is called through a pointer",
                &[("BEFORE", "auto getter = &Handle::get; $V& inner = (source.*getter)();"), ("AFTER", "show(inner);")],
            ),
        ]],
    }],
);
