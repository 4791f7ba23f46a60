//! Local `std::function`s that only ever hold one lambda. A call of one is a call of that lambda, and its type can change
//! with the lambda's.

use std::rc::Rc;

use clang_sys::*;
use rustc_hash::FxHashSet;

use crate::eligible::Eligibility;
use crate::eligible::eligibility::Holder;
use crate::tree::{CallForm, Cursor, Node, Type, is_closure};

impl<'u> Eligibility<'u> {
    /// The variable that holds the lambda whose call operator is `function`.
    pub fn holder_of(&self, function: Cursor<'u>) -> Option<Holder<'u>> {
        let closure = function.parent().filter(|&it| self.options.signatures && is_closure(it))?;
        self.holders_in(closure.parent()?).iter().copied().find(|it| it.target == function)
    }

    /// The call operator that a call of such a variable runs.
    pub fn held_target(&self, form: &CallForm<'_, 'u>) -> Option<Cursor<'u>> {
        let variable = called_variable(form).filter(|_| self.options.signatures)?;
        self.holders_in(variable.parent()?).iter().find(|it| it.variable == variable).map(|it| it.target)
    }

    fn holders_in(&self, function: Cursor<'u>) -> Rc<[Holder<'u>]> {
        self.holders.get(function, || {
            let Some(definition) = function.definition().filter(|it| it.is_function() && !it.is_in_system_header())
            else {
                return Rc::default();
            };
            let (body, mut holders) = (Node::new(definition), Vec::new());
            body.walk(&mut |node| {
                // Any other variable of the statement would change its type too.
                if let (CXCursor_DeclStmt, [variable]) = (node.kind(), &node.children[..]) {
                    holders.extend(self.holder(variable).filter(|it| self.is_only_called(&body, it.variable)));
                }
            });
            holders.into()
        })
    }

    /// `variable`, if it starts with a lambda that gets each argument as it is given.
    fn holder(&self, variable: &Node<'u>) -> Option<Holder<'u>> {
        let is_local = variable.kind() == CXCursor_VarDecl && !variable.has_global_storage();
        if !is_local || !variable.ty().is_class() || !self.tree.is_named(variable.ty(), "std::function") {
            return None;
        }
        let made = variable.expressions().next_back()?.unwrapped();
        let [lambda] = CallForm::of_direct_call(made).filter(|(callee, _)| callee.is_constructor())?.1.arguments[..]
        else {
            return None;
        };
        let lambda = Some(lambda.unwrapped()).filter(|it| it.kind() == CXCursor_LambdaExpr)?;
        let ([target], [signature]) =
            (&self.tree.call_operators(lambda.ty())[..], &variable.ty().template_arguments()[..])
        else {
            return None;
        };
        // The library moves a value on, which no call shows.
        let is_plain = |ty: Type<'u>| !ty.is_class() || !self.types.traits(ty).is_custom();
        let fits = |(&given, &taken): (&Type<'u>, &Type<'u>)| {
            let is_lent = given.is_class() && taken.is_const_reference() && taken.remove_cvref() == given;
            is_lent || (given == taken && is_plain(given))
        };
        let [given, taken] = [*signature, target.ty()].map(Type::parameters);
        (target.template().is_none_or(|it| it.kind() != CXCursor_FunctionTemplate)
            && signature.result() == target.ty().result()
            && given.len() == taken.len()
            && given.iter().zip(&taken).all(fits))
        .then_some(Holder { variable: variable.cursor, signature: *signature, target: *target })
    }

    /// Whether `function` does nothing with `variable` but call it and capture it, in any build.
    fn is_only_called(&self, function: &Node<'u>, variable: Cursor<'u>) -> bool {
        let (mut known, mut mentions) = (FxHashSet::from_iter([variable.location()]), FxHashSet::default());
        function.walk(&mut |node| {
            mentions.extend((node.named() == Some(variable)).then(|| node.location()));
            if let Some(form) = CallForm::of_call(node).filter(|form| called_variable(form) == Some(variable)) {
                known.extend(form.object_node().map(|object| object.unwrapped().location()));
            } else if node.kind() == CXCursor_LambdaExpr {
                let listed = node.children.iter().filter(|it| it.kind() == CXCursor_VariableRef);
                known.extend(listed.filter(|it| it.referenced() == Some(variable)).map(|it| it.location()));
            }
        });
        let Some((file, span)) = function.extent() else { return false };
        let (text, name) = (self.tree.text(file), variable.name());
        mentions.is_subset(&known)
            && known.iter().all(|at| at.is_some_and(|at| !at.is_in_macro))
            && text.words(span).filter(|word| *word == name).count() == known.len()
            && !function.may_have_directive()
            && !text.words(span).any(|word| self.tree.macros().has_other_code(word))
    }
}

/// The variable whose standard call operator `form` calls.
fn called_variable<'u>(form: &CallForm<'_, 'u>) -> Option<Cursor<'u>> {
    let variable = form.object_node()?.unwrapped().named().filter(|it| it.kind() == CXCursor_VarDecl)?;
    form.callee.is_some_and(|it| it.name() == "operator()" && it.is_standard()).then_some(variable)
}
