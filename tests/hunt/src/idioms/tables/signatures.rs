//! Edits of declarations that other units see.

use super::form::{Form, Hazard, Kind, OF_NUMBERS, VECTOR};

pub const CHANGED: &[Hazard] = &[
    Hazard("argument changes", &[("ACT", "change"), ("INSIDE", "$FAR")]),
    Hazard("argument changes through a parameter", &[("INSIDE", "change(also);"), ("ALSO", "source")]),
];

/// The read is a use after a move, and sysm edits no file that has an error.
pub const EMPTIED: &[Hazard] = &[Hazard(
    "caller reads the emptied vector",
    &[VECTOR, OF_NUMBERS, ("GIVEN", "std::move(source)"), ("ALLOW", "// sysm: allow")],
)];

const PLAIN: super::Fills = &[("GIVEN", "source"), ("ALSO", "spare"), ("START", START)];
const START: &str = "$V source = $MAKE(1);\n$V spare = $MAKE(2);\n$AIM";

pub const PARAMETERS: Kind = Kind(
    "read-only parameter in a header",
    &[
        Form {
            name: "function",
            code: "@header
                void print($PARAMETER value, $V& also);
                @other
                void print($PARAMETER value, $V& also) {
                $INSIDE
                show(value);
                }
                @cases
                $TOP
                static void run() {
                $START
                print($GIVEN, $ALSO);
                $AFTER
                show(source); $ALLOW
                }",
            fills: PLAIN,
            hazards: &[
                CHANGED,
                EMPTIED,
                &[
                    Hazard(
                        "address taken",
                        &[
                            (
                                "TOP",
                                "static void which(void (*)($V, $V&)) { show(1); }
                                static void which(...) { show(2); }",
                            ),
                            ("AFTER", "which(&print);"),
                        ],
                    ),
                    Hazard(
                        "called through its address",
                        &[("INSIDE", "change(also);"), ("AFTER", "auto* call = &print;\ncall(source, source);")],
                    ),
                    Hazard(
                        "called by a template",
                        &[
                            ("INSIDE", "change(also);"),
                            ("TOP", "template <class T> void twice(T& it) { print(it, it); }"),
                            ("AFTER", "twice(source);"),
                        ],
                    ),
                    Hazard(
                        "argument dies",
                        &[
                            (
                                "TOP",
                                "@header\ninline std::unique_ptr<$V> owned;
                                inline void drop() { owned.reset(); }\n@cases",
                            ),
                            ("INSIDE", "drop();"),
                            ("AFTER", "owned = std::make_unique<$V>($MAKE(3));\nprint(*owned, spare);"),
                        ],
                    ),
                ],
            ],
        },
        Form {
            name: "virtual family",
            code: "@header
                struct Printer {
                virtual void print($PARAMETER value, $V& also);
                };
                struct Fancy : Printer {
                void print($OVERRIDING value, $V& also);
                };
                @other
                void Printer::print($PARAMETER value, $V&) { show(value); }
                void Fancy::print($OVERRIDING value, $V& also) {
                $INSIDE
                show(7);
                show(value);
                }
                @cases
                static void run() {
                $START
                Fancy fancy;
                Printer& printer = fancy;
                printer.print($GIVEN, $ALSO);
                show(source); $ALLOW
                }",
            fills: &[("GIVEN", "source"), ("ALSO", "spare"), ("START", START), ("OVERRIDING", "$PARAMETER")],
            hazards: &[
                CHANGED,
                EMPTIED,
                &[Hazard("an overrider changes its copy", &[("OVERRIDING", "$V"), ("INSIDE", "change(value);")])],
            ],
        },
        Form {
            name: "operator",
            code: "@header
                struct Count { int value; };
                void operator<<($PARAMETER value, Count count);
                @other
                void operator<<($PARAMETER value, Count count) {
                $INSIDE
                show(value);
                show(count.value);
                }
                @cases
                static void run() {
                $START
                $GIVEN << $COUNT;
                show(source); $ALLOW
                }",
            fills: &[("GIVEN", "source"), ("START", START), ("ACT", "change"), ("COUNT", "Count{1}")],
            hazards: &[EMPTIED, OPERAND_CHANGES],
        },
        Form {
            name: "constructor",
            code: "@header
                struct Count { int value; };
                struct Printer {
                Printer($PARAMETER value, Count count);
                };
                @other
                Printer::Printer($PARAMETER value, Count count) {
                $INSIDE
                show(value);
                show(count.value);
                }
                @cases
                static void run() {
                $START
                Printer printer{$GIVEN, $COUNT};
                show(source); $ALLOW
                }",
            fills: &[("GIVEN", "source"), ("START", START), ("ACT", "change"), ("COUNT", "Count{1}")],
            hazards: &[EMPTIED, OPERAND_CHANGES],
        },
    ],
);

