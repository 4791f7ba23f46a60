//! A loop that steps an iterator or an index through a container is described as a loop over a range is. Its calls
//! that reach the element of the round read no other.

use sysm_base::Span;
use sysm_facts::{Need, Op};

use crate::describe::{Category, Describer, Value, Walk};
use crate::eligible::{Role, Walked};
use crate::tree::Node;

impl<'u> Describer<'_, 'u> {
    /// Prepares the loop, once its variables are declared.
    pub fn begin_walk(&mut self, Walked { range, root, position, element, roles }: Walked<'_, 'u>) -> Option<Walk<'u>> {
        let (span, variable) = (self.span_of(range), self.names.variables.get(&root).copied()?);
        let pointer = variable.at().filter(|_| self.types.shape(root.ty()).is_smart_pointer());
        let at = self.names.address_of(position).filter(|_| variable.owner.is_some())?;
        self.sites.claim_loop(range, variable.owner.filter(|_| pointer.is_none()))?;
        let value = self.full_expression(|this| match range.ty().is_pointer() {
            true => this.scalar(range).map(Value::object),
            false => Some(this.operand(range)),
        })?;
        // An earlier run of this loop may have moved from it.
        self.may_use(value.at()?, span);
        let visit = self.begin_visit(range, value, element, position)?;
        if element == range.ty().pointee_or_self().remove_cvref() && roles.values().any(|&role| role == Role::Size) {
            self.sites.doubt_size(&mut self.facts, visit.element);
        }
        Some(Walk { roles, visit, element: Value::default(), owner: value.owner, position: at, pointer })
    }

    /// Begins a round of the innermost such loop.
    pub fn next_element(&mut self, span: Span) -> Option<()> {
        let element = self.visit(self.control.walks.last()?.visit, span);
        self.control.walks.last_mut()?.element = element;
        Some(())
    }

    /// Describes `call`, if it has a role in such a loop.
    pub fn walk_on(&mut self, call: &Node<'u>) -> Option<Value> {
        let role_in = |walk: &Walk<'u>| walk.roles.get(&std::ptr::from_ref(call)).copied();
        let (walk, role) = self.control.walks.iter().find_map(|walk| Some((walk, role_in(walk)?)))?;
        let (&Walk { visit, element, position, pointer, .. }, span) = (walk, self.span_of(call));
        self.mark_all_visited(span);
        pointer.into_iter().for_each(|at| self.may_use(at, span));
        self.push(Op::Read { at: visit.size.0, need: Need::Certain(visit.size.1) }, span);
        if call.callee().is_none_or(|it| !it.is_standard() || (role == Role::Element && !it.is_operator())) {
            self.may_throw();
        }
        Some(match role {
            Role::Element if call.ty().is_pointer() => Value { category: Category::Address(element.at()?), ..element },
            Role::Element => Value { name: Some(span), ..element },
            Role::Size | Role::Bound => Value::default(),
            Role::Step => {
                self.write(position, call.ty(), span);
                Value::default()
            }
        })
    }

    /// Whether `target` may be the container of such a loop. A refill of that doesn't end the loop's moves from it.
    pub fn may_be_walked(&self, target: Value) -> bool {
        let may_be = |walk: &Walk<'u>| target.owner.is_none() || target.owner == walk.owner;
        self.control.walks.iter().any(may_be)
    }
}
