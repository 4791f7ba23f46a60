//! Finding, counting and renaming the variables of statements.

use rustc_hash::FxHashMap;

use crate::ir::*;

pub(super) type Mentions = FxHashMap<Var, usize>;

pub(super) fn each_place<'p>(block: &[Stmt<'p>], visit: &mut impl FnMut(&Place<'p>)) {
    walk(block, &mut |statement| statement.places(visit));
}

pub(super) fn each_place_mut<'p>(block: &mut [Stmt<'p>], visit: &mut impl FnMut(&mut Place<'p>)) {
    walk_mut(block, &mut |statement| statement.places_mut(visit));
}

pub(super) fn count_into(mentions: &mut Mentions, block: &[Stmt]) {
    each_place(block, &mut |place| *mentions.entry(place.root).or_default() += 1);
}

pub(super) fn mentions(block: &[Stmt]) -> Mentions {
    let mut mentions = Mentions::default();
    count_into(&mut mentions, block);
    mentions
}

pub(super) fn rename(block: &mut [Stmt], names: &FxHashMap<Var, Var>) {
    each_place_mut(block, &mut |place| place.root = names.get(&place.root).copied().unwrap_or(place.root));
}

/// How many statements there are at all depths.
pub(super) fn size(block: &[Stmt]) -> usize {
    let mut size = 0;
    walk(block, &mut |_| size += 1);
    size
}

impl Expr<'_> {
    /// The variable that it is the length of.
    pub(super) fn measured(&self) -> Option<Var> {
        if let ExprKind::Unary(UnaryOp::Len, operand) = &self.kind { operand.variable_read() } else { None }
    }
}

impl Place<'_> {
    pub(super) fn element(list: Var, index: Var, access: Access, at: At) -> Self {
        Place { root: list, steps: vec![(Step::Element(Expr::variable(index, Access::Read, at)), at)], access }
    }
}

impl Stmt<'_> {
    pub(super) fn alone(&self) -> &[Self] {
        std::slice::from_ref(self)
    }

    pub(super) fn mentions(&self, variable: Var) -> bool {
        let mut found = false;
        each_place(self.alone(), &mut |place| found |= place.root == variable);
        found
    }

    /// Whether one of its operands is the whole of a variable that is `wanted`.
    pub(super) fn passes(&self, wanted: impl Fn(Var) -> bool) -> bool {
        self.parts().0.iter().filter_map(Expr::variable_read).any(wanted)
    }

    /// The target and the source, if it copies one variable to another.
    pub(super) fn copied(&self) -> Option<(Var, Var)> {
        if let StmtKind::Assign(target, value) = &self.kind {
            target.variable().zip(value.variable_read())
        } else {
            None
        }
    }

    /// The variable to which it gives a new list or an empty dict.
    pub(super) fn born(&self) -> Option<Var> {
        match &self.kind {
            StmtKind::Assign(
                target,
                Expr {
                    kind: ExprKind::List(..) | ExprKind::Range(..) | ExprKind::Builtin(_, Builtin::Dict, _), ..
                },
            ) => target.variable(),
            _ => None,
        }
    }

    /// The variable that it appends to the whole of `list`.
    pub(super) fn appended(&self, list: Var) -> Option<Var> {
        match &self.kind {
            StmtKind::Append(target, value) if target.variable() == Some(list) => value.variable_read(),
            _ => None,
        }
    }

    /// The variable that it loops over.
    pub(super) fn looped(&self) -> Option<Var> {
        if let StmtKind::Each(_, list, _) = &self.kind { list.variable() } else { None }
    }
}
