//! Edits of signatures that reach beyond one function: lookups, templates, chains of sinks and `std::function`s.

use super::form::{Form, Hazard, Kind};
use super::signatures::{CHANGED, EMPTIED};

const RESULT: (&str, &str) = ("RESULT", "«$V|const $V&»");
const HELD: Hazard = Hazard("changes while bound", &[("USE", "const auto& held = $CALL;\n$TOUCH\nshow(held);")]);

pub const LOOKUPS: Kind = Kind(
    "lookup",
    &[
        Form {
            name: "in an enclosing scope",
            code: "@header
                struct Scope {
                std::vector<$V> values;
                Scope* outer = nullptr;
                $RESULT find(std::size_t key) const;
                };
                @other
                $RESULT Scope::find(std::size_t key) const {
                $INSIDE
                if (key < values.size()) return values[key];
                return outer->find(key);
                }
                @cases
                $TOP
                static void run() {
                Scope outer, inner;
                outer.values.push_back($MAKE(1));
                inner.outer = &outer;
                $AIM
                $USE
                show($CALL);
                }",
            fills: &[RESULT, ("CALL", "inner.find(0)"), ("ACT", "change"), ("TARGET", "outer.values[0]"), ("USE", "")],
            hazards: &[&[
                HELD,
                Hazard(
                    "a destructor changes it",
                    &[("INSIDE", "struct Last { Scope* it; ~Last() { if (it) change(it->values[0]); } } last{outer};")],
                ),
            ]],
        },
        Form {
            name: "in an argument",
            code: "@header
                inline $RESULT pick(const $V& one, const $V& other, bool first) {
                $INSIDE
                return first ? one : $OTHER;
                }
                @cases
                $TOP
                static void run() {
                $V source = $MAKE(1);
                const $V spare = $MAKE(2);
                $AIM
                $USE
                show($CALL);
                }",
            fills: &[
                RESULT,
                ("CALL", "pick(spare, source, false)"),
                ("OTHER", "other"),
                ("ACT", "change"),
                ("USE", ""),
            ],
            hazards: &[&[
                HELD,
                Hazard(
                    "temporary argument",
                    &[("USE", "const auto& held = pick(spare, $MAKE(3), false);\nshow(held);")],
                ),
                Hazard(
                    "of a local",
                    &[("INSIDE", "const $V own = $MAKE(4);\nconst $V* it = &own;\nshow(other);"), ("OTHER", "*it")],
                ),
                Hazard(
                    "the other arm is bound",
                    &[(
                        "USE",
                        "const auto& held = spare == source ? pick(spare, spare, true) : source;\nchange(source);\nshow(held);",
                    )],
                ),
            ]],
        },
    ],
);

const GENERIC: super::Fills = &[("GIVEN", "source"), ("ALSO", "spare")];

pub const TEMPLATES: Kind = Kind(
    "parameter of a template",
    &[
        Form {
            name: "member of a class template",
            code: "@header
                template <class T> struct Printer { void print(«T|const T&» value, T& also); };
                @cases
                $TOP
                template <class T> void Printer<T>::print(«T|const T&» value, T& also) {
                $INSIDE
                show(value);
                }
                static void run() {
                $V source = $MAKE(1);
                $V spare = $MAKE(2);
                $AIM
                Printer<$V>().print($GIVEN, $ALSO);
                show(source); $ALLOW
                }",
            fills: GENERIC,
            hazards: &[CHANGED, EMPTIED],
        },
        Form {
            name: "pack",
            code: "$TOP
                template <class... Ts> void $CASE($V& also, «Ts|const Ts&»... values) {
                $INSIDE
                (show(values), ...);
                }
                static void run() {
                $V source = $MAKE(1);
                $V spare = $MAKE(2);
                const $V first = $MAKE(3);
                $AIM
                $CASE($ALSO, first, $GIVEN);
                show(source); $ALLOW
                }",
            fills: GENERIC,
            hazards: &[CHANGED, EMPTIED],
        },
    ],
);

pub const CHAINS: Kind = Kind(
    "sink that is handed on",
    &[Form {
        name: "to a base",
        code: "@header
            struct Base {
            $V kept;
            explicit Base(«const $V&|$V» value) : kept(«value|std::move(value)») {}
            };
            @cases
            $TOP
            struct First { First() {
            $INSIDE
            } };
            struct Derived : First, Base {
            explicit Derived(«const $V&|$V» value) : Base(«value|std::move(value)») {
            $AFTER
            }
            };
            static void run() {
            $V source = $MAKE(1);
            $AIM
            show(Derived($MAKE(2)).kept);
            show(std::make_unique<Derived>($GIVEN)->kept);
            show(source); $ALLOW
            }",
        fills: &[("GIVEN", "$MAKE(3)"), ("ACT", "change")],
        hazards: &[&[
            Hazard("read again", &[("AFTER", "show(value);")]),
            Hazard("an earlier base changes it", &[("GIVEN", "source"), ("INSIDE", "$FAR")]),
            Hazard(
                "caller reads what it seemed to move",
                &[("GIVEN", "std::move(source)"), ("ALLOW", "// sysm: allow")],
            ),
        ]],
    }],
);

pub const UNMARKED: Kind = Kind(
    "parameter whose methods lack const",
    &[Form {
        name: "function",
        code: "$TOP
            struct Table {
            $V value = $MAKE(1);
            void print() {
            $METHOD
            show(value);
            }
            };
            static void print_$CASE(«Table|Table&» table) {
            $INSIDE
            table.print();
            }
            static void run() {
            Table table;
            $AIM
            print_$CASE(table);
            show(table.value);
            }",
        fills: &[("METHOD", ""), ("ACT", "change"), ("TARGET", "table.value")],
        hazards: &[&[
            Hazard("the method changes it", &[("METHOD", "change(value);")]),
            Hazard("argument changes", &[("INSIDE", "$FAR")]),
        ]],
    }],
);

pub const HOLDERS: Kind = Kind(
    "type of a std::function",
    &[Form {
        name: "local",
        code: "$TOP
            static void run() {
            $V source = $MAKE(1);
            $AIM
            std::function<void(«$V|const $V&»)> print = [&](const $V& value) {
            $INSIDE
            show(value);
            };
            $BEFORE
            print($GIVEN);
            show(source); $ALLOW
            }",
        fills: &[("GIVEN", "source"), ("ACT", "change")],
        hazards: &[
            EMPTIED,
            &[
                Hazard("argument changes", &[("INSIDE", "$TOUCH")]),
                Hazard(
                    "gets another target",
                    &[("BEFORE", "print = [&](const $V& it) { change(source); show(it); };")],
                ),
            ],
        ],
    }],
);
