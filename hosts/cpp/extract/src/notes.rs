//! What a unit says of one file besides its functions' bodies.

use serde::{Deserialize, Serialize};
use sysm_base::{Diagnostic, Edit, Reason, Span};
use sysm_facts::{Site, Symbol};

use crate::tree::Outlined;

/// What follows the outline is only there if signatures are asked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Notes {
    pub advice: Vec<Diagnostic>,
    pub leads: Vec<Lead>,
    pub copies: Vec<ListedCopy>,
    /// Only a unit's main file has one.
    pub outline: Vec<Outlined>,
    pub declarations: Vec<Declaration>,
    pub members: Vec<MemberChange>,
    /// Only a unit's main file has these.
    pub pins: Vec<Pin>,
}

/// Something that depends on the exact type of a function.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pin {
    pub function: Symbol,
    /// The one slot that it depends on, unless it depends on all.
    pub slot: Option<usize>,
    /// What it is, as a clause about the function.
    pub what: String,
    /// The name of its file, and its line.
    pub place: Option<(String, usize)>,
}

/// Advice that holds if the program has all the traits that it `needs`, `unless` it has one of the others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lead {
    pub advice: Diagnostic,
    pub needs: Vec<Symbol>,
    pub unless: Vec<Symbol>,
}

/// How dear a copy is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Weight {
    Free,
    /// It updates a reference count.
    Counted,
    /// It allocates a few times at most.
    Flat,
    /// It allocates for each element.
    Deep,
    /// Its type owns its like.
    Tree,
}

/// A copy that costs something, whether or not it has a site.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedCopy {
    /// Its source, or the variable of a loop or a handler.
    pub span: Span,
    /// The expression that makes it.
    pub expression: Span,
    pub type_name: String,
    pub weight: Weight,
    pub in_loop: bool,
    /// No edit to its source would remove it.
    pub is_incidental: bool,
    /// Why it stays if it has no site, and what lies behind that.
    pub reason: Reason,
    pub cause: String,
    /// Whose its source is.
    pub owner: String,
    /// These two are as for [`sysm_base::Explained`].
    pub note: String,
    pub help: String,
}

/// One declaration of a function that has something which might change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declaration {
    pub function: Symbol,
    /// The template that it is an instantiation of, whose declarations have the parts.
    pub pattern: Option<Symbol>,
    /// The symbols that have to change with it: what it overrides, what virtual calls of it name, and their templates.
    pub family: Vec<Symbol>,
    /// What it has in common with the functions of any unit that differ from it only in how they take their arguments.
    pub overload: Option<Symbol>,
    /// The traits by which text that wasn't read may call, declare or override it.
    pub unread_mentions: Vec<Symbol>,
    /// Those by which it may do more than make calls to which a value and a `const&` are the same. `None` if any may.
    pub unread_pins: Option<Vec<Symbol>>,
    /// The trait by which such text may call it with no name.
    pub nameless_calls: Option<Symbol>,
    /// It is pure virtual, or a template.
    pub needs_no_body: bool,
    pub parts: Vec<Part>,
}

impl Declaration {
    /// No other code can name a lambda.
    pub(crate) fn of_lambda(function: Symbol, parts: Vec<Part>) -> Self {
        let (pattern, family, overload, unread_mentions, unread_pins, nameless_calls, needs_no_body) =
            Default::default();
        Declaration {
            function,
            pattern,
            family,
            overload,
            unread_mentions,
            unread_pins,
            nameless_calls,
            needs_no_body,
            parts,
        }
    }
}

/// A parameter or a result that might be passed another way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// Its slot, which is 0 for the result.
    pub slot: usize,
    /// Its name, or the function's.
    pub span: Span,
    pub type_name: String,
    /// It is a value that might be a `const&`, and not the other way round.
    pub is_value: bool,
    /// It is a pack, and so stands for all later slots too.
    pub is_pack: bool,
    /// `None` if the text isn't plain enough, or a comment pins it.
    pub edits: Option<Vec<Edit>>,
    /// Those that would make a value a reference with no `const`.
    pub mutable_edits: Option<Vec<Edit>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MemberEdit {
    /// The field is never read, so it goes with all its writes.
    Remove,
    /// The field loses its `const`, so that moves of its class move it.
    DropConst,
    /// The move constructor becomes `noexcept`, so that a growing vector uses it.
    NoThrow,
}

/// An edit to a member, which one unit has nothing against.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemberChange {
    pub edit: MemberEdit,
    pub member: Symbol,
    pub class: Symbol,
    /// Its name, with what its type and the other units have against the edit.
    pub site: Site,
    /// The trait of a unit in which the edit saves a copy, unless this is one.
    pub gain: Option<Symbol>,
    pub declaration: Edit,
    /// The functions that name it, or that this unit can't rule out.
    pub users: Vec<Symbol>,
}

/// The trait that `function` only serves the analysis, so that its calls are none of the program's.
pub fn never_runs(function: Symbol) -> Symbol {
    Symbol::named(("never runs", function))
}
