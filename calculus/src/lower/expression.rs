//! Expressions, from left to right.
//!
//! `&&` and `||` need no edges: an expression supplies nothing, so the path that evaluates all of it
//! demands and consumes whatever a shorter one does.

use rustc_hash::FxHashSet;
use sysm_base::flow::{Ask, Bid, Effect, Need, Origin, PlaceId, Site, SiteId};
use sysm_base::{Span, flow};

use super::Lowering;
use crate::scope::{Access, Binding, Role};
use crate::syntax::{Call, Expr, ExprKind, Field, Keyword, Name};

impl<'p> Lowering<'p> {
    /// Lowers an expression whose value is kept, so that a name there is a site.
    pub(super) fn take(&mut self, expr: &'p Expr) {
        self.take_into(expr, false);
    }

    /// The same, where `may_alias` says whether the receiver can hold an alias. Gives the site, if it can and there is one.
    pub(super) fn take_into(&mut self, expr: &'p Expr, may_alias: bool) -> Option<SiteId> {
        let ExprKind::Name(keyword, name) = &expr.without_parens().kind else {
            self.read(expr);
            return None;
        };
        if !may_alias && keyword.is_some_and(|keyword| keyword.bid == Bid::Ref) {
            let allowed = "only a variable that isn't a capture, an argument of a function that isn't built in, or a `for` loop can";
            self.error(name.span(), &format!("can't be aliased here; {allowed}"));
        }
        let site = self.site(*keyword, name);
        if may_alias && self.for_aliases { site } else { None }
    }

    /// A variable that holds what `site` took until a call or a loop uses it.
    pub(super) fn hold(&mut self, site: SiteId, purpose: &str, span: Span) -> PlaceId {
        let holder = self.graph.variable(purpose);
        self.graph.bind(holder, Origin::Site(site), span);
        holder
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
            ExprKind::Closure(closure) => {
                if self.for_aliases {
                    self.graph.function_values.push(closure.span);
                }
                closure.captures.iter().for_each(|capture| self.take(&capture.value));
            }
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
            binding => self.call_function(call, binding),
        }
    }

    fn call_function(&mut self, call: &'p Call, binding: Binding<'p>) {
        let (mut arguments, mut held) = (Vec::new(), Vec::new());
        for argument in &call.arguments {
            let site = self.take_into(argument, true);
            if self.for_aliases {
                arguments.push(site);
            }
            if let (Some(site), ExprKind::Name(_, name)) = (site, &argument.without_parens().kind) {
                held.push((self.hold(site, "<argument>", name.span()), name.span()));
            }
        }
        let callee = match binding {
            Binding::Function(_, function) if call.callee.fields.is_empty() => function.map(|function| function.span),
            _ => {
                if let Some(place) = self.place_of(&call.callee, binding) {
                    self.graph.push(Effect::Demand(Need::Call), place, call.callee.span());
                }
                (call.callee.fields.is_empty() && self.is_self_name(binding)).then_some(self.span)
            }
        };
        held.into_iter().for_each(|(holder, span)| self.graph.read(holder, span));
        if self.for_aliases {
            self.graph.calls.push(flow::Call { callee, arguments });
        }
    }

    fn site(&mut self, keyword: Option<Keyword>, name: &Name) -> Option<SiteId> {
        let binding = self.scope.resolve(name.root);
        if keyword.is_some() && name.fields.is_empty() && matches!(binding, Binding::Function(..)) {
            self.error(name.root, "is a top-level function, which is a constant and takes no bid");
            return None;
        }
        let place = self.place_of(name, binding)?;
        let mut site = Site::new(place, name.span(), keyword.map_or(Bid::Copy, |keyword| keyword.bid));
        site.keyword = keyword.map(|keyword| keyword.span);
        let pragmas = self.program.pragmas();
        if Some(place) == self.closure {
            if site.bid == Bid::Move {
                self.error(name.root, "is the closure's self name, and can't be moved");
            }
            site.pinned = Some("a closure can't move itself".into());
        } else if pragmas.keeps(site.span.start) || site.keyword.is_some_and(|keyword| pragmas.keeps(keyword.start)) {
            site.pinned = Some("its line is marked `// sysm: keep`".into());
        } else if matches!(binding, Binding::Variable(index) if self.scope.variables[index].role == Role::Parameter(Ask::Fwd))
        {
            site.pinned = Some("a move from a `fwd` parameter may copy all of it".into());
        }
        Some(self.graph.take(site))
    }
}
