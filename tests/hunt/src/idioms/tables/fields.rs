//! Edits that rest on all the uses of a field.

use super::form::{Form, Hazard, Kind, OF_NUMBERS, VECTOR};

/// Only the hazards' own callbacks run, and the pointer hides which.
pub const SEALED: Kind = Kind(
    "private member across unknown code",
    &[Form {
        name: "local copy",
        code: "class Holder {
            $V $FIELD = $MAKE(1);
            public:
            void report(void (*hook)()) const {
            $PARAMETER copy = $FIELD;
            hook();
            show(copy);
            }
            void alter() { change($FIELD); }
            $MEMBER
            };
            static Holder holder;
            $TOP
            static void run() {
            $BEFORE
            holder.report([] { $INSIDE });
            }",
        fills: &[("FIELD", "held_$CASE")],
        hazards: &[&[
            Hazard("a callback calls a method that changes it", &[("INSIDE", "holder.alter();")]),
            Hazard("a callback assigns its object", &[("BEFORE", "holder.alter();"), ("INSIDE", "holder = Holder();")]),
            Hazard(
                "a callback moves from its object",
                &[VECTOR, OF_NUMBERS, ("INSIDE", "Holder taken = std::move(holder);")],
            ),
            Hazard(
                "a getter has exposed it",
                &[
                    ("MEMBER", "$V& get() { return $FIELD; }"),
                    ("TOP", "static $V& exposed = holder.get();"),
                    ("INSIDE", "change(exposed);"),
                ],
            ),
            Hazard(
                "an algorithm assigns its object",
                &[("BEFORE", "holder.alter();"), ("INSIDE", "std::fill(&holder, &holder + 1, Holder());")],
            ),
        ]],
    }],
);

pub const CONSTANT: Kind = Kind(
    "const field",
    &[Form {
        name: "element of a vector",
        code: "struct Item_$CASE {
            «const $V|$V» fixed_$CASE;
            };
            $TOP
            static void run() {
            std::vector<Item_$CASE> all;
            all.push_back(Item_$CASE{$MAKE(1)});
            $AFTER
            show(int(all[0].$FIELD.size()));
            }",
        fills: &[VECTOR, OF_NUMBERS, ("FIELD", "fixed_$CASE")],
        hazards: &[&[
            Hazard("an element is read after a move", &[("AFTER", "Item_$CASE taken = std::move(all[0]);")]),
            Hazard("the field is read after a move", &[("AFTER", "$V taken = std::move(all[0].$FIELD);")]),
            Hazard(
                "an algorithm moves the elements",
                &[(
                    "AFTER",
                    "std::vector<Item_$CASE> rest;\nstd::move(all.begin(), all.end(), std::back_inserter(rest));",
                )],
            ),
            Hazard(
                "an overload depends on it",
                &[
                    ("TOP", "static void which(const $V&) { show(1); }\nstatic void which($V&) { show(2); }"),
                    ("AFTER", "which(all[0].$FIELD);"),
                ],
            ),
            Hazard("a trait depends on it", &[("AFTER", "show(int(std::is_copy_assignable_v<Item_$CASE>));")]),
        ]],
    }],
);

pub const UNREAD: Kind = Kind(
    "field that nothing reads",
    &[Form {
        name: "list of copies",
        code: "class Log {
            std::vector<$V> $FIELD;
            public:
            void add(const $V& value) {
            «$FIELD.push_back($GIVEN);|»
            show(value);
            }
            $MEMBER
            };
            $TOP
            static void run() {
            Log log;
            log.add($MAKE(1));
            $AFTER
            }",
        fills: &[("FIELD", "entries_$CASE"), ("GIVEN", "value")],
        hazards: &[&[
            Hazard(
                "a method reads it",
                &[("MEMBER", "int size() const { return int($FIELD.size()); }"), ("AFTER", "show(log.size());")],
            ),
            Hazard(
                "a generic lambda reads it",
                &[
                    ("MEMBER", "int size() const { return [](auto& it) { return int(it.$FIELD.size()); }(*this); }"),
                    ("AFTER", "show(log.size());"),
                ],
            ),
            Hazard(
                "a structured binding reads it",
                &[
                    ("MEMBER", "int size() const { auto& [all] = *this; return int(all.size()); }"),
                    ("AFTER", "show(log.size());"),
                ],
            ),
            Hazard(
                "the argument has an effect",
                &[
                    ("MEMBER", "static const $V& noted(const $V& it) { show(7); return it; }"),
                    ("GIVEN", "noted(value)"),
                ],
            ),
        ]],
    }],
);
