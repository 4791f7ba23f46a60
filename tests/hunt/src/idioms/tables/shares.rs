//! Moves of shared ownership. Each sink lets go of its copy at once, so a move ends the object earlier.

use super::form::{Form, Hazard, Kind};

const LOUD: &str = "struct Loud { ~Loud() { show(9); } };";

const RELEASE_SHOWS: &[Hazard] = &[
    Hazard("destructor", &[("MEMBER", "~Payload() { show(9); }")]),
    // A call of the program's own counts as a possible release, and one of the library's doesn't.
    Hazard(
        "destructor before a library's call",
        &[("MEMBER", "~Payload() { show(9); }"), ("AFTER", "std::puts(\"\");")],
    ),
    Hazard(
        "destructor in another unit",
        &[("MEMBER", "~Payload();"), ("TOP", "@other\nPayload::~Payload() { show(9); }\n@cases")],
    ),
    Hazard(
        "destructor that counts",
        &[("PARTS", "inline int ended;"), ("MEMBER", "~Payload() { ++ended; }"), ("AFTER", "show(ended);")],
    ),
    Hazard("member's destructor", &[("PARTS", LOUD), ("MEMBER", "Loud loud;")]),
    Hazard("owned object's destructor", &[("PARTS", LOUD), ("MEMBER", "std::unique_ptr<Loud> loud{new Loud};")]),
    Hazard("erased member's destructor", &[("PARTS", LOUD), ("MEMBER", "std::shared_ptr<void> loud{new Loud};")]),
    Hazard(
        "derived destructor",
        &[("TOP", "struct Sub : Payload { ~Sub() { show(9); } };"), ("MADE", "std::make_shared<Sub>()")],
    ),
    Hazard(
        "derived destructor in another unit",
        &[
            (
                "TOP",
                "@header
                std::shared_ptr<Payload> create();
                @other
                struct Sub : Payload { ~Sub() { show(9); } };
                std::shared_ptr<Payload> create() { return std::make_unique<Sub>(); }
                @cases",
            ),
            ("MADE", "create()"),
        ],
    ),
    Hazard("deleter", &[("MADE", "std::shared_ptr<Payload>(new Payload, [](Payload* it) { show(9); delete it; })")]),
    Hazard(
        "part of a loud whole",
        &[
            (
                "TOP",
                "struct Whole { Payload part; ~Whole() { show(9); } };
                static std::shared_ptr<Payload> create() {
                auto whole = std::make_shared<Whole>();
                return std::shared_ptr<Payload>(whole, &whole->part);
                }",
            ),
            ("MADE", "create()"),
        ],
    ),
    Hazard(
        "registers itself",
        &[("PARTS", "inline $V* newest;"), ("MEMBER", "Payload() { newest = &value; }"), ("AFTER", "show(*newest);")],
    ),
];

const POINTER_SHOWS: &[Hazard] = &[
    Hazard("pointer into it", &[("TARGET", "source->value"), ("AFTER", "$TOUCH")]),
    Hazard("raw pointer", &[("BEFORE", "Payload* raw = source.get();"), ("AFTER", "show(raw->value);")]),
    Hazard(
        "raw pointer with no call",
        &[
            ("MEMBER", "int number = 1;"),
            ("TOP", "int last_read;"),
            ("BEFORE", "Payload* raw = source.get();"),
            ("AFTER", "last_read = raw->number;"),
        ],
    ),
    Hazard(
        "raw pointer from before the share",
        &[
            ("FIRST", "Payload* raw = new Payload;"),
            ("MADE", "std::shared_ptr<Payload>(raw)"),
            ("AFTER", "show(raw->value);"),
        ],
    ),
    Hazard(
        "raw pointer from another share",
        &[
            ("FIRST", "auto first = std::make_shared<Payload>();\nPayload* raw = first.get();"),
            ("MADE", "first"),
            ("BEFORE", "first.reset();"),
            ("AFTER", "show(raw->value);"),
        ],
    ),
    Hazard(
        "view",
        &[
            ("MEMBER", "std::string name = text(2);"),
            ("BEFORE", "std::string_view view = source->name;"),
            ("AFTER", "show(view[0]);"),
        ],
    ),
    Hazard("weak_ptr", &[("BEFORE", "std::weak_ptr<Payload> weak = source;"), ("AFTER", "show(weak.expired());")]),
    Hazard("weak_ptr to a base", &[("BEFORE", "std::weak_ptr<Base> weak = source;"), ("AFTER", "show(!weak.lock());")]),
    Hazard("weak_ptr to void", &[("BEFORE", "std::weak_ptr<void> weak = source;"), ("AFTER", "show(weak.expired());")]),
    Hazard("use_count", &[("INSIDE", "show(static_cast<int>($HELD.use_count()));")]),
];

