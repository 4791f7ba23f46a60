//! Making a closure.

use sysm_base::Span;
use sysm_facts::{Op, Pointer};

use crate::describe::{Describer, Destination, Value, Work};
use crate::eligible::Sink;
use crate::tree::{Capture, Mode, Node, Special};

impl<'u> Describer<'_, 'u> {
    pub fn lambda(&mut self, node: &Node<'u>, destination: Option<Destination>) -> Value {
        let (span, closure) = (self.span_of(node), self.tree.closure_of(node.cursor));
        let at = self.place_for(destination, node.ty(), node).at;
        let parts = self.inside(at, span);
        let may_depend_on_const = self.may_depend_on_const(node);
        let mut addresses = self.unsequenced(closure.captures.len(), false, |this, index| {
            this.capture(&closure.captures[index], parts, may_depend_on_const, node)
        });
        let this = closure.this.and_then(|mode| Some((self.this_object().at()?, mode)));
        if let Some((this, mode)) = this {
            self.store(parts, Some(this), span);
            if mode != Mode::Reference {
                self.push(Op::Copy { from: this, to: parts, site: None, has_pointers: true }, span);
            }
        }
        addresses.push(this.filter(|&(_, mode)| mode == Mode::Reference).map(|(this, _)| this));
        self.names.captured.insert(node.ty(), addresses);
        self.may_abandon(at, node.ty(), false, span);
        self.may_throw();
        // The body is described as a function of its own, and is checked for hidden uses then.
        node.walk(&mut |part| self.mark_visited(part));
        if self.is_spelled_out(node)
            && let Some(body) = node.children.last()
        {
            self.mark_all_visited(Span::new(span.start, self.span_of(body).start.max(span.start)));
        }
        self.tree.call_operators(node.ty()).into_iter().for_each(|it| self.context.request(Work::Definition(it)));
        Value::new_object(at)
    }

    /// Puts one capture in the closure. Gives the address of a variable that it certainly holds by reference.
    fn capture(
        &mut self,
        capture: &Capture<'u>,
        parts: Pointer,
        may_depend_on_const: bool,
        lambda: &Node<'u>,
    ) -> Option<Pointer> {
        let (variable, ty) = (capture.variable, capture.variable.ty());
        if capture.is_declared {
            match variable.initialiser().map(Node::new) {
                Some(initialiser) => {
                    self.need_captured_fields(variable, &initialiser, lambda);
                    self.initialise(parts, ty, &initialiser, Sink::Other);
                }
                None => self.gaps.has_unknown_code = true,
            }
            return None;
        }
        let Some((value, from)) = self.names.variables.get(&variable).and_then(|&value| Some((value, value.at()?)))
        else {
            self.gaps.has_unknown_code |= !ty.is_non_pointer_scalar();
            return None;
        };
        let span = capture.listed.unwrap_or(self.span_of(lambda));
        if may_depend_on_const {
            self.sites.note_mutable_use(&mut self.facts, value.owner);
            self.sites.constants.keep(value.subject());
        }
        if capture.mode != Mode::Copy {
            self.store(parts, Some(from), span);
        }
        if capture.mode == Mode::Reference {
            return Some(from);
        }
        let name = capture.listed.filter(|_| ty.is_non_pod_class());
        let site = name.and_then(|name| self.site(Value { shadow: None, ..value }, name, variable, Sink::Other));
        match site {
            Some(site) => {
                self.sites.as_capture(&mut self.facts, site);
                self.note_stake(site, ty, Some(variable), value.owner);
                self.note_constructions(site.index(), ty);
            }
            None if capture.mode == Mode::Copy => self.need(value, ty, span),
            None => {}
        }
        self.run_copies(from, parts, &self.tree.code(ty, Special::CopyOrMove), span);
        let copy =
            site.filter(|_| !may_depend_on_const).and_then(|site| self.consider_capture(variable, from, site, lambda));
        self.store(parts, copy, span);
        let to = self.union([parts].into_iter().chain(copy), span);
        self.as_parts(|this| this.note_copy(capture.listed.unwrap_or(span), ty, to, true));
        self.push(Op::Copy { from, to, site, has_pointers: self.types.holds_pointers(ty) }, span);
        None
    }
}
