//! A typed tree of one translation unit, which hides libclang's gaps.
//!
//! [`Tree`] answers questions about declarations, types and source text, and [`Body`] those about one function. Where
//! libclang is silent they read tokens. They know of no edit.
//!
//! | libclang 19 | The tree |
//! |---|---|
//! | Lists no members of an instantiation | Asks for local declarations only, which lists every instantiated function |
//! | Skips the statement in `switch (init; …)` and `for (init; x : r)` | Every token that spells a variable must be one that the walk visited, or all that the variable reaches is unknown |
//! | Shows part of a capture's initialiser, and no call of `begin` | Asks the hidden variable for its initialiser |
//! | Shows no copies in braced lists and captures | Works them out from field types and tokens |
//! | Shows no implicit destructors, or bodies of implicit members | Finds them from the type's parts, at each way out of a scope |
//! | Names no kind of cast, and no value category | Tells them from the two types, and reads an object only when its value is needed |
//! | Shows an explicit object parameter as a plain one | Looks for `this` in the text |
//! | Lists member initialisers as written | Sorts them into the order that they run |
//! | Omits missing parts of `for` and `if` | Tells the parts apart by tokens; in a macro, keeps the function's copies |

pub(crate) mod attributes;
mod body;
mod call;
mod category;
mod closure;
mod contents;
mod copying;
mod cursor;
mod declarations;
mod destructor;
mod effects;
mod fixed;
mod getters;
mod handles;
mod hidden;
mod implicit;
mod index;
mod instance;
pub(crate) mod library;
mod library_names;
mod memo;
mod node;
mod other_builds;
pub(crate) mod outline;
pub(crate) mod parse;
mod places;
mod range;
mod root;
pub(crate) mod skim;
mod special;
mod strings;
pub(crate) mod survey;
mod syntax;
pub(crate) mod text;
mod ty;
mod types;
pub(crate) mod unread;

pub(crate) use attributes::{has, is_final};
pub(crate) use body::Body;
pub(crate) use call::{CallForm, Receiver};
pub(crate) use category::{may_be_xvalue, new_object};
use closure::find_lambda;
pub(crate) use closure::{Capture, Closure, Mode};
pub(crate) use contents::HOISTED_FILES;
pub(crate) use cursor::usual_name;
pub(crate) use declarations::{
    field_initialiser, has_user_body, init_captures, is_closure, is_inherited, is_local, is_template, members,
    overriders_of, primary, refers, symbol_of, with_overridden,
};
pub(crate) use fixed::bounds_of;
pub(crate) use handles::{Cursor, File, FileIdentity, Location, Type};
use handles::{resolve, string};
pub(crate) use hidden::{HiddenCode, Walk};
pub(crate) use index::Index;
pub(crate) use library::Called;
use library::overload_of;
pub(crate) use library_names::{LibraryNames, names_call_operator};
pub(crate) use memo::Memo;
pub(crate) use node::{Node, object_named};
pub(crate) use outline::Outlined;
pub(crate) use parse::{ClangDiagnostic, Unit};
pub(crate) use places::{is_fixed_place, is_literal, is_this_object};
pub(crate) use root::Tree;
pub(crate) use skim::mentions;
pub(crate) use special::{Constructors, ImplicitCode, Special};
pub(crate) use syntax::CastTarget;
pub(crate) use text::builds::OtherBuilds;
pub(crate) use text::declared::{Declared, Entity};
pub(crate) use text::hidden::{HiddenUse, HiddenUses};
pub(crate) use text::lexer::{Token, TokenKind, directive_words, is_name, is_word_byte, tokenise};
pub(crate) use text::macros::Macros;
pub(crate) use text::{Branch, Text};
use ty::without_folders;
pub(crate) use types::Types;
use types::memberwise::{Initialisers, is_field_of, source_of};
use types::shape::has_empty_body;
pub(crate) use types::shape::{Family, Shape};
pub(crate) use unread::{Unread, nameless_calls};
