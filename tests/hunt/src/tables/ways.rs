//! Ways to get a pointer to the source `$s`, to its leaf `$l`, or into that leaf. The pointer's type is `$T*`.

use Pointee::{Byte, Char, Element, Leaf, Whole};

use super::Hold;

#[derive(Clone, Copy, PartialEq)]
pub enum Pointee {
    Whole,
    Leaf,
    Element,
    /// An element seen as `char`, whatever its type.
    Char,
    Byte,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Nothing,
    Text,
    ConstText,
    Const,
    Mutable,
    /// The standard keeps pointers valid across a swap of vectors, but not of strings.
    MutableVector,
}

pub struct Way {
    pub name: &'static str,
    pub pointee: Pointee,
    pub needs: Needs,
    pub hold: Hold,
    /// Statements that declare `way`. Where there are any, `pointer` names only what they declare.
    pub setup: &'static str,
    pub pointer: &'static str,
}

const fn way(name: &'static str, pointee: Pointee, pointer: &'static str) -> Way {
    via(name, pointee, "", pointer)
}

const fn via(name: &'static str, pointee: Pointee, setup: &'static str, pointer: &'static str) -> Way {
    Way { name, pointee, needs: Needs::Nothing, hold: Hold::UntilLastUse, setup, pointer }
}

impl Way {
    const fn needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    const fn for_good(self) -> Self {
        Self { hold: Hold::ForGood, ..self }
    }
}

