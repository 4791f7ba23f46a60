//! Moves from what a function owns: elements, refilled strings, constants, and variables in templates.

use super::form::{Form, Hazard, Kind};

const CONTAINER_IS_READ: &[Hazard] = &[
    Hazard("container read later", &[("O", "$C"), ("AFTER", "$TOUCH")]),
    Hazard("element read later", &[("TARGET", "source.front()"), ("AFTER", "$TOUCH")]),
    Hazard("iterator read later", &[("BEFORE", "auto first = source.begin();"), ("AFTER", "show(*first);")]),
    Hazard("outer loop", &[("BEFORE", "for (int round = 0; round < 2; ++round) {"), ("AFTER", "}")]),
    Hazard("read by a handler", &[("BEFORE", "try {"), ("AFTER", "fail();\n} catch (int) { show(source); }")]),
    Hazard(
        "read by a guard",
        &[("TOP", "struct Guard { $C& all; ~Guard() { show(all); } };"), ("BEFORE", "Guard guard{source};")],
    ),
    Hazard("static container", &[("DECLARED", "static $C")]),
    Hazard("reference to a global", &[("TOP", "static $C all = $LOAD;"), ("DECLARED", "$C&"), ("FIRST", "all")]),
];

const ELEMENT_IS_READ: &[Hazard] = &[
    Hazard("element read again", &[("INSIDE", "show(item);")]),
    Hazard("inner loop", &[("TIMES", "for (int time = 0; time < 2; ++time)")]),
    Hazard(
        "element read in the next round",
        &[("BEFORE", "const $V* last = nullptr;"), ("INSIDE", "if (last) show(*last);\nlast = &item;")],
    ),
];

pub const ELEMENTS: Kind = Kind(
    "elements in a range-for",
    &[
        Form {
            name: "dying container",
            code: "$TOP
                static void once() {
                $C out;
                $DECLARED source = $FIRST;
                $AIM
                $BEFORE
                for («$EACH|auto&» item : source) {
                $TIMES
                out.push_back(«item|std::move(item)»);
                $INSIDE
                }
                $AFTER
                show(out);
                }
                static void run() { once(); once(); }",
            fills: &[("DECLARED", "$C"), ("FIRST", "$LOAD"), ("TIMES", "")],
            hazards: &[
                CONTAINER_IS_READ,
                ELEMENT_IS_READ,
                &[
                    Hazard("container read in the loop", &[("O", "$C"), ("INSIDE", "$TOUCH")]),
                    Hazard("element read in the loop", &[("TARGET", "source.front()"), ("INSIDE", "$TOUCH")]),
                ],
            ],
        },
        Form {
            name: "temporary container",
            code: "static $C all = $LOAD;
                $LOADER
                static void run() {
                $C out;
                $BEFORE
                for («$EACH|auto&» item : load()) {
                $TIMES
                out.push_back(«item|std::move(item)»);
                $INSIDE
                }
                show(out);
                show(all);
                }",
            fills: &[("LOADER", "static $C load() { return $LOAD; }"), ("TIMES", "")],
            hazards: &[
                ELEMENT_IS_READ,
                &[
                    Hazard("a reference", &[("LOADER", "static $C& load() { return all; }")]),
                    Hazard("an rvalue reference", &[("LOADER", "static $C&& load() { return std::move(all); }")]),
                    Hazard(
                        "a view",
                        &[(
                            "LOADER",
                            "struct View {
                            $C* of;
                            auto begin() { return of->begin(); }
                            auto end() { return of->end(); }
                            };
                            static View load() { return View{&all}; }",
                        )],
                    ),
                    Hazard(
                        "its destructor reads",
                        &[(
                            "LOADER",
                            "struct Loud : $C { Loud() { push_back($MAKE(1)); } ~Loud() { show(front()); } };
                            static Loud load() { return Loud(); }",
                        )],
                    ),
                ],
            ],
        },
        Form {
            name: "structured binding",
            code: "static void run() {
                $C out;
                std::map<int, $V> source{{1, $MAKE(1)}, {2, $MAKE(2)}};
                $AIM
                $BEFORE
                for («$BINDING|auto&» [key, item] : source) {
                $TIMES
                out.push_back(«item|std::move(item)»);
                $INSIDE
                show(key);
                }
                $AFTER
                show(out);
                }",
            fills: &[("TIMES", ""), ("TARGET", "source.at(1)")],
            hazards: &[
                ELEMENT_IS_READ,
                &[Hazard("read later", &[("AFTER", "$TOUCH")]), Hazard("read in the loop", &[("INSIDE", "$TOUCH")])],
            ],
        },
    ],
);

pub const RANGES: Kind = Kind(
    "range insert",
    &[Form {
        name: "dying container",
        code: "$TOP
            static void once() {
            $C out;
            $DECLARED source = $FIRST;
            $AIM
            $BEFORE
            out.insert(out.end(), «source.begin()|std::make_move_iterator(source.begin())», \
            «source.end()|std::make_move_iterator(source.end())»);
            $AFTER
            show(out);
            }
            static void run() { once(); once(); }",
        fills: &[("DECLARED", "$C"), ("FIRST", "$LOAD")],
        hazards: &[CONTAINER_IS_READ],
    }],
);

