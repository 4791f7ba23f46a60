//! Which overloads of a name the built-in entries hold for: those that a probe has run.

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// What a declaration may do with one parameter, whatever its exact type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Parameter {
    /// `n`: a number or an enumerator, by value.
    Number,
    /// `in`: any other value, a `const&` or a `&&`.
    Input,
    /// `&`: a reference that isn't const.
    Reference,
    /// `const*`: a pointer to const.
    ConstPointer,
    /// `*`: any other pointer to an object.
    Pointer,
    /// `fn`: a function.
    Function,
    /// `T`: any type, which a function template deduces.
    Deduced,
    /// `...`: any number of arguments.
    Rest,
}

impl Parameter {
    const SPELLINGS: [(Parameter, &str); 8] = [
        (Parameter::Number, "n"),
        (Parameter::Input, "in"),
        (Parameter::Reference, "&"),
        (Parameter::ConstPointer, "const*"),
        (Parameter::Pointer, "*"),
        (Parameter::Function, "fn"),
        (Parameter::Deduced, "T"),
        (Parameter::Rest, "..."),
    ];
}

/// The parameters of one declaration.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Overload(pub Vec<Parameter>);

/// For each name, the rest of its line.
static PROBED: LazyLock<FxHashMap<&str, &str>> =
    LazyLock::new(|| include_str!("probed.txt").lines().filter_map(|line| line.split_once('\t')).collect());

impl Overload {
    pub fn probed(name: &str) -> impl Iterator<Item = Overload> {
        let parameter = |word: &str| Parameter::SPELLINGS.iter().find(|(_, own)| *own == word).map(|&(it, _)| it);
        let lists = PROBED.get(name).into_iter().flat_map(|line| line.split('\t'));
        lists.filter_map(move |list| {
            list.trim_matches(['(', ')']).split_whitespace().map(parameter).collect::<Option<_>>().map(Overload)
        })
    }

    /// Whether a probe of `self` also speaks for `other`, which can then do no more with any argument.
    pub fn covers(&self, other: &Overload) -> bool {
        use Parameter::{ConstPointer, Input, Number, Pointer, Reference};
        (0..self.0.len().max(other.0.len())).all(|index| match (self.0.get(index), other.0.get(index)) {
            // Nothing can be written through a number, or point to it.
            (_, Some(Number)) | (Some(Number), None) => true,
            (Some(Reference), Some(Input)) | (Some(Pointer), Some(ConstPointer)) => true,
            (own, other) => own == other,
        })
    }
}

impl fmt::Display for Overload {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelling = |parameter| Parameter::SPELLINGS.iter().find(|(own, _)| own == parameter).map(|&(_, it)| it);
        write!(formatter, "({})", Vec::from_iter(self.0.iter().filter_map(spelling)).join(" "))
    }
}