pub const WAYS: &[Way] = &[
    way("address", Whole, "&$s"),
    way("addressof", Whole, "std::addressof($s)"),
    way("address of the leaf", Leaf, "&$l"),
    way("as_const", Whole, "&std::as_const($s)").needs(Needs::Const),
    way("conditional", Leaf, "(always() ? &$l : nullptr)"),
    way("comma", Whole, "(always(), &$s)"),
    way("std::max", Leaf, "&std::max($l, $l)").needs(Needs::Const),
    way("launder", Whole, "std::launder(&$s)"),
    via("reference", Whole, "$T& way = $s;", "&way"),
    via("auto&&", Leaf, "auto&& way = $l;", "&way"),
    via("decltype(auto)", Leaf, "decltype(auto) way = ($l);", "&way"),
    via("std::ref", Whole, "auto way = std::ref($s);", "&way.get()"),
    via("std::cref", Leaf, "auto way = std::cref($l);", "&way.get()").needs(Needs::Const),
    via("std::tie", Whole, "auto way = std::tie($s);", "&std::get<0>(way)"),
    via("binding of forward_as_tuple", Leaf, "auto [way] = std::forward_as_tuple($l);", "&way"),
    via("[&] capture", Whole, "auto way = [&] { return &$s; };", "way()"),
    via("[&r = x] capture", Leaf, "auto way = [&r = $l] { return &r; };", "way()"),
    via("if with initialiser", Leaf, "$T* way = nullptr;\nif (auto& r = $l; always()) way = &r;", "way"),
    // libclang shows nothing of this initialiser.
    via("switch with initialiser", Leaf, "$T* way = nullptr;\nswitch (way = &$l; 0) { default: break; }", "way")
        .for_good(),
    way("data", Element, "$l.data()"),
    way("std::data", Element, "std::data($l)"),
    way("ranges::data", Element, "std::ranges::data($l)"),
    way("subscript", Element, "&$l[3]"),
    way("at", Element, "&$l.at(3)"),
    way("front", Element, "&$l.front()"),
    way("back", Element, "&$l.back()"),
    way("arithmetic", Element, "($l.data() + 2)"),
    way("to_address", Element, "std::to_address($l.begin())"),
    way("c_str", Element, "$l.c_str()").needs(Needs::ConstText),
    way("const_cast", Element, "const_cast<$T*>(std::as_const($l).data())").needs(Needs::Mutable),
    way("strchr", Element, "std::strchr($l.data(), 'a')").needs(Needs::Text),
    way("strstr", Element, "std::strstr($l.data(), \"aa\")").needs(Needs::Text),
    way("from_chars", Element, "[](const char* at) { int n; return std::from_chars(at, at + 1, n).ptr; }($l.data())")
        .needs(Needs::ConstText),
    way("memchr", Char, "static_cast<$T*>(std::memchr($l.data(), 'a', 8))"),
    way("reinterpret_cast", Char, "reinterpret_cast<$T*>($l.data())"),
    way("C cast", Char, "(($T*)$l.data())"),
    way("cast through void*", Char, "static_cast<$T*>(static_cast<$K void*>(&$l[1]))"),
    way("reference cast", Char, "&reinterpret_cast<$T&>($l[0])"),
    via("strtol's end", Element, "char* way = nullptr;\nstd::strtol($l.data(), &way, 10);", "way").needs(Needs::Text),
    via("iterator", Element, "auto way = $l.begin();", "&*way"),
    via("const iterator", Element, "auto way = std::cbegin($l);", "&*way").needs(Needs::Const),
    via("reverse iterator", Element, "auto way = $l.rbegin();", "&*way"),
    via("end iterator", Element, "auto way = $l.end();", "&*std::prev(way)"),
    via("std::find", Element, "auto way = std::find($l.begin(), $l.end(), 'a');", "&*way"),
    via("ranges::max_element", Element, "auto way = std::ranges::max_element($l);", "&*way"),
    via("minmax_element", Element, "auto way = std::minmax_element($l.begin(), $l.end());", "&*way.first"),
    via("insert's result", Element, "auto way = $l.insert($l.begin(), 'b');", "&*way").needs(Needs::Mutable),
    via("range-for", Element, "$T* way = nullptr;\nfor (auto& element : $l) way = &element;", "way"),
    via(
        "for_each",
        Element,
        "$T* way = nullptr;\nstd::for_each($l.begin(), $l.end(), [&way]($T& element) { way = &element; });",
        "way",
    ),
    via(
        "transform into an array",
        Element,
        "$T* way[48] = {};\nstd::ranges::transform($l, way, []($T& element) { return &element; });",
        "way[0]",
    ),
    via("std::apply", Element, "$T* way = std::apply([](auto& leaf) { return leaf.data(); }, std::tie($l));", "way"),
    via("string_view", Element, "std::string_view way = $l;", "way.data()").needs(Needs::ConstText),
    via("substr of a view", Element, "auto way = std::string_view($l).substr(2);", "&way[0]").needs(Needs::ConstText),
    via("view made by emplace", Element, "std::vector<std::string_view> way;\nway.emplace_back($l);", "way[0].data()")
        .needs(Needs::ConstText),
    via(
        "view made by copy",
        Element,
        "std::array<std::string_view, 1> way;\nstd::copy_n(&$l, 1, way.begin());",
        "way[0].data()",
    )
    .needs(Needs::ConstText),
    via("span", Element, "std::span<$T> way = $l;", "way.data()"),
    via("as_bytes", Byte, "auto way = std::as_bytes(std::span($l));", "way.data()").needs(Needs::Const),
    via("as_writable_bytes", Byte, "auto way = std::as_writable_bytes(std::span($l));", "&way[0]")
        .needs(Needs::Mutable),
    via("views::all", Element, "auto way = std::views::all($l);", "&way.front()"),
    via("views::drop", Element, "auto way = $l | std::views::drop(1);", "&*way.begin()"),
    via("member swap", Element, "$L donor(40, 'd');\n$T* way = donor.data();\n$l.swap(donor);", "way")
        .needs(Needs::MutableVector),
    via("std::swap", Element, "$L donor(40, 'd');\n$T* way = donor.data();\nstd::swap(donor, $l);", "way")
        .needs(Needs::MutableVector),
    via("ranges::swap", Element, "$L donor(40, 'd');\n$T* way = donor.data();\nstd::ranges::swap(donor, $l);", "way")
        .needs(Needs::MutableVector),
    via("moved in", Element, "$L donor(40, 'd');\n$T* way = donor.data();\n$l = std::move(donor);", "way")
        .needs(Needs::MutableVector),
];
