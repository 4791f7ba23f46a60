//! What is copied, and where it lives.

#[derive(Clone, Copy, PartialEq)]
pub struct Leaf {
    pub type_name: &'static str,
    pub element: &'static str,
    value: &'static str,
}

// Forty elements don't fit a small-string buffer, so a move hands the memory over.
pub const TEXT: Leaf = Leaf { type_name: "std::string", element: "char", value: "std::string(40, 'a')" };
const BYTES: Leaf = Leaf {
    type_name: "std::vector<unsigned char>",
    element: "unsigned char",
    value: "std::vector<unsigned char>(40, 'a')",
};
const NUMBERS: Leaf = Leaf { type_name: "std::vector<int>", element: "int", value: "std::vector<int>(40, 'a')" };

pub struct Source {
    pub name: &'static str,
    pub leaf: Leaf,
    pub definition: &'static str,
    pub type_name: &'static str,
    /// A value of the type, given `$v` for its leaf.
    value: &'static str,
    /// The leaf of the source `$s`.
    pub path: &'static str,
    /// Whether a range-for over it meets the leaf, and nothing else.
    pub is_sequence: bool,
}

impl Source {
    pub fn value(&self) -> String {
        self.value.replace("$v", self.leaf.value)
    }

    const fn defining(self, definition: &'static str) -> Self {
        Self { definition, ..self }
    }
}

type Pattern = &'static str;

const fn source(name: Pattern, leaf: Leaf, type_name: Pattern, value: Pattern, path: Pattern) -> Source {
    Source { name, leaf, definition: "", type_name, value, path, is_sequence: false }
}

const fn sequence(name: Pattern, leaf: Leaf, type_name: Pattern, path: Pattern) -> Source {
    Source { is_sequence: true, ..source(name, leaf, type_name, "$S{$v}", path) }
}

pub const SOURCES: &[Source] = &[
    source("string", TEXT, "$L", "$v", "$s"),
    source("vector of bytes", BYTES, "$L", "$v", "$s"),
    source("vector of ints", NUMBERS, "$L", "$v", "$s"),
    sequence("vector of strings", TEXT, "std::vector<$L>", "$s[0]"),
    sequence("vector of vectors", NUMBERS, "std::vector<$L>", "$s.back()"),
    sequence("deque", TEXT, "std::deque<$L>", "$s.at(0)"),
    sequence("list", TEXT, "std::list<$L>", "$s.front()"),
    sequence("array", TEXT, "std::array<$L, 1>", "$s[0]"),
    source("map", TEXT, "std::map<int, $L>", "$S{{1, $v}}", "$s.at(1)"),
    source("unordered_map", BYTES, "std::unordered_map<int, $L>", "$S{{1, $v}}", "$s.begin()->second"),
    source("optional", TEXT, "std::optional<$L>", "$S($v)", "(*$s)"),
    source("variant", TEXT, "std::variant<int, $L>", "$S($v)", "std::get<1>($s)"),
    source("pair", TEXT, "std::pair<int, $L>", "$S(1, $v)", "$s.second"),
    source("tuple", NUMBERS, "std::tuple<$L, int>", "$S($v, 1)", "std::get<0>($s)"),
    source("struct", TEXT, "$N", "$S{1, $v}", "$s.text").defining("struct $N { int id; $L text; };"),
    source("nested struct", BYTES, "$N", "$S{{$v}, 1}", "$s.body.bytes")
        .defining("struct $N { struct Body { $L bytes; } body; int id; };"),
    source("derived struct", TEXT, "$N", "$S{{$v}, 1}", "$s.text")
        .defining("struct $N_base { $L text; };\nstruct $N : $N_base { int id; };"),
    source("class with getters", TEXT, "$N", "$S($v)", "$s.text()").defining(
        "class $N {
            $L text_;
        public:
            $N() = default;
            explicit $N($L&& text) : text_(std::move(text)) {}
            $L& text() { return text_; }
            const $L& text() const { return text_; }
        };",
    ),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Function,
    /// The function may move from it, but a caller could have given it other names.
    CallerGivesUp,
    Others,
}

/// `$v` is the source's first value.
pub struct Storage {
    pub name: &'static str,
    pub owner: Owner,
    pub definition: &'static str,
    pub parameter: &'static str,
    /// The caller's statements, with `$f` for the function.
    pub call: &'static str,
    pub declaration: &'static str,
    pub place: &'static str,
}

const LOCAL: Storage = Storage {
    name: "local",
    owner: Owner::Function,
    definition: "",
    parameter: "",
    call: "$f();",
    declaration: "$S source = $v;",
    place: "source",
};

pub const STORAGES: &[Storage] = &[
    LOCAL,
    Storage { name: "parameter", parameter: "$S source", call: "$f($v);", declaration: "", ..LOCAL },
    Storage {
        name: "&& parameter",
        owner: Owner::CallerGivesUp,
        parameter: "$S&& source",
        call: "$f($v);",
        declaration: "",
        ..LOCAL
    },
    Storage {
        name: "field",
        definition: "struct $N { int id; $S part; };",
        declaration: "$N whole{1, $v};",
        place: "whole.part",
        ..LOCAL
    },
    Storage {
        name: "structured binding",
        definition: "struct $N { int id; $S part; };",
        declaration: "auto [id, bound] = $N{1, $v};",
        place: "bound",
        ..LOCAL
    },
    Storage {
        name: "& parameter",
        owner: Owner::Others,
        parameter: "$S& shared",
        call: "$S kept = $v;\n$f(kept);",
        declaration: "",
        place: "shared",
        ..LOCAL
    },
    Storage {
        name: "global",
        owner: Owner::Others,
        definition: "static $S $N = $v;",
        declaration: "",
        place: "$N",
        ..LOCAL
    },
];
