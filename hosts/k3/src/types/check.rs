//! The types of whole declarations.

use std::rc::Rc;

use sysm_base::Diagnostic;
use sysm_k3_syntax::tree::{self, Declaration, DeclarationKind, Endpoint, Expr, MemberKind, Name};

use super::context::{Context, Member, plain};
use super::inference::{Inference, Types};
use super::ty::Type;

/// The errors in all that the program itself declares.
pub(crate) fn check(context: &Context) -> Vec<Diagnostic> {
    let all = context.declarations;
    let named = [&all.typedefs, &all.data, &all.globals, &all.sources].into_iter().flat_map(|names| names.values());
    let own = named.chain(&all.feeds).filter(|declaration| !all.is_shipped(declaration.at));
    own.flat_map(|declaration| infer_declaration(context, declaration).0.errors).collect()
}

/// Also gives the type that it declares.
pub(crate) fn infer_declaration<'p>(context: &'p Context<'p>, declaration: &Declaration) -> (Types, Type) {
    use DeclarationKind::*;
    let mut inference = Inference::new(context);
    if let Global(variables, ..) = &declaration.kind {
        inference.scope.extend(variables.iter().map(|name| (name.text.clone(), Type::Rigid(name.text.clone()))));
    }
    let declared = match &declaration.kind {
        Typedef(ty) | Global(_, ty, _) | Trigger(ty, _) | Source(ty, _) | Sink(ty, _) => inference.resolve(ty),
        _ => Type::Unknown,
    };
    match &declaration.kind {
        Global(_, _, Some(body)) | Source(_, Endpoint::Value(body)) => inference.check(body, &declared),
        Trigger(_, body) => inference.check(body, &Type::function(declared.clone(), Type::unit())),
        Source(_, Endpoint::Channel { word, operand: Some(operand), .. })
        | Sink(_, Endpoint::Channel { word, operand: Some(operand), .. }) => {
            let wanted = if &*word.text == "file" { Type::String } else { Type::Unknown };
            inference.check(operand, &wanted);
        }
        Feed(target) => inference.check_feed(&declaration.name, target),
        Data(data) if data.parameters.is_empty() => inference.check_members(&declaration.name, data),
        _ => {}
    }
    (inference.finish(declaration.name.at), declared)
}

/// The types within the body of a polymorphic global or of a member, where it is used as a `ty`.
pub(crate) fn infer_instance<'p>(
    context: &'p Context<'p>,
    (variables, declared, body): (&[Name], &tree::Type, Option<&Expr>),
    member: Option<(&Member, &Type)>,
    ty: &Type,
) -> (Types, Type) {
    let mut inference = Inference::new(context);
    inference.scope = match member {
        Some((member, receiver)) => inference.member_scope(member, receiver),
        None => variables.iter().map(|name| (name.text.clone(), inference.fresh())).collect(),
    };
    inference.receiver = member.map(|(_, receiver)| receiver.clone());
    let resolved = inference.resolve(declared);
    if inference.types.table.equate(&resolved, ty).is_err() {
        inference.flow(&resolved, ty, declared.at);
    }
    body.into_iter().for_each(|body| inference.check(body, &resolved));
    let instance = inference.ground(&resolved);
    (inference.finish(declared.at), instance)
}

impl Inference<'_> {
    fn check_feed(&mut self, source: &Name, target: &Name) {
        let given = match self.context.declarations.sources.get(&source.text).map(|source| &source.kind) {
            Some(DeclarationKind::Source(ty, _)) => self.resolve(ty),
            _ if self.global(&source.text).is_some_and(|(ty, _)| ty == Type::Unknown) => Type::Unknown,
            _ => self.refuse(source.at, format!("there is no source `{}`", source.text)),
        };
        match self.global(&target.text) {
            Some((Type::Trigger(taken), _)) => self.flow(&given, &taken, source.at),
            Some((Type::Unknown, _)) => {}
            _ => _ = self.refuse(target.at, format!("there is no trigger or sink `{}`", target.text)),
        }
    }

    /// As far as that can be done for any elements. Each use checks a body again, for those of its collection.
    fn check_members(&mut self, name: &Name, data: &tree::DataAnnotation) {
        let receiver = Type::Collection(Rc::new(Type::Unknown), Rc::new([plain(name)]));
        // What it requires is only known where it is used.
        let is_whole = !data.members.iter().any(|member| member.is_required);
        let members = match self.context.members(&receiver) {
            Ok(members) => members,
            Err(error) => return self.types.errors.extend(is_whole.then_some(error)),
        };
        let provided =
            data.members.iter().filter(|member| !member.is_required && member.kind != MemberKind::Annotation);
        self.refuse_repeats(provided.map(|member| &member.name));
        self.receiver = Some(receiver.clone());
        for member in members.all.values().filter(|member| member.annotation == name.text) {
            self.scope = self.member_scope(member, &receiver);
            for (name, ty) in &mut self.scope[..member.variables.len()] {
                *ty = Type::Rigid(name.clone());
            }
            let declared = self.resolve(&member.ty);
            member.body.iter().for_each(|body| self.check(body, &declared));
        }
    }
}
