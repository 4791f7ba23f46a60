//! Making a closure. libclang doesn't say how a variable is captured, so that is read from the tokens.

use clang_sys::*;
use sysm_calculus::Span;

use super::name::is_local;
use crate::clang::{Cursor, Node};
use crate::context::Callee;
use crate::lower::copy::Sink;
use crate::lower::memory::{Locs, Value, WORLD, outside};
use crate::lower::{Input, Lowering, Slot};
use crate::reason::Reason;
use crate::text::{Kind, Token};

enum Capture<'c, 'u> {
    Variable {
        variable: Cursor<'u>,
        by_reference: bool,
        span: Span,
        is_listed: bool,
    },
    This,
    /// `name = x` or `name = x.a`.
    Copy(&'c Node<'u>),
    /// `name = std::move(x)`, where the tree has the call or only its argument.
    Move(&'c Node<'u>, Span),
    /// A piece of any other initialiser.
    Piece(&'c Node<'u>),
}

impl<'c, 'u> Lowering<'c, 'u> {
    pub(super) fn lambda(&mut self, node: &'c Node<'u>) -> Value {
        let span = self.span_of(node);
        let captures = self.captures(node, span);
        let held = self.unsequenced(captures.len(), false, |this, index| this.capture(&captures[index], span));
        let held: Locs = held.into_iter().flatten().collect();
        self.may_throw();
        // A copy that is captured from a `const&` is const, even in a mutable lambda.
        if self.context.refs && self.text.words(span).any(|word| word == "mutable") {
            for capture in &captures {
                if let Capture::Variable { variable, by_reference: false, .. } = capture
                    && let Some(root) = self.root_of(*variable)
                {
                    let value = self.variable(root, span);
                    self.change(&value.at, None, span);
                }
            }
        }
        // Who calls the closure may be out of sight, so what its body gives away is given away now.
        let is_capture = |slot| {
            matches!(
                slot,
                Slot::Referent(Input::Capture(_) | Input::EnclosingThis)
                    | Slot::Beyond(Input::Capture(_) | Input::EnclosingThis)
            )
        };
        match self.context.callee(node.cursor) {
            Callee::Seen(summary) => {
                for &(keeper, kept) in summary.stores.iter().filter(|&&(_, kept)| is_capture(kept)) {
                    let kept = self.captured(kept, &held);
                    match keeper {
                        _ if is_capture(keeper) => self.store(&self.captured(keeper, &held), &kept),
                        _ => self.escape(keeper.as_escape(), &kept),
                    }
                }
                for &(reliance, given) in summary.handovers.iter().filter(|&&(_, given)| is_capture(given)) {
                    self.memory.hand_over(reliance, &self.captured(given, &held));
                }
            }
            _ => self.escape(WORLD, &held),
        }
        Value::pointing_to(held)
    }

    /// What a lambda's `slot` stands for, given all that the closure holds.
    pub(in crate::lower) fn captured(&self, slot: Slot<'u>, held: &Locs) -> Locs {
        let reached = self.memory.reach(held);
        let variable = match slot {
            Slot::Referent(Input::Capture(variable)) => self.memory.variables.get(&variable),
            _ => None,
        };
        match variable.map(|&root| (root, &self.memory.roots[root].binding)) {
            Some((root, None)) if reached.contains(&self.memory.whole(root)) => Locs::from([self.memory.whole(root)]),
            // It is the closure's own copy, which lives wherever the closure does.
            Some((_, None)) => outside(WORLD),
            _ => &reached | &outside(WORLD),
        }
    }

