//! Expands control annotations. Their patterns match on types, so each round infers the types of what there is so far,
//! and then expands the annotations that have no other within them.

mod pattern;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sysm_base::{Code, Diagnostic};
use sysm_k3_syntax::MAX_NESTING;
use sysm_k3_syntax::tree::{Annotation, Declaration, DeclarationKind, Expr, ExprKind, MemberKind};

use crate::declarations::{Declarations, body, body_mut};
use crate::files::error;
use crate::splice::Splicer;
use crate::types::{Context, Types, infer_declaration};
use pattern::Matcher;

pub const MAX_ROUNDS: usize = 100;
/// The most expressions that expansion may make in all.
pub const MAX_EXPANSION: usize = 1_000_000;

#[derive(Default)]
struct Round {
    /// What replaces each annotated expression.
    rewrites: FxHashMap<*const Expr, Expr>,
    added: Vec<Declaration>,
    errors: Vec<Diagnostic>,
    /// One of the annotations that it met.
    example: Option<Annotation>,
    /// Whether to go by types that aren't wholly known.
    is_forced: bool,
    room: usize,
}

/// An annotation that fails ends the expansion, since later errors would only follow from it.
pub(crate) fn expand(declarations: &mut Declarations) -> Vec<Diagnostic> {
    let (mut room, mut is_forced) = (MAX_EXPANSION, false);
    // As they were added, before their own annotations were expanded.
    let mut added: FxHashMap<Arc<str>, Declaration> = FxHashMap::default();
    for number in 0.. {
        bodies(declarations).for_each(pass_down_properties);
        let mut round = Round { is_forced, room, ..Round::default() };
        round.plan(&Context::new(declarations));
        let Some(Annotation { name, .. }) = round.example.take() else { return round.errors };
        if number == MAX_ROUNDS {
            let message = format!("`@{}` is still expanding after the limit of {MAX_ROUNDS} rounds", name.text);
            return vec![error(Code::Static, name.at, message)];
        }
        (room, is_forced) = (round.room, round.rewrites.is_empty());
        bodies(declarations).for_each(|body| round.rewrite(body));
        for declaration in round.added {
            if added.insert(declaration.name.text.clone(), declaration.clone()).as_ref() != Some(&declaration) {
                round.errors.extend(declarations.add(declaration).err());
            }
        }
        if !round.errors.is_empty() {
            return round.errors;
        }
    }
    unreachable!("the rounds are limited")
}

fn bodies(declarations: &mut Declarations) -> impl Iterator<Item = &mut Expr> {
    declarations.globals.values_mut().chain(declarations.sources.values_mut()).filter_map(body_mut)
}

/// In `e @A @:P`, the annotation sees the property.
fn pass_down_properties(expr: &mut Expr) {
    if let ExprKind::Annotated(target, _) = &mut expr.kind {
        target.properties.retain(|property| !expr.properties.contains(property));
        target.properties.extend(expr.properties.iter().cloned());
    }
    expr.parts_mut().into_iter().for_each(pass_down_properties);
}

fn first_annotated(expr: &Expr) -> Option<&Expr> {
    matches!(expr.kind, ExprKind::Annotated(..))
        .then_some(expr)
        .or_else(|| expr.parts().into_iter().find_map(first_annotated))
}

fn depth(expr: &Expr) -> usize {
    1 + expr.parts().into_iter().map(depth).max().unwrap_or(0)
}

impl Round {
    fn plan(&mut self, context: &Context) {
        let all = context.declarations;
        for declaration in all.globals.values().chain(all.sources.values()) {
            let Some(body) = body(declaration).filter(|it| first_annotated(it).is_some()) else { continue };
            if depth(body) > 2 * MAX_NESTING {
                let message = format!("this expands past the limit of {} levels of nesting", 2 * MAX_NESTING);
                self.errors.push(error(Code::Static, declaration.name.at, message));
            } else {
                self.visit(context, &infer_declaration(context, declaration).0, body);
            }
        }
        for declaration in all.data.values() {
            let DeclarationKind::Data(data) = &declaration.kind else { continue };
            for member in &data.members {
                if let MemberKind::Lifted(_, Some(body)) = &member.kind
                    && let Some(annotated) = first_annotated(body)
                {
                    let message = "a control annotation within a data annotation isn't supported";
                    self.errors.push(error(Code::Unsupported, annotated.at, message));
                }
            }
        }
    }

    /// Says whether `expr` has an annotation.
    fn visit(&mut self, context: &Context, types: &Types, expr: &Expr) -> bool {
        let has_inner = expr.parts().into_iter().fold(false, |found, part| self.visit(context, types, part) | found);
        let ExprKind::Annotated(target, annotation) = &expr.kind else { return has_inner };
        self.example.get_or_insert_with(|| annotation.clone());
        if !has_inner && (self.room > 0 || self.errors.is_empty()) {
            match self.apply(context, types, target, annotation) {
                Ok(Some(rewrite)) => _ = self.rewrites.insert(expr, rewrite),
                Ok(None) => {}
                Err(error) => self.errors.push(error),
            }
        }
        true
    }

    /// Gives nothing if that has to wait. If no rule matches, the target stays as it is.
    fn apply(
        &mut self,
        context: &Context,
        types: &Types,
        target: &Expr,
        Annotation { name, arguments }: &Annotation,
    ) -> Result<Option<Expr>, Diagnostic> {
        let all = context.declarations;
        let Some(DeclarationKind::Control(control)) = all.controls.get(&name.text).map(|found| &found.kind) else {
            return Err(all.missing("control annotation", name));
        };
        let resolved = |name: &str| all.typedefs.get(name).map(|typedef| infer_declaration(context, typedef).1);
        let given = arguments.iter().filter(|(parameter, _)| control.parameters.contains(parameter));
        for rule in &control.rules {
            let mut matcher = Matcher { types, typedef: &resolved, values: Vec::new(), is_premature: false };
            let is_match = matcher.expr(target, &rule.pattern);
            if matcher.is_premature && !self.is_forced {
                return Ok(None);
            }
            if is_match {
                let given = given.map(|(parameter, value)| (parameter.text.clone(), value.clone()));
                let (values, typedef) = (given.chain(matcher.values).collect(), |name: &str| context.typedef(name));
                let mut splicer = Splicer { values, annotation: name, typedef: &typedef, room: self.room };
                let mut rewrite = rule.rewrite.clone();
                let spliced = splicer.expr(&mut rewrite).and_then(|()| {
                    splicer.declarations(&control.shared, &mut self.added)?;
                    splicer.declarations(&rule.declarations, &mut self.added)
                });
                self.room = splicer.room;
                return spliced.map(|()| Some(rewrite));
            }
        }
        Ok(Some(target.clone()))
    }

    fn rewrite(&mut self, expr: &mut Expr) {
        match self.rewrites.remove(&std::ptr::from_ref(expr)) {
            Some(rewrite) => {
                (expr.kind, expr.at) = (rewrite.kind, rewrite.at);
                expr.properties.extend(rewrite.properties);
            }
            None => expr.parts_mut().into_iter().for_each(|part| self.rewrite(part)),
        }
    }
}
