//! Expressions, from left to right.
//!
//! `&&` and `||` need no edges: an expression supplies nothing, so the path that evaluates all of it
//! demands and consumes whatever a shorter one does.

use rustc_hash::FxHashSet;

use super::Lowering;
use crate::flow::{Bid, Site};
use crate::scope::{Access, Binding};
use crate::syntax::{Call, Expr, ExprKind, Field, Keyword, Name};

impl<'p> Lowering<'p> {
    /// Lowers an expression whose value is kept, so that a name there is a site.
    pub(super) fn take(&mut self, expr: &'p Expr) {
        match &expr.without_parens().kind {
            ExprKind::Name(keyword, name) => self.site(*keyword, name),
            _ => self.read(expr),
        }
    }

    pub(super) fn read(&mut self, expr: &'p Expr) {
        match &expr.kind {
            ExprKind::Name(keyword, name) => {
                if keyword.is_some() {
                    self.error(name.span(), "is only read here, so it takes no bid");
                }
                self.read_name(name);
            }
            ExprKind::Integer(_) | ExprKind::String(_) | ExprKind::Boolean(_) => {}
            ExprKind::Paren(inner) | ExprKind::Unary(_, inner) => self.read(inner),
            ExprKind::Chain(first, rest) => {
                self.read(first);
                rest.iter().for_each(|(_, operand)| self.read(operand));
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Record(fields) => self.record(fields),
            ExprKind::List(elements) => elements.iter().for_each(|element| self.take(element)),
            ExprKind::Closure(closure) => closure.captures.iter().for_each(|capture| self.take(&capture.value)),
        }
    }

    pub(super) fn read_name(&mut self, name: &Name) {
        if let Some(place) = self.place(name) {
            self.graph.read(place, name.span());
        }
    }

    fn record(&mut self, fields: &'p [Field]) {
        let mut seen = FxHashSet::default();
        for field in fields {
            if fields.len() > 1 && !seen.insert(self.program.text(field.name)) {
                self.error(field.name, "is already a field of this record");
            }
            self.take(&field.value);
        }
    }

    pub(super) fn call(&mut self, call: &'p Call) {
        match self.scope.resolve(call.callee.root) {
            Binding::Builtin(builtin) if call.callee.fields.is_empty() => {
                let (wanted, given) = (builtin.parameters().len(), call.arguments.len());
                if wanted != given {
                    let plural = if wanted == 1 { "" } else { "s" };
                    return self.error(call.callee.root, &format!("takes {wanted} argument{plural}, not {given}"));
                }
                for (access, argument) in builtin.parameters().iter().zip(&call.arguments) {
                    match access {
                        Access::Read => self.read(argument),
                        Access::Take => self.take(argument),
                    }
                }
            }
            _ => {
                call.arguments.iter().for_each(|argument| self.take(argument));
                self.read_name(&call.callee);
            }
        }
    }

    fn site(&mut self, keyword: Option<Keyword>, name: &Name) {
        let binding = self.scope.resolve(name.root);
        if keyword.is_some() && name.fields.is_empty() && matches!(binding, Binding::Function(..)) {
            return self.error(name.root, "is a top-level function, which is a constant and takes no bid");
        }
        let Some(place) = self.place_of(name, binding) else { return };
        let mut site = Site::new(place, name.span(), keyword.map_or(Bid::Copy, |keyword| keyword.bid));
        site.keyword = keyword.map(|keyword| keyword.span);
        if site.bid == Bid::Ref {
            self.error(site.span, "can't be taken by `ref`: aliases aren't supported yet");
        }
        let pragmas = self.program.pragmas();
        if Some(place) == self.closure {
            if site.bid == Bid::Move {
                self.error(name.root, "is the closure's self name, and can't be moved");
            }
            site.pinned = Some("a closure can't move itself".into());
        } else if pragmas.keeps(site.span.start) || site.keyword.is_some_and(|keyword| pragmas.keeps(keyword.start)) {
            site.pinned = Some("its line is marked `// sysm: keep`".into());
        }
        self.graph.take(site);
    }
}
