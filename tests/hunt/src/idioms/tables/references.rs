//! Copies that become references within one unit.

use super::form::{Form, Hazard, Kind};

const CHANGE: (&str, &str) = ("ACT", "change");
const CHANGED_NEARBY: &[Hazard] = &[Hazard("source changes", &[("INSIDE", "$TOUCH")])];

pub const PARAMETERS: Kind = Kind(
    "parameter of a lambda or template",
    &[
        Form {
            name: "lambda",
            code: "static void run() {
                $V source = $MAKE(1);
                $AIM
                auto print = [&]($PARAMETER value) {
                $INSIDE
                show(value);
                };
                print($GIVEN);
                show(source); $ALLOW
                }",
            fills: &[CHANGE, ("GIVEN", "source")],
            hazards: &[CHANGED_NEARBY, super::signatures::EMPTIED],
        },
        Form {
            name: "template",
            code: "template <class T> void print_$CASE(«T|const T&» value, T& also) {
                $INSIDE
                show(value);
                }
                static void run() {
                $V source = $MAKE(1);
                $V spare = $MAKE(2);
                $AIM
                print_$CASE($GIVEN, $ALSO);
                show(source); $ALLOW
                }",
            fills: &[CHANGE, ("GIVEN", "source"), ("ALSO", "spare")],
            hazards: &[
                super::signatures::CHANGED,
                super::signatures::EMPTIED,
                &[Hazard("its type is asked for", &[("INSIDE", "show(std::is_reference_v<decltype(value)>);")])],
            ],
        },
        Form {
            name: "comparator",
            code: "static void run() {
                std::vector<$V> source{$MAKE(2), $MAKE(1), $MAKE(3)};
                $AIM
                auto best = std::max_element(source.begin(), source.end(), [&]($COMPARED left, $COMPARED right) {
                $INSIDE
                show(left);
                return left < right;
                });
                show(*best);
                }",
            fills: &[CHANGE, ("O", "std::vector<$V>"), ("COMPARED", "$PARAMETER")],
            hazards: &[CHANGED_NEARBY],
        },
        Form {
            name: "generic comparator",
            code: "static void run() {
                std::vector<$V> source{$MAKE(2), $MAKE(1), $MAKE(3)};
                $AIM
                show(std::is_sorted(source.begin(), source.end(),
                [&](«auto|const auto&» left, «auto|const auto&» right) {
                $INSIDE
                show(left);
                return left < right;
                }));
                }",
            fills: &[CHANGE, ("O", "std::vector<$V>")],
            hazards: &[CHANGED_NEARBY],
        },
    ],
);

pub const CAPTURES: Kind = Kind(
    "capture",
    &[
        Form {
            name: "named closure",
            code: "struct Tag {};
                static std::function<void(Tag)> kept;
                $TOP
                static void start() {
                $V source = $MAKE(1);
                $AIM
                auto print = [«source|&source»](Tag) $MUTABLE {
                $INSIDE
                show(source);
                };
                $BEFORE
                print(Tag());
                $AFTER
                show(source);
                }
                static void run() {
                start();
                if (kept) kept(Tag());
                }",
            fills: &[CHANGE, ("MUTABLE", "")],
            hazards: &[&[
                Hazard("source changes first", &[("BEFORE", "$TOUCH")]),
                Hazard("source changes in the call", &[("INSIDE", "$FAR")]),
                Hazard("source is moved", &[("BEFORE", "$C out;\nout.push_back(std::move(source));\nsource = $V();")]),
                Hazard("the copy changes", &[("MUTABLE", "mutable"), ("INSIDE", "change(source);")]),
                Hazard("outlives the source", &[("AFTER", "kept = print;")]),
                Hazard("outlives it in a wrapper", &[("AFTER", "kept = [print](Tag tag) { print(tag); };")]),
                Hazard(
                    "outlives it through a helper",
                    &[
                        ("TOP", "template <class F> void keep(const F& call) { kept = call; }"),
                        ("AFTER", "keep(print);"),
                    ],
                ),
                Hazard(
                    "overloads",
                    &[
                        ("TOP", "static void which(const $V&) { show(1); }\nstatic void which($V&) { show(2); }"),
                        ("INSIDE", "which(source);"),
                    ],
                ),
            ]],
        },
        Form {
            name: "predicate",
            code: "static void run() {
                $C all = $LOAD;
                $V source = $MAKE(2);
                $AIM
                auto found = std::find_if(all.begin(), all.end(), [«source|&source»](const $V& each) {
                $INSIDE
                show(source);
                return source < each;
                });
                show(found == all.end());
                show(source);
                }",
            fills: &[CHANGE],
            hazards: &[&[Hazard("source changes in the call", &[("INSIDE", "$FAR")])]],
        },
    ],
);

const ENTRY_CHANGES: &[Hazard] = &[
    Hazard("entry changes", &[("INSIDE", "$TOUCH")]),
    Hazard("entry is erased", &[("INSIDE", "source.clear();"), ("AFTER", "break;")]),
];

const LOOP_OVER_MAP: &str = "static void run() {
    std::map<int, $V> source{{1, $MAKE(1)}, {2, $MAKE(2)}};
    $AIM
    for («$ROW|const auto&» row : source) {
    $INSIDE
    show(row.second);
    $AFTER
    }
    }";

pub const PAIRS: Kind = Kind(
    "converted pair in a loop",
    &[
        Form {
            name: "by reference",
            code: LOOP_OVER_MAP,
            fills: &[CHANGE, ("TARGET", "source.at(1)"), ("ROW", "const std::pair<int, $V>&")],
            hazards: &[
                ENTRY_CHANGES,
                &[
                    Hazard(
                        "the key converts",
                        &[("ROW", "const std::pair<bool, $V>&"), ("INSIDE", "show(row.first);")],
                    ),
                    Hazard("its type is asked for", &[("INSIDE", "show(std::is_const_v<decltype(row.first)>);")]),
                ],
            ],
        },
        Form {
            name: "by value",
            code: LOOP_OVER_MAP,
            fills: &[CHANGE, ("TARGET", "source.at(1)"), ("ROW", "std::pair<int, $V>")],
            hazards: &[ENTRY_CHANGES],
        },
    ],
);

pub const POLYMORPHIC: Kind = Kind(
    "polymorphic element",
    &[Form {
        name: "variable",
        code: "struct Shape {
            $V value = $MAKE(1);
            virtual ~Shape() = default;
            virtual int sides() const { return 0; }
            };
            struct Square : Shape { int sides() const override { return 4; } };
            static void print(const std::vector<$ELEMENT>& all) {
            «Shape|const Shape&» first = $FIRST;
            $INSIDE
            show(first.sides());
            show(first.value);
            }
            static void run() {
            Square square;
            std::vector<$ELEMENT> source{$GIVEN};
            $AIM
            print(source);
            }",
        fills: &[
            CHANGE,
            ("TARGET", "source[0].value"),
            ("ELEMENT", "Shape"),
            ("FIRST", "all.at(0)"),
            ("GIVEN", "square"),
        ],
        hazards: &[&[
            Hazard("element changes", &[("INSIDE", "$FAR")]),
            Hazard("derived elements", &[("ELEMENT", "Square")]),
            Hazard("pointers", &[("ELEMENT", "Shape*"), ("FIRST", "*all.at(0)"), ("GIVEN", "&square")]),
            Hazard("reference wrappers", &[("ELEMENT", "std::reference_wrapper<Shape>"), ("FIRST", "all.at(0).get()")]),
        ]],
    }],
);
