//! The iterators into a container that becomes `const`.

use sysm_base::{Edit, Span};

use crate::tree::{Cursor, Text};

/// Makes each of the `variables` that is declared as a `T::iterator` a `T::const_iterator`.
pub(crate) fn iterator_edits(text: &Text, variables: &[Cursor<'_>]) -> Vec<Edit> {
    let edit = |variable: &Cursor<'_>| {
        let name = variable.location().filter(|at| !at.is_in_macro && !text.pragmas.keeps(at.offset))?;
        let [.., colons, ty] = text.within(Span::new(variable.start()?.offset.min(name.offset), name.offset)) else {
            return None;
        };
        let is_mutable = text.of(colons) == "::" && matches!(text.of(ty), "iterator" | "reverse_iterator");
        is_mutable.then(|| Edit::new(ty.span, format!("const_{}", text.of(ty))))
    };
    variables.iter().filter_map(edit).collect()
}