/// The operands of a shift and of a braced list are evaluated in order.
const OPERAND_CHANGES: &[Hazard] = &[
    Hazard("argument changes", &[("INSIDE", "$FAR")]),
    Hazard("another operand changes it", &[("COUNT", "(change(source), Count{1})")]),
    Hazard("another operand reaches it", &[("COUNT", "[&] {\n$TOUCH\nreturn Count{1};\n}()")]),
];

pub const GETTERS: Kind = Kind(
    "getter",
    &[Form {
        name: "of a member",
        code: "@header
            struct Owner {
            $V value = $MAKE(1);
            «$V|const $V&» get() const { return value; }
            };
            @cases
            $TOP
            static void run() {
            Owner owner;
            $AIM
            $USE
            show(owner.get());
            }",
        fills: &[("ACT", "change"), ("TARGET", "owner.value"), ("USE", "")],
        hazards: &[&[
            Hazard("changes while bound", &[("USE", "const auto& held = owner.get();\n$TOUCH\nshow(held);")]),
            Hazard("changes while deduced", &[("USE", "decltype(auto) held = owner.get();\n$TOUCH\nshow(held);")]),
            Hazard(
                "changes in a loop",
                &[VECTOR, OF_NUMBERS, ("USE", "for (int each : owner.get()) {\n$TOUCH\nshow(each);\n}")],
            ),
            Hazard(
                "changes in a callee",
                &[("TOP", "static void print(const $V& held) {\n$FAR\nshow(held);\n}"), ("USE", "print(owner.get());")],
            ),
            Hazard("temporary owner", &[("USE", "const auto& held = Owner().get();\nshow(held);")]),
            Hazard(
                "temporary owner in a loop",
                &[VECTOR, OF_NUMBERS, ("USE", "for (int each : Owner().get()) show(each);")],
            ),
            Hazard(
                "owner dies",
                &[(
                    "USE",
                    "auto made = std::make_unique<Owner>();\nauto&& held = made->get();\nmade.reset();\nshow(held);",
                )],
            ),
            Hazard(
                "passed on by decltype(auto)",
                &[
                    ("TOP", "static decltype(auto) fetch() { Owner local; return local.get(); }"),
                    ("USE", "show(fetch());"),
                ],
            ),
            Hazard(
                "overloads",
                &[
                    ("TOP", "static void which(const $V&) { show(1); }\nstatic void which($V&&) { show(2); }"),
                    ("USE", "which(owner.get());"),
                ],
            ),
        ]],
    }],
);

const MOVED_YET_READ: Hazard = Hazard("caller reads what it seemed to move", &[("GIVEN", "std::move(source)")]);
const STORING: super::Fills = &[("GIVEN", "$MAKE(3)"), ("TAKEN", "«const $V&|$V»"), ("ACT", "change")];

const SETTER: &str = "@header
    struct Owner {
    $C values;
    const $V* last = nullptr;
    void add($TAKEN value);
    };
    @other
    void Owner::add($TAKEN value) {
    $INSIDE
    values.push_back(«value|std::move(value)»);
    $AFTER
    }
    @cases
    static void run() {
    $V source = $MAKE(1);
    $AIM
    Owner owner;
    owner.add($GIVEN);
    show(owner.values);
    if (owner.last) show(*owner.last);
    show(source);
    }";

const READ_AGAIN: Hazard = Hazard("read again", &[("AFTER", "show(value);")]);

pub const STORED: Kind = Kind(
    "stored parameter",
    &[
        Form {
            name: "constructor",
            code: "@header
                struct Owner {
                $V kept;
                explicit Owner($TAKEN value) : kept(«value|std::move(value)») {
                $AFTER
                }
                };
                @cases
                static void run() {
                $V source = $MAKE(1);
                Owner owner($GIVEN);
                show(owner.kept);
                show(source);
                }",
            fills: STORING,
            hazards: &[&[MOVED_YET_READ, READ_AGAIN]],
        },
        Form {
            name: "method",
            code: SETTER,
            fills: STORING,
            hazards: &[&[
                MOVED_YET_READ,
                READ_AGAIN,
                Hazard("argument changes first", &[("GIVEN", "source"), ("INSIDE", "$FAR")]),
                Hazard("its address is kept", &[("GIVEN", "source"), ("INSIDE", "last = &value;")]),
            ]],
        },
        Form {
            name: "const rvalue reference",
            code: SETTER,
            fills: &[("GIVEN", "$MAKE(3)"), ("TAKEN", "«const $V&&|$V&&»")],
            hazards: &[&[MOVED_YET_READ, READ_AGAIN]],
        },
    ],
);