const PAYLOAD: (&str, &str) = (
    "PAYLOAD",
    "@header\n$PARTS\nstruct Base { $V value = $MAKE(1); };\nstruct Payload : Base {\n$MEMBER\n};\n@cases\n$TOP",
);
const MADE: (&str, &str) = ("MADE", "std::make_shared<Payload>()");
const NO_PARTS: (&str, &str) = ("PARTS", "");
const NO_FIRST: (&str, &str) = ("FIRST", "");

const STORED: &str = "$PAYLOAD
    static void run() {
    $FIRST
    std::shared_ptr<Payload> source = $MADE;
    $AIM
    $BEFORE
    std::vector<std::shared_ptr<$AS>> held;
    held.push_back($MOVED);
    show(held[0]->value);
    $INSIDE
    held.clear();
    std::puts(\"\");
    $AFTER
    }";

const PASSED: &str = "$PAYLOAD
    static void consume(std::shared_ptr<$AS> held, const $V& also) {
    show(held->value);
    $INSIDE
    held.reset();
    show(also);
    }
    static void run() {
    $FIRST
    std::shared_ptr<Payload> source = $MADE;
    $AIM
    $BEFORE
    const $V spare = $MAKE(2);
    consume($MOVED, $ALSO);
    $AFTER
    }";

const ANOTHER_ARGUMENT: &[Hazard] =
    &[Hazard("pointer as another argument", &[("BEFORE", "const $V& part = source->value;"), ("ALSO", "part")])];

const fn stored(fills: super::Fills) -> Form {
    Form { name: "stored", code: STORED, fills, hazards: &[RELEASE_SHOWS, POINTER_SHOWS] }
}

const fn passed(fills: super::Fills) -> Form {
    Form { name: "passed", code: PASSED, fills, hazards: &[RELEASE_SHOWS, POINTER_SHOWS, ANOTHER_ARGUMENT] }
}

pub const POINTERS: Kind = Kind(
    "shared_ptr",
    &[
        stored(&[PAYLOAD, MADE, NO_PARTS, NO_FIRST, ("AS", "Payload"), ("HELD", "held[0]")]),
        passed(&[PAYLOAD, MADE, NO_PARTS, NO_FIRST, ("AS", "Payload"), ("HELD", "held"), ("ALSO", "spare")]),
    ],
);

pub const CONVERTED: Kind = Kind(
    "shared_ptr to a base",
    &[
        stored(&[PAYLOAD, MADE, NO_PARTS, NO_FIRST, ("AS", "Base"), ("HELD", "held[0]")]),
        passed(&[PAYLOAD, MADE, NO_PARTS, NO_FIRST, ("AS", "Base"), ("HELD", "held"), ("ALSO", "spare")]),
    ],
);

pub const FUNCTIONS: Kind = Kind(
    "std::function",
    &[Form {
        name: "stored",
        code: "$PAYLOAD
            struct Tag {};
            static void run() {
            $FIRST
            std::function<void(Tag)> source = $CLOSURE;
            $BEFORE
            std::vector<std::function<void(Tag)>> held;
            held.push_back($MOVED);
            held[0](Tag());
            held.clear();
            std::puts(\"\");
            $AFTER
            }",
        fills: &[PAYLOAD, MADE, NO_PARTS, NO_FIRST, ("CLOSURE", "[share = $MADE](Tag) { show(share->value); }")],
        hazards: &[
            RELEASE_SHOWS,
            &[
                Hazard("called later", &[("AFTER", "if (source) source(Tag());")]),
                Hazard("loud capture", &[("PARTS", LOUD), ("CLOSURE", "[loud = Loud()](Tag) {}")]),
                Hazard(
                    "loud capture behind another signature",
                    &[("PARTS", LOUD), ("CLOSURE", "std::function<int(Tag)>([loud = Loud()](Tag) { return 1; })")],
                ),
                Hazard(
                    "pointer into a capture",
                    &[
                        ("TOP", "static const $V* seen;"),
                        ("CLOSURE", "[value = $MAKE(1)](Tag) { if (!seen) seen = &value; }"),
                        ("BEFORE", "source(Tag());"),
                        ("AFTER", "show(*seen);"),
                    ],
                ),
                Hazard(
                    "weak_ptr to a capture",
                    &[
                        ("FIRST", "auto first = std::make_shared<Payload>();\nstd::weak_ptr<Payload> weak = first;"),
                        ("MADE", "std::move(first)"),
                        ("AFTER", "show(weak.expired());"),
                    ],
                ),
            ],
        ],
    }],
);
