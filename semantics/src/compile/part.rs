//! Selections and updates, which reach the parts of a value where they lie.

use sysm_base::Span;
use sysm_calculus::builtin::Access;
use sysm_calculus::resolved::{
    Builtin, Callee, Expr, ExprKind, Place, Root, Selector, SelectorKind, Stmt, StmtKind, Update,
};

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
            Key::Field(name) => Op::Field { to, from, name, owned, overwritten_by: None },
            Key::Index(index) => Op::At { to, list: from, index, owned, overwritten_by: None },
        };
        self.emit_with_operands(op, selector.span, [owner, selector.index().map_or(owner, |index| index.span)]);
    }

    /// Tells the selection that was just compiled that the next update overwrites its part.
    pub(super) fn mark_overwritten(&mut self) {
        if let Some(Op::At { overwritten_by, .. } | Op::Field { overwritten_by, .. }) = self.code.ops.last_mut() {
            *overwritten_by = Some(self.code.targets.len() as u32);
        }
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
        let mut named = Vec::new();
        for operand in &operands {
            walk_places(operand, |place| {
                named.extend(if let Root::Slot(slot) = place.root { Some(slot) } else { None })
            });
        }
        self.code.targets.push(Target { place: whole, keys: keys.clone(), named: named.into(), span: last });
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

/// Whether `statement` keeps a part in a variable, and `next` overwrites that same part without looking at it.
pub(super) fn is_taken_out(statement: &Stmt<'_>, next: &Stmt<'_>) -> bool {
    let (StmtKind::Assign(value, kept), StmtKind::Update(update)) = (&statement.kind, &next.kind) else { return false };
    let ExprKind::Select(owner, selectors) = &value.kind else { return false };
    let is_same_key = |(one, other): (&Selector<'_>, &Selector<'_>)| match (&one.kind, &other.kind) {
        (SelectorKind::Field(one), SelectorKind::Field(other)) => one == other,
        (SelectorKind::Index(one), SelectorKind::Index(other)) => is_same_index(one, other, kept.root),
        _ => false,
    };
    kept.slot().is_some()
        && matches!(&owner.kind, ExprKind::Read(place) if is_same_place(place, &update.place, kept.root))
        && selectors.len() == update.selectors.len()
        && selectors.iter().zip(&update.selectors).all(is_same_key)
        && update.operator.is_none()
        && !mentions(&update.value, &update.place)
}

/// Whether the two are sure to be equal, if only the variable `assigned` changes between them.
fn is_same_index(one: &Expr<'_>, other: &Expr<'_>, assigned: Root) -> bool {
    use ExprKind::*;
    match (&one.kind, &other.kind) {
        (Read(one), Read(other)) => is_same_place(one, other, assigned),
        (Integer(one), Integer(other)) => one == other,
        (Real(one), Real(other)) => one == other,
        (Boolean(one), Boolean(other)) => one == other,
        (String(one), String(other)) => one == other,
        (Record(one), Record(other)) => one.is_empty() && other.is_empty(),
        (Unary(one, signs), Unary(other, other_signs)) => signs == other_signs && is_same_index(one, other, assigned),
        _ => false,
    }
}

fn is_same_place(one: &Place<'_>, other: &Place<'_>, assigned: Root) -> bool {
    one.root == other.root && one.fields == other.fields && one.root != assigned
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
    walk_places(expr, |place| found |= place.overlaps(target));
    found
}

fn walk_places(expr: &Expr<'_>, mut visit: impl FnMut(&Place<'_>)) {
    expr.walk(&mut |part| match &part.kind {
        ExprKind::Read(place) | ExprKind::Take(place, ..) => visit(place),
        ExprKind::Call(call) if let Callee::Place(callee) = &call.callee => visit(callee),
        _ => {}
    });
}