    fn captures(&mut self, node: &'c Node<'u>, span: Span) -> Vec<Capture<'c, 'u>> {
        let text = self.text.clone();
        let list = text.bracketed(text.within(span), ",").filter(|_| self.is_spelled_out(node));
        let (entries, close) = list.clone().unwrap_or_default();
        let initialisers = || {
            node.children
                .iter()
                .take_while(|child| child.kind() != CXCursor_CompoundStmt)
                .filter(|child| child.is_expression())
        };
        let (mut captures, mut named, mut by_default) = (Vec::new(), Vec::new(), list.is_none().then_some(true));
        for entry in entries.into_iter().filter(|entry| !entry.is_empty()) {
            let (words, entry_span) = (
                entry.iter().map(|token| text.of(token)).collect::<Vec<_>>(),
                entry[0].span.to(entry[entry.len() - 1].span),
            );
            let pieces: Vec<_> = initialisers().filter(|piece| entry_span.covers(self.span_of(piece))).collect();
            let is_path =
                |tokens: &[Token]| tokens.iter().all(|token| token.kind == Kind::Word || text.of(token) == ".");
            match (&words[..], &pieces[..]) {
                (["&" | "="], _) => by_default = Some(words[0] == "&"),
                (["this"] | ["*", "this"], _) => captures.push(Capture::This),
                (["&", name] | [name], _) => {
                    let listed = node
                        .children
                        .iter()
                        .filter(|child| child.kind() == CXCursor_VariableRef)
                        .filter_map(|child| child.referenced());
                    let mut variables: Vec<_> = listed.filter(|variable| variable.name() == *name).collect();
                    let is_listed = variables.len() == 1;
                    // libclang doesn't list a structured binding.
                    if variables.is_empty() {
                        let mut visible = self.walk.scope.iter().map(|&root| &self.memory.roots[root]);
                        variables.extend(visible.rfind(|root| root.name == *name).and_then(|root| root.declaration));
                    }
                    named.extend(&variables);
                    let (by_reference, span) = (words[0] == "&", entry[entry.len() - 1].span);
                    captures.extend(variables.into_iter().map(|variable| Capture::Variable {
                        variable,
                        by_reference,
                        span,
                        is_listed,
                    }));
                }
                ([_, "=", ..], [source])
                    if is_path(&entry[2..]) && self.span_of(source) == entry[2].span.to(entry_span) =>
                {
                    captures.push(Capture::Copy(source));
                }
                ([_, "=", "std", "::", "move", "(", .., ")"], [.., source]) if is_path(&entry[6..entry.len() - 1]) => {
                    captures.push(Capture::Move(source, entry[2].span.to(entry_span)));
                }
                ([_, "=", "move", "(", .., ")"], [.., source])
                    if is_path(&entry[4..entry.len() - 1]) && self.context.index().named("move").is_empty() =>
                {
                    captures.push(Capture::Move(source, entry[2].span.to(entry_span)));
                }
                // Any name here that the tree lacks stays unmet.
                _ => {
                    captures.extend(pieces.into_iter().map(Capture::Piece));
                    continue;
                }
            }
            self.meet_all(entry_span);
        }
        if list.is_none() {
            captures.extend(initialisers().map(Capture::Piece));
        } else {
            self.meet_all(Span::new(close, span.end));
        }
        if let Some(by_reference) = by_default {
            for (variable, at) in
                self.used_within(node, span).into_iter().filter(|(variable, _)| !named.contains(variable))
            {
                // A name that the tree lacks may be anything from another variable to a blind spot.
                let (by_reference, span) = (by_reference || at.is_none(), at.unwrap_or(span));
                captures.push(Capture::Variable { variable, by_reference, span, is_listed: false });
            }
            captures.extend((self.function.kind() != CXCursor_FunctionDecl).then_some(Capture::This));
        }
        captures
    }

    /// The enclosing variables that a lambda's tokens spell, each with its first use in the tree, if any.
    fn used_within(&self, node: &Node<'u>, span: Span) -> Vec<(Cursor<'u>, Option<Span>)> {
        let mut used: Vec<(Cursor<'u>, Option<Span>)> = Vec::new();
        let Some(body) = node.children.last() else { return used };
        let is_outside = |variable: &Cursor<'u>| {
            self.memory.variables.contains_key(variable) || !span.covers(self.span_of(variable))
        };
        body.walk(&mut |part| {
            if let Some(variable) = part.referenced().filter(|_| part.kind() == CXCursor_DeclRefExpr)
                && is_local(variable)
                && is_outside(&variable)
                && used.iter().all(|(known, _)| *known != variable)
            {
                used.push((variable, Some(self.span_of(part))));
            }
        });
        let words: Vec<&str> = self.text.words(self.span_of(body)).collect();
        for root in
            self.walk.scope.iter().map(|&root| &self.memory.roots[root]).filter(|root| words.contains(&&*root.name))
        {
            let unknown = root.declaration.filter(|variable| used.iter().all(|(known, _)| known != variable));
            used.extend(unknown.map(|variable| (variable, None)));
        }
        used
    }

    /// Gives what the capture adds to the closure's pointers.
    fn capture(&mut self, capture: &Capture<'c, 'u>, lambda: Span) -> Locs {
        match *capture {
            Capture::This => self.this().sources(),
            Capture::Variable { variable, by_reference, span, is_listed } => {
                let Some(root) = self.root_of(variable) else { return outside(WORLD) };
                let value = self.variable(root, span);
                let ty = variable.ty().plain();
                if by_reference {
                    self.mention(&value, span);
                    return value.sources();
                } else if is_listed && ty.is_class() && !ty.is_plain_data() {
                    let reasons = Vec::from_iter((self.context.standard < 14).then_some(Reason::OldStandard));
                    self.copy(&value, span, variable, Sink::Other, reasons);
                    self.walk.copies.last_mut().into_iter().for_each(|copy| copy.is_capture = true);
                } else {
                    self.read(&value, span);
                }
                value.to
            }
            Capture::Copy(source) if source.ty().element().is_none() => {
                let value = self.operand(source);
                self.transfer(source, &value, Sink::Other);
                value.to
            }
            Capture::Move(source, cast) => {
                let value = Value { moved_by: Some(cast), ..self.operand(source) };
                self.consume(&value, source.ty(), cast);
                value.to
            }
            Capture::Copy(piece) | Capture::Piece(piece) => {
                self.walk.opaque += 1;
                let value = self.evaluate(piece);
                self.walk.opaque -= 1;
                self.escape(WORLD, &value.sources());
                self.disturb_shares(lambda);
                outside(WORLD)
            }
        }
    }
}
