//! Moves from what is popped or overwritten in the next statements.

use super::form::{Form, Hazard, Kind};

const SEEN_FIRST: &[Hazard] = &[
    Hazard("read in between", &[("INSIDE", "$FAR")]),
    Hazard("throw in between", &[("INSIDE", "fail();")]),
    Hazard("return in between", &[("INSIDE", "if (always()) return;")]),
    Hazard("only sometimes", &[("INSIDE", "if (!always())")]),
];

const NOT_POPPED: &[Hazard] = &[
    Hazard("peek in between", &[("INSIDE", "show(source.$PEEK());")]),
    Hazard(
        "push in between",
        &[
            ("STACK", "$C"),
            ("PUSH", "push_back"),
            ("PEEK", "back"),
            ("POP", "pop_back"),
            ("INSIDE", "source.push_back($MAKE(3));"),
        ],
    ),
    Hazard("other end", &[("STACK", "std::deque<$V>"), ("PUSH", "push_back"), ("PEEK", "front"), ("POP", "pop_back")]),
    Hazard(
        "other container",
        &[("TOP", "static $STACK other;"), ("BEFORE", "other.$PUSH($MAKE(3));"), ("POPPED", "other")],
    ),
];

const TAKE: (&str, &str) = (
    "TAKE",
    "$V taken = «source.$PEEK()|std::move(source.$PEEK())»;
    $INSIDE
    $POPPED.$POP();
    change(taken);
    show(taken);",
);
const FILL: (&str, &str) = ("FILL", "$WHOLE.$PUSH($MAKE(1));\n$WHOLE.$PUSH($MAKE(2));\n$AIM\n$BEFORE");
const DRAIN: (&str, &str) = ("DRAIN", "for (; !$WHOLE.empty(); $WHOLE.$POP()) show($WHOLE.$PEEK());");
const PEEKED: (&str, &str) = ("TARGET", "$WHOLE.$PEEK()");

pub const POPPED: Kind = Kind(
    "element before its pop",
    &[
        Form {
            name: "local",
            code: "$TOP\nstatic void run() {\n$STACK source;\n$FILL\ntry {\n$TAKE\n} catch (int) {}\n$DRAIN\n}",
            fills: &[TAKE, FILL, DRAIN, PEEKED, ("WHOLE", "source"), ("POPPED", "source")],
            hazards: &[
                NOT_POPPED,
                &[
                    Hazard("read in between", &[("INSIDE", "$TOUCH")]),
                    Hazard("throw in between", &[("INSIDE", "fail();")]),
                ],
            ],
        },
        Form {
            name: "member",
            code: "$TOP
                struct Owner {
                $STACK source;
                void take() {
                $TAKE
                }
                };
                static void run() {
                Owner owner;
                $FILL
                try { owner.take(); } catch (int) {}
                $DRAIN
                }",
            fills: &[TAKE, FILL, DRAIN, PEEKED, ("WHOLE", "owner.source"), ("POPPED", "source")],
            hazards: &[SEEN_FIRST, NOT_POPPED],
        },
        Form {
            name: "global",
            code: "$TOP
                static $STACK source;
                static void take() {
                $TAKE
                }
                static void run() {
                $FILL
                try { take(); } catch (int) {}
                $DRAIN
                }",
            fills: &[TAKE, FILL, DRAIN, PEEKED, ("WHOLE", "source"), ("POPPED", "source")],
            hazards: &[SEEN_FIRST, NOT_POPPED],
        },
    ],
);

const NOT_OVERWRITTEN: &[Hazard] = &[
    Hazard("read through a parameter", &[("INSIDE", "show(also);"), ("ALSO", "$TARGET")]),
    Hazard("assigned from itself", &[("RESET", " = also"), ("ALSO", "$TARGET")]),
    Hazard(
        "the new value reads it",
        &[("TOP", "static $V fresh() {\n$FAR\nreturn $MAKE(5);\n}"), ("RESET", " = fresh()")],
    ),
    Hazard(
        "the new value throws",
        &[("TOP", "static $V fresh() { fail(); return $MAKE(5); }"), ("RESET", " = fresh()")],
    ),
    Hazard("another is overwritten", &[("TOP", "static $V other;"), ("OVERWRITTEN", "other")]),
    Hazard(
        "read by a temporary's destructor",
        &[
            ("TOP", "struct Peek { const $V& of; ~Peek() { show(of); } };"),
            ("INSIDE", "Peek{also};"),
            ("ALSO", "$TARGET"),
        ],
    ),
];

const FLUSH: (&str, &str) = (
    "FLUSH",
    "$V taken = «$PLACE|std::move($PLACE)»;
    $INSIDE
    $OVERWRITTEN$RESET;
    change(taken);
    show(taken);",
);
const CALL: (&str, &str) =
    ("CALL", "$V spare = $MAKE(4);\n$AIM\ntry { $CALLED$ALSO); } catch (int) {}\nshow($TARGET);");
const SPARE: (&str, &str) = ("ALSO", "spare");
const SAME: (&str, &str) = ("OVERWRITTEN", "$PLACE");
const OWNED: (&str, &str) = ("TARGET", "owner.source");

pub const MEMBERS: Kind = Kind(
    "overwritten member",
    &[
        Form {
            name: "of *this",
            code: "$TOP
                struct Owner {
                $V source = $MAKE(1);
                void flush(const $V& also) {
                $FLUSH
                }
                };
                static void run() {
                Owner owner;
                $CALL
                }",
            fills: &[FLUSH, CALL, SPARE, SAME, OWNED, ("PLACE", "source"), ("CALLED", "owner.flush(")],
            hazards: &[SEEN_FIRST, NOT_OVERWRITTEN],
        },
        Form {
            name: "of a reference",
            code: "$TOP
                struct Owner { $V source = $MAKE(1); };
                static void flush(Owner& given, const $V& also) {
                $FLUSH
                }
                static void run() {
                Owner owner;
                $CALL
                }",
            fills: &[FLUSH, CALL, SPARE, SAME, OWNED, ("PLACE", "given.source"), ("CALLED", "flush(owner, ")],
            hazards: &[SEEN_FIRST, NOT_OVERWRITTEN],
        },
        Form {
            name: "of a global",
            code: "$TOP
                struct Owner { $V source = $MAKE(1); };
                static Owner owner;
                static void flush(const $V& also) {
                $FLUSH
                }
                static void run() {
                $CALL
                }",
            fills: &[FLUSH, CALL, SPARE, SAME, OWNED, ("PLACE", "owner.source"), ("CALLED", "flush(")],
            hazards: &[SEEN_FIRST, NOT_OVERWRITTEN],
        },
    ],
);
