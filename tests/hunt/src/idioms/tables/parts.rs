//! Moves from parts that no name spells: elements, accessors' results, and what a pointer leads to.

use super::form::{Form, Hazard, Kind};

const IS_READ: &[Hazard] = &[
    Hazard("read later", &[("AFTER", "$TOUCH")]),
    Hazard("outer loop", &[("BEFORE", "for (int round = 0; round < 2; ++round) {"), ("AFTER", "}")]),
    Hazard("read by a handler", &[("BEFORE", "try {"), ("AFTER", "fail();\n} catch (int) { show($TARGET); }")]),
];

const IS_STATIC: &[Hazard] = &[Hazard("static", &[("STORAGE", "static")])];

/// `$DECLARE` makes `source`, and `$TAKE` copies from it into `out`.
const ONCE: &str = "$TOP
    static void once() {
    std::vector<$V> out;
    $STORAGE $DECLARE
    $AIM
    $BEFORE
    $TAKE
    $AFTER
    show(out);
    }
    static void run() { once(); once(); }";

const LOCAL: (&str, &str) = ("STORAGE", "");
const ROW: (&str, &str) = ("DECLARE", "std::vector<$V> source{$MAKE(1), $MAKE(2)};");
const TAKE: (&str, &str) = ("TAKE", "out.push_back(«$TARGET|std::move($TARGET)»);");

pub const PARTS: Kind = Kind(
    "unnamed part",
    &[
        Form {
            name: "element",
            code: ONCE,
            fills: &[LOCAL, ROW, TAKE, ("TARGET", "source[1]")],
            hazards: &[IS_READ, IS_STATIC],
        },
        Form {
            name: "entry that was found",
            code: ONCE,
            fills: &[
                LOCAL,
                ("DECLARE", "std::map<int, $V> source{{1, $MAKE(1)}};"),
                TAKE,
                ("TARGET", "source.find(1)->second"),
            ],
            hazards: &[IS_READ, IS_STATIC],
        },
        Form {
            name: "accessor",
            code: ONCE,
            fills: &[
                LOCAL,
                (
                    "TOP",
                    "static $V common = $MAKE(2);\nstruct Owner { $V own = $MAKE(1); $V& get() { return $GIVEN; } };",
                ),
                ("GIVEN", "own"),
                ("DECLARE", "Owner source;"),
                TAKE,
                ("TARGET", "source.get()"),
            ],
            hazards: &[IS_READ, &[Hazard("gives a global", &[("GIVEN", "always() ? common : own")])]],
        },
        Form {
            name: "fresh pointer",
            code: ONCE,
            fills: &[
                LOCAL,
                (
                    "TOP",
                    "static std::shared_ptr<$V> load() { $CACHED auto made = std::make_shared<$V>($MAKE(1)); return made; }",
                ),
                ("CACHED", ""),
                ("DECLARE", "auto source = load();"),
                TAKE,
                ("TARGET", "*source"),
            ],
            hazards: &[IS_READ, &[Hazard("cached", &[("CACHED", "static")])]],
        },
    ],
);

pub const WALKS: Kind = Kind(
    "elements by an iterator or an index",
    &[
        Form {
            name: "iterator",
            code: ONCE,
            fills: &[
                LOCAL,
                ("DECLARE", "$C source = $LOAD;"),
                ("TARGET", "source.front()"),
                (
                    "TAKE",
                    "for (auto it = source.begin(); it != source.end(); ++it) {\nout.push_back(«*it|std::move(*it)»);\n$INSIDE\n}",
                ),
            ],
            hazards: &[
                IS_READ,
                IS_STATIC,
                &[
                    Hazard("read in the loop", &[("INSIDE", "$TOUCH")]),
                    Hazard("element read again", &[("INSIDE", "show(*it);")]),
                    Hazard("previous element read", &[("INSIDE", "if (it != source.begin()) show(*std::prev(it));")]),
                ],
            ],
        },
        Form {
            name: "index",
            code: ONCE,
            fills: &[
                LOCAL,
                ROW,
                ("TARGET", "source[0]"),
                (
                    "TAKE",
                    "for (int i = 0; i < int(source.size()); ++i) {\nout.push_back(«source[i]|std::move(source[i])»);\n$INSIDE\n}",
                ),
            ],
            hazards: &[
                IS_READ,
                IS_STATIC,
                &[
                    Hazard("read in the loop", &[("INSIDE", "$TOUCH")]),
                    Hazard("step back", &[("INSIDE", "if (out.size() == 1) --i;")]),
                    Hazard("previous element read", &[("INSIDE", "if (i > 0) show(source[i - 1]);")]),
                ],
            ],
        },
    ],
);

pub const LOANS: Kind = Kind(
    "argument of a task",
    &[Form {
        name: "deferred",
        code: "static void $CASE(const $V& value) { show(value); }
            static void run() {
            $V source = $MAKE(1);
            $AIM
            auto task = std::async(std::launch::deferred, $CASE, «source|std::cref(source)»);
            $INSIDE
            task.get();
            show(source);
            }",
        fills: &[("ACT", "change")],
        hazards: &[&[Hazard("changed before the wait", &[("INSIDE", "$TOUCH")])]],
    }],
);
