//! Sending and handling. A message is a record of the peer that it goes `to`, the number of its `trigger`, and a field
//! for the type of its payload.

use sysm_k3_syntax::tree::Expr;

use super::builder::{Attempt, Builder, Sink};
use super::value::{Scope, Value};
use crate::code::*;
use crate::site::SiteKind;
use crate::types::{Part, Type};

/// The trigger of the message that hands over the pinned globals. The drivers know it too.
const PINNED: i64 = -2;
/// The trigger of the message that asks for them, whose payload is a rank.
const ASK: i64 = -3;

impl<'p> Builder<'p> {
    /// The field for a payload of this type, and the type with the order of parts that all its users share.
    fn payload(&mut self, ty: &Type) -> (String, Type) {
        let index = self.messages.iter().take_while(|each| !each.is_same(ty)).count();
        self.messages.extend((index == self.messages.len()).then(|| ty.clone()));
        (format!("payload_{index}"), self.messages[index].clone())
    }

    pub fn send(&mut self, target: &'p Expr, message: &'p Expr, scope: &Scope<'p>) -> Attempt<Term> {
        let target = self.lower(target, scope)?;
        let target = self.pin(target);
        let [trigger, address] = [0, 1].map(|index| self.part(target.clone(), &Part::position(index)));
        let message = self.site(message, scope, SiteKind::Message)?;
        self.post(trigger, address, message).map(|()| Term::unit())
    }

    pub fn post(&mut self, trigger: Value<'p>, address: Value<'p>, message: Value<'p>) -> Attempt<()> {
        let ty = trigger.ty().content().clone();
        if !self.can_travel(&ty) {
            return self.unsupported(format!("sending a `{ty}`, which holds a function or an indirection,"));
        }
        let (payload, trigger) = (self.term(message, &ty)?, self.term(trigger, &Type::Unknown)?);
        let payload = self.atom(payload, &ty);
        let (trigger, address) = (self.atom(trigger, &Type::Int), self.term(address, &Type::Address)?);
        if !matches!(trigger, Term::Literal(_)) {
            self.fail_if(self.operator("<", [trigger.clone(), Term::literal(0)]), "this trigger has no value")?;
        }
        let (mut block, ()) = self.nested(|this| {
            let to = this.call_library("__rank_of", Value::of(address.clone(), &Type::Address), &Type::Int)?;
            let message =
                Term::record([("to", to), ("trigger", trigger.clone()), (&this.payload(&ty).0, payload.clone())]);
            Ok(_ = this.serve("send", [message]))
        })?;
        // A row for an open sink of the peer's own is written at once, so that a halt can't lose it.
        let may_be = |sink: &&Sink| {
            sink.ty.is_same(&ty) && (trigger.is(&sink.function.to_string()) || !matches!(trigger, Term::Literal(_)))
        };
        for Sink { function, path, .. } in Vec::from_iter(self.sinks.iter().filter(may_be).cloned()) {
            let me = self.own("me");
            let [is_it, is_own] = [[trigger.clone(), Term::literal(function)], [address.clone(), me.into()]]
                .map(|it| self.operator("==", it));
            let is_open = self.operator("!=", [path.into(), Term::string("")]);
            let write =
                StatementKind::Call(self.temporary(&Type::unit()), Callee::Function(function), vec![payload.clone()]);
            let is_direct = self.operator("&&", [self.operator("&&", [is_it, is_own]), is_open]);
            block = vec![StatementKind::If(is_direct, vec![write.at(self.at)], block).at(self.at)];
        }
        self.block.extend(block);
        Ok(())
    }

    /// A global of the library.
    pub fn own(&mut self, name: &str) -> Var {
        self.global_variable(&self.context.declarations.globals[name]).variable
    }

    /// Runs the one of the `cases` whose number is the message's trigger, which it finds by halving.
    fn dispatch<T>(
        &mut self,
        trigger: &Term,
        cases: &[(i64, T)],
        each: &mut impl FnMut(&mut Self, &T) -> Attempt<()>,
    ) -> Attempt<()> {
        let (low, high) = cases.split_at(cases.len() / 2);
        let [(middle, case), ..] = high else { return Ok(()) };
        if low.is_empty() {
            return each(self, case);
        }
        let (then, otherwise) = (
            self.nested(|it| it.dispatch(trigger, low, each))?.0,
            self.nested(|it| it.dispatch(trigger, high, each))?.0,
        );
        self.push(StatementKind::If(self.operator("<", [trigger.clone(), Term::literal(middle)]), then, otherwise));
        Ok(())
    }

    /// `handle(peer, message)` gives the peer as it is after the trigger.
    pub fn handle(&mut self, triggers: &[(i64, Type)]) -> Attempt<Function> {
        let (peer, message) = (self.temporary(&Type::unit()), self.temporary(&Type::unit()));
        let (trigger, halted) = (Place::from(message).field("trigger").into(), self.own("__halted"));
        let cases = Vec::from_iter(triggers.iter().map(|trigger| (trigger.0, trigger)));
        let (body, ()) = self.nested(|this| {
            this.dispatch(&trigger, &cases, &mut |this, &&(id, ref ty)| {
                let payload = Place::from(message).field(&this.payload(ty).0);
                Ok(_ = this.call(Callee::Function(id as usize), vec![payload.into()], &Type::unit()))
            })?;
            Ok(this.assign(Place::from(peer).field("has_halted"), halted))
        })?;
        Ok(Function {
            name: "handle".into(),
            parameters: vec![peer, message],
            body,
            result: peer,
            globals: Globals::Fields,
            at: None,
        })
    }

    /// `pack(message)` gives a list of strings, and `unpack(texts)` the message again.
    pub fn codec(&mut self, triggers: &[(i64, Type)], pinned: &Type) -> Attempt<[Function; 2]> {
        let own = [(ASK, ("rank".into(), Type::Int)), (PINNED, ("pinned".into(), pinned.clone()))];
        let travelling = Vec::from_iter(triggers.iter().filter(|(_, ty)| self.can_travel(ty)));
        let cases = Vec::from_iter(own.into_iter().chain(travelling.iter().map(|(id, ty)| (*id, self.payload(ty)))));
        let [message, texts] = [(); 2].map(|()| self.temporary(&Type::unit()));
        let (whole, trigger) = (Place::from(message), Place::from(message).field("trigger"));
        let (pack, ()) = self.nested(|this| {
            this.assign(texts, Term::List(Vec::new()));
            this.encode(texts, &trigger, &Type::Int)?;
            this.dispatch(&trigger.clone().into(), &cases, &mut |this, (field, ty)| {
                this.encode(texts, &whole.field(field), ty)
            })
        })?;
        let (unpack, ()) = self.nested(|this| {
            let reader = this.reader(texts, true);
            let number = this.decode(reader, &Type::Int)?;
            this.assign(message, Term::record([("to", Term::literal(0)), ("trigger", number)]));
            this.dispatch(&trigger.clone().into(), &cases, &mut |this, (field, ty)| {
                this.decode(reader, ty).map(|payload| this.assign(whole.field(field), payload))
            })
        })?;
        let function = |name: &str, parameter, body, result| Function {
            name: name.into(),
            parameters: vec![parameter],
            body,
            result,
            globals: Globals::Own,
            at: None,
        };
        Ok([function("pack", message, pack, texts), function("unpack", texts, unpack, message)])
    }
}
