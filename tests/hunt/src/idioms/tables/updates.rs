//! Values that are changed in place, and copies that an expression spells.

use super::form::{Form, Hazard, Kind, OF_NUMBERS, VECTOR};

pub const STRINGS: Kind = Kind(
    "string made from itself",
    &[
        Form {
            name: "element",
            code: "static int calls;
                static void grow(std::vector<std::string>& rows, int at, const std::string& more) {
                «rows[$INDEX] = rows[$INDEX] + more|rows[$INDEX] += more»;
                }
                static void run() {
                std::vector<std::string> rows{text(1), text(2)};
                grow(rows, calls, rows[0]);
                show(rows[0]);
                show(rows[1]);
                }",
            fills: &[("INDEX", "at")],
            hazards: &[&[Hazard("the index changes", &[("INDEX", "calls++")])]],
        },
        Form {
            name: "moved into the sum",
            code: "static void run() {
                std::string source = text(1);
                source = $MOVED + \",\" + $LAST;
                show(source);
                }",
            fills: &[("LAST", "text(2)")],
            hazards: &[&[Hazard("it is added too", &[("LAST", "source")])]],
        },
    ],
);

pub const WRITE_BACKS: Kind = Kind(
    "copy that is stored back",
    &[Form {
        name: "element of a map",
        code: "static void add(std::map<int, $V>& table, int key, const $V& also) {
            «auto|auto&» row = table[key];
            row.push_back(1);
            $INSIDE
            «table[key] = row;|»
            $AFTER
            }
            static void run() {
            std::map<int, $V> table{{0, $MAKE(1)}};
            try { add(table, 0, table[0]); } catch (...) {}
            show(table[0]);
            }",
        fills: &[VECTOR, OF_NUMBERS],
        hazards: &[&[
            Hazard("the original is read", &[("INSIDE", "row.push_back(also.size());")]),
            Hazard("throw in between", &[("INSIDE", "row.push_back(row.at(9999));")]),
            Hazard("the key changes", &[("INSIDE", "++key;")]),
            Hazard("the copy changes afterwards", &[("AFTER", "row.clear();")]),
        ]],
    }],
);

const CHANGED: &[Hazard] = &[Hazard("source changes", &[("ACT", "change"), ("INSIDE", "$FAR")])];

pub const TEMPORARIES: Kind = Kind(
    "temporary copy",
    &[
        Form {
            name: "argument",
            code: "using Value = $V;
                static void print(const Value& value) {
                $INSIDE
                show(value);
                }
                static void run() {
                Value source = $MAKE(1);
                $AIM
                print(«Value(source)|source»);
                show(source);
                }",
            fills: &[],
            hazards: &[CHANGED],
        },
        Form {
            name: "changed and returned",
            code: "struct Sum {
                $V value;
                const Sum& operator+=(const Sum& other) { change(value); show(other.value); return $GIVEN; }
                };
                static Sum add(const Sum& left, const Sum& right) {
                «return Sum(left) += right;|Sum result(left); result += right; return result;»
                }
                static void run() { show(add({$MAKE(1)}, {$MAKE(5)}).value); }",
            fills: &[("GIVEN", "*this")],
            hazards: &[&[Hazard("the method gives its argument", &[("GIVEN", "other")])]],
        },
    ],
);