/// A stream that is already at its end leaves the string as it was.
pub const REFILLED: Kind = Kind(
    "refilled string",
    &[Form {
        name: "reading loop",
        code: "static void run() {
            $C out;
            std::istringstream in(text(1) + '\\n' + text(2));
            std::string source;
            $AIM
            $BEFORE
            $LOOP {
            out.push_back($MOVED);
            $INSIDE
            }
            $AFTER
            show(out);
            }",
        fills: &[("V", "std::string"), ("MAKE", "text"), ("LOOP", "while ($REFILL)")],
        hazards: &[&[
            Hazard("read after the failed refill", &[("AFTER", "$TOUCH")]),
            Hazard("read before the refill", &[("INSIDE", "$TOUCH")]),
            Hazard("unchecked refill", &[("LOOP", "for (int round = 0; $REFILL, round < 3; ++round)")]),
            Hazard("skipped refill", &[("LOOP", "for (int round = 0; round == 1 || $REFILL; ++round)")]),
            Hazard("another stream tested", &[("LOOP", "for (int round = 0; ($REFILL) || round < 3; ++round)")]),
            Hazard("read by the step", &[("LOOP", "for (; $REFILL; show(source))")]),
            Hazard(
                "refill throws",
                &[("BEFORE", "in.exceptions(std::ios::failbit);\ntry {"), ("AFTER", "} catch (...) { show(source); }")],
            ),
        ]],
    }],
);

const OVERLOADS: (&str, &str) =
    ("TOP", "static void which(const $V&) { show(1); }\nstatic void which($V&) { show(2); }");

const CONST_MATTERS: &[Hazard] = &[
    Hazard("overloads", &[OVERLOADS, ("BEFORE", "which(source);")]),
    Hazard("overloads through auto&", &[OVERLOADS, ("BEFORE", "auto& same = source;\nwhich(same);")]),
    Hazard("overloads through a pointer", &[OVERLOADS, ("BEFORE", "which(*&source);")]),
    Hazard("overloads in a generic lambda", &[OVERLOADS, ("BEFORE", "[](auto& any) { which(any); }(source);")]),
    Hazard("overloads in a capture", &[OVERLOADS, ("BEFORE", "[&] { which(source); }();")]),
    Hazard("overloads in a mutable copy", &[OVERLOADS, ("BEFORE", "[source]() mutable { which(source); }();")]),
    Hazard("overloads through std::ref", &[OVERLOADS, ("BEFORE", "which(std::ref(source).get());")]),
    Hazard(
        "a template that wins",
        &[
            ("TOP", "static void which(const $V&) { show(1); }\ntemplate <class T> void which(T&&) { show(2); }"),
            ("BEFORE", "which(source);"),
        ],
    ),
    Hazard("decltype", &[("BEFORE", "show(std::is_const_v<decltype(source)>);")]),
    Hazard("existing std::move", &[("BEFORE", "$C early;\nearly.push_back(std::move(source));")]),
];

const READ_LATER: &[Hazard] = &[Hazard("read later", &[("O", "const $V"), ("AFTER", "$TOUCH")])];

pub const CONSTANTS: Kind = Kind(
    "const dropped",
    &[
        Form {
            name: "local",
            code: "$TOP
                static void run() {
                $C out;
                «const |»$V source = $MAKE(1);
                $AIM
                $BEFORE
                out.push_back($MOVED);
                $AFTER
                show(out);
                }",
            fills: &[],
            hazards: &[CONST_MATTERS, READ_LATER],
        },
        Form {
            name: "parameter",
            code: "$TOP
                static void add($C& out, «const |»$V source) {
                $AIM
                $BEFORE
                out.push_back($MOVED);
                $AFTER
                }
                static void run() {
                $C out;
                add(out, $MAKE(1));
                show(out);
                }",
            fills: &[],
            hazards: &[CONST_MATTERS, READ_LATER],
        },
        Form {
            name: "returned local",
            code: "$TOP
                static $V pick() {
                «const |»$V source = $MAKE(1);
                $BEFORE
                if (always()) return source;
                return $MAKE(2);
                }
                static void run() { show(pick()); }",
            fills: &[],
            hazards: &[
                CONST_MATTERS,
                &[Hazard(
                    "read by a guard",
                    &[
                        ("TOP", "struct Guard { const $V& of; ~Guard() { show(of); } };"),
                        ("BEFORE", "Guard guard{source};"),
                    ],
                )],
            ],
        },
    ],
);

pub const TEMPLATES: Kind = Kind(
    "variable in a header's template",
    &[Form {
        name: "function template",
        code: "@header
            struct Quiet { void watch(const $V&) {} void tell() {} };
            struct Nosy {
            const $V* seen = nullptr;
            void watch(const $V& it) { seen = &it; }
            void tell() { show(*seen); }
            };
            template <class T> void add($C& out, T extra) {
            $V source = $MAKE(sizeof extra);
            $AIM
            $BEFORE
            out.push_back($MOVED);
            $AFTER
            }
            void elsewhere($C& out);
            @other
            void elsewhere($C& out) { add(out, Nosy()); }
            @cases
            static void run() {
            $C out;
            add(out, Quiet());
            elsewhere(out);
            show(out);
            }",
        fills: &[],
        hazards: &[&[
            Hazard("read later", &[("AFTER", "$FAR")]),
            Hazard("read in one instance", &[("AFTER", "if constexpr (std::is_same_v<T, Nosy>) show(source);")]),
            Hazard("kept by one instance", &[("BEFORE", "extra.watch(source);"), ("AFTER", "extra.tell();")]),
            Hazard("repeated in one instance", &[("BEFORE", "for (unsigned at = 0; at < sizeof(T); ++at)")]),
        ]],
    }],
);
