//! The grammar.

mod data;
mod declarations;
mod expressions;
mod operators;
mod types;
mod values;

use chumsky::prelude::*;

use crate::reader::{Reader, Rule};
use crate::tree::Declaration;

pub(crate) fn declaration(r: Reader<'_>) -> Rule<'_, Declaration> {
    recursive(|declaration| {
        let declaration = declaration.boxed();
        let value = recursive(|value| values::value(r, &expressions::rules(r, value.boxed()), declaration.clone()));
        declarations::declaration(r, &expressions::rules(r, value.boxed()), declaration)
    })
    .boxed()
}
