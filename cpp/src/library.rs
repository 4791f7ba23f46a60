//! Which model, if any, describes a declaration.

use clang_sys::*;
use sysm_models::{FunctionModel, Models, TypeModel};

use crate::clang::{Cursor, Type};
use crate::context::Context;

/// The model of `class`.
pub(crate) fn type_model<'u>(models: &'u Models, class: Cursor<'u>) -> Option<&'u TypeModel> {
    models.type_named(&class.qualified_name())
}

impl<'u> Context<'u> {
    /// The model for a call of `function` with `arity` arguments. A method goes by the class of its object first.
    pub fn model(&self, function: Cursor<'u>, object: Option<Type<'u>>, arity: usize) -> Option<&'u FunctionModel> {
        let Some(class) = function.parent().filter(|parent| parent.is_class()) else {
            // The program may have a function of its own by a library's name.
            let is_own = function.definition().is_some_and(|body| !body.is_in_system_header());
            return if is_own { None } else { self.models.function_named(&self.qualified_name(function), arity) };
        };
        let name = match function.kind() {
            CXCursor_Constructor => "new".into(),
            CXCursor_ConversionFunction if function.ty().result().kind() != CXType_Bool => "operator T".into(),
            _ => function.name(),
        };
        let is_own = function
            .definition()
            .is_some_and(|body| !body.is_in_system_header() && self.types.shape(class.ty()).model.is_none());
        if is_own {
            return None;
        }
        let mut classes = object.and_then(|ty| ty.remove_cvref().declaration()).into_iter().chain([class]);
        classes.find_map(|class| self.models.function_named(&format!("{}::{name}", self.qualified_name(class)), arity))
    }
}
