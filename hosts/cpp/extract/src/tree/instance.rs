//! Which instantiation of a template a function is.
#![allow(unsafe_code)]

use clang_sys::*;

use crate::tree::{Cursor, Type, is_closure, usual_name};

impl Cursor<'_> {
    /// The name of the function, or of the instantiation that it lies in, with its template arguments and its class's.
    pub fn instance_name(self) -> String {
        let mut around = std::iter::once(self).chain(self.scopes());
        let function = around.find(|it| it.is_function() && it.template().is_some()).unwrap_or(self);
        let class = function.class().filter(|&class| !is_closure(class));
        let scope = class.map(|class| class.ty().name() + "::").unwrap_or_default();
        // SAFETY: these accept any function, and the index is in range.
        let argument = |index| unsafe {
            match clang_Cursor_getTemplateArgumentKind(function.raw, index) {
                CXTemplateArgumentKind_Type => {
                    Type::new(clang_Cursor_getTemplateArgumentType(function.raw, index)).name()
                }
                CXTemplateArgumentKind_Integral => {
                    clang_Cursor_getTemplateArgumentValue(function.raw, index).to_string()
                }
                _ => "…".into(),
            }
        };
        let count = unsafe { clang_Cursor_getNumTemplateArguments(function.raw) }.max(0) as u32;
        let arguments = Vec::from_iter((0..count).map(argument)).join(", ");
        let arguments = if count == 0 { arguments } else { format!("<{arguments}>") };
        usual_name(format!("{scope}{}{arguments}", function.name()))
    }
}
