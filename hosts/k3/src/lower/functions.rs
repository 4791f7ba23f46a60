//! Triggers, sinks and global functions, as functions of System M.

use std::rc::Rc;

use sysm_k3_syntax::tree::{Declaration, DeclarationKind, Expr};

use super::builder::{Attempt, Builder};
use super::call::{arity, uncurried};
use super::value::{Scope, Value};
use crate::code::*;
use crate::types::{Type, infer_declaration};

impl<'p> Builder<'p> {
    pub fn scope_of(&self, declaration: &'p Declaration) -> (Scope<'p>, Type) {
        let (types, ty) = infer_declaration(self.context, declaration);
        let caller = self.context.declarations.is_shipped(declaration.at).then_some(self.at);
        (Scope { caller, ..Scope::new(Rc::new(types)) }, ty)
    }

    pub fn define(&mut self, id: FunctionId, declaration: &'p Declaration, ty: &Type) -> Attempt<()> {
        let (body, scope, ty, count): (&Expr, _, _, _) = match &declaration.kind {
            DeclarationKind::Global(variables, declared, Some(body)) => {
                (body, self.enter((variables, declared, body), None, ty, None)?, ty.clone(), arity(body))
            }
            DeclarationKind::Trigger(_, body) => {
                let (scope, message) = self.scope_of(declaration);
                (body, scope, Type::function(message, Type::unit()), 1)
            }
            _ => return self.define_sink(id, declaration),
        };
        let (takes, gives) = uncurried(&ty, count);
        let (parameters, result) = (Vec::from_iter(takes.iter().map(|ty| self.temporary(ty))), self.temporary(gives));
        let (body, ()) = self.nested(|this| {
            let mut value = this.lower(body, &scope)?;
            for (&parameter, ty) in parameters.iter().zip(takes) {
                value = this.apply(value, Value::of(parameter, ty), &Type::Unknown)?;
            }
            this.term(value, gives).map(|term| this.assign(result, term))
        })?;
        let function = &mut self.unit.functions[id];
        (function.parameters, function.body, function.result) = (parameters, body, result);
        Ok(())
    }

    fn define_sink(&mut self, id: FunctionId, declaration: &'p Declaration) -> Attempt<()> {
        let DeclarationKind::Sink(_, endpoint) = &declaration.kind else { unreachable!("the others have bodies") };
        let channel = self.channel(endpoint, &["file", "stdout"], "sink")?;
        let (scope, ty) = self.scope_of(declaration);
        let path = self.sinks.iter().find(|sink| sink.function == id).expect("each sink is listed first").path;
        let (row, mut cells) = (self.temporary(&ty), Vec::new());
        let (body, result) = self.nested(|this| {
            this.row(&row.into(), &ty, &mut cells)?;
            let result = this.temporary(&Type::unit());
            this.assign(
                result,
                this.builtin("write_row", [path.into(), Term::string(channel.separator), Term::List(cells)]),
            );
            Ok(result)
        })?;
        let function = &mut self.unit.functions[id];
        (function.parameters, function.body, function.result) = (vec![row], body, result);
        let (opening, ()) = self.nested(|this| {
            this.sink_path(&channel, &scope).map(|term| this.assign(path, term))?;
            Ok(_ = this.serve("create_table", [path.into()]))
        })?;
        self.openings.push(opening);
        Ok(())
    }
}
