//! Selections and updates, which reach the parts of a value where they lie.

use sysm_base::Span;
use sysm_calculus::builtin::Access;
use sysm_calculus::resolved::{Builtin, Callee, Expr, ExprKind, Place, Selector, SelectorKind, Update};

use super::Compiler;
use super::operand::viewed;
use crate::code::{Key, Op, Operand, Register, Target};

/// An index with more operands than this after it is just duplicated, so that compiling stays linear.
const MOST_STUDIED: usize = 16;

impl<'p> Compiler<'_, 'p> {
    /// Leaves the part in `to`: a duplicate if it must be `owned`, and otherwise perhaps a view.
    pub(super) fn select(&mut self, owner: &Expr<'p>, selectors: &[Selector<'p>], to: Register, owned: bool) {
        let partial = self.temporary();
        let mut from = self.operand_ahead_of(owner, selectors[0].index());
        for (position, selector) in selectors.iter().enumerate() {
            let key = self.key(selector, Self::operand);
            let (to, owned) = match selectors.get(position + 1) {
                None => (to, owned),
                Some(next) => (partial, self.may_change(next.index(), owner)),
            };
            self.emit_selection(to, from, key, owned, selector, owner.span);
            (from, self.top) = (Operand::Register(partial), partial + 1);
        }
    }

    fn key(&mut self, selector: &Selector<'p>, operand: impl FnOnce(&mut Self, &Expr<'p>) -> Operand) -> Key {
        match &selector.kind {
            SelectorKind::Field(name) => Key::Field(self.symbol(name)),
            SelectorKind::Index(index) => Key::Index(operand(self, index)),
        }
    }

    fn emit_selection(
        &mut self,
        to: Register,
        from: Operand,
        key: Key,
        owned: bool,
        selector: &Selector<'p>,
        owner: Span,
    ) {
        let op = match key {
            Key::Field(name) => Op::Field { to, from, name, owned },
            Key::Index(index) => Op::At { to, list: from, index, owned },
        };
        self.emit_with_operands(op, selector.span, [owner, selector.index().map_or(owner, |index| index.span)]);
    }

    pub(super) fn update(&mut self, update: &Update<'p>) {
        let Update { place, selectors, operator, value } = update;
        let last = selectors.last().map_or(place.span, |selector| selector.span);
        let operands = Vec::from_iter(update.indices().chain([value]));
        let mut later = &operands[..];
        let mut hold = |this: &mut Self, index: &Expr<'p>| {
            later = &later[1..];
            // An index outlives the old part, so it can't be a view of that.
            let is_in_target = viewed(index).is_some_and(|viewed| viewed.overlaps(place));
            let owned = is_in_target || later.len() > MOST_STUDIED || this.may_change(later.iter().copied(), index);
            this.held(index, owned)
        };
        let keys = Box::from_iter(selectors.iter().map(|selector| self.key(selector, &mut hold)));
        let (from, target) = (self.temporary(), self.code.targets.len() as u32);
        let whole = self.place(place);
        self.code.targets.push(Target { place: whole, keys: keys.clone(), span: last });
        if let &Some(operator) = operator {
            self.old_part(update, &keys, from);
            let (left, right) = (Operand::Register(from), self.operand(value));
            let op = Op::Binary { operator, to: from, left, right };
            self.emit_with_operands(op, last.to(value.span), [last, value.span]);
        } else {
            self.claim = last_selection(value, place).map(|selection| (std::ptr::from_ref(selection), target));
            self.evaluate(value, from);
        }
        self.emit(Op::Update { target, from }, place.span);
    }

    /// Leaves in `to` the part that `update` applies its operator to.
    fn old_part(&mut self, update: &Update<'p>, keys: &[Key], to: Register) {
        let (place, scratch) = (&update.place, self.temporary());
        let mut from = place.slot().map(Operand::Register).unwrap_or_else(|| {
            let from = self.place(place);
            self.emit(Op::Read { to, from }, place.span);
            Operand::Register(to)
        });
        let may_change = self.changes.may_change(&update.value, place);
        for (position, (&key, selector)) in keys.iter().zip(&update.selectors).enumerate() {
            // A selection frees a temporary index, and the update needs it again.
            let key = match (key, selector.index()) {
                (Key::Index(Operand::Register(index)), Some(expr)) => {
                    self.emit(Op::Read { to: scratch, from: index.into() }, expr.span);
                    Key::Index(Operand::Register(scratch))
                }
                _ => key,
            };
            self.emit_selection(to, from, key, may_change && position + 1 == keys.len(), selector, place.span);
            from = Operand::Register(to);
        }
    }
}

/// The selection within `value` that is kept, and after which nothing looks at `target` or holds a view of it.
fn last_selection<'e, 'p>(value: &'e Expr<'p>, target: &Place<'p>) -> Option<&'e Expr<'p>> {
    let is_view = |expr: &Expr<'_>| viewed(expr).is_some_and(|place| place.overlaps(target));
    let operands: Vec<_> = match &value.kind {
        ExprKind::Select(..) | ExprKind::Builtin(_, Builtin::Get) => return is_view(value).then_some(value),
        ExprKind::Call(call) if !calls(value, target) => call.arguments.iter().collect(),
        ExprKind::List(elements) => elements.iter().collect(),
        ExprKind::Record(fields) | ExprKind::Closure(fields, _) => fields.iter().map(|field| &field.value).collect(),
        ExprKind::Builtin(operands, builtin) => {
            let last = operands.iter().rposition(|operand| mentions(operand, target))?;
            let is_read = |position: usize| builtin.parameters()[position] == Access::Read;
            if is_read(last) || (0..last).any(|position| is_read(position) && is_view(&operands[position])) {
                return None;
            }
            vec![&operands[last]]
        }
        _ => return None,
    };
    last_selection(operands.into_iter().rfind(|operand| mentions(operand, target))?, target)
}

fn calls(expr: &Expr<'_>, target: &Place<'_>) -> bool {
    matches!(&expr.kind, ExprKind::Call(call) if matches!(&call.callee, Callee::Place(callee) if callee.overlaps(target)))
}

fn mentions(expr: &Expr<'_>, target: &Place<'_>) -> bool {
    let mut found = false;
    expr.walk(&mut |part| match &part.kind {
        ExprKind::Read(place) | ExprKind::Take(place, ..) => found |= place.overlaps(target),
        _ => found |= calls(part, target),
    });
    found
}
