//! Walks over statements, expressions and places.

use super::tree::{Block, Expr, ExprKind, Place, Source, Step, Stmt, StmtKind, Var};

/// Writes each walk once, for shared and for mutable references.
macro_rules! walks {
    ($iter:ident, $operands:ident, $parts:ident, $blocks:ident, $places:ident, $exprs:ident, $walk:ident $(, $mut:tt)?) => {
        impl<'p> Expr<'p> {
            /// Visits its direct operands, or the indices of its place.
            pub fn $operands(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Expr<'p>)) {
                match &$($mut)? self.kind {
                    ExprKind::Integer(_) | ExprKind::Real(_) | ExprKind::Boolean(_) | ExprKind::Text(_) | ExprKind::Blank(_) => {}
                    ExprKind::Place(place) => place.$operands(visit),
                    ExprKind::Unary(_, operand) => visit(operand),
                    ExprKind::Binary(_, operands) => operands.$iter().for_each(visit),
                    ExprKind::List(_, operands) | ExprKind::Range(_, operands) | ExprKind::Builtin(_, _, operands) => {
                        operands.$iter().for_each(visit);
                    }
                    ExprKind::Record(_, _, fields) => fields.$iter().for_each(|(_, value)| visit(value)),
                }
            }

            /// Visits its parts at every depth, and then itself.
            pub fn $exprs(&$($mut)? self, visit: &mut dyn FnMut(&$($mut)? Expr<'p>)) {
                self.$operands(&mut |operand| operand.$exprs(visit));
                visit(self);
            }

            /// Visits every place in it, each after those in its indices.
            pub fn $places(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Place<'p>)) {
                self.$exprs(&mut |expr| {
                    if let ExprKind::Place(place) = &$($mut)? expr.kind {
                        visit(place);
                    }
                });
            }
        }

        impl<'p> Place<'p> {
            /// Visits its indices.
            pub fn $operands(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Expr<'p>)) {
                for (step, _) in &$($mut)? self.steps {
                    if let Step::Element(index) = step {
                        visit(index);
                    }
                }
            }
        }

        impl<'p> Stmt<'p> {
            /// Its operands, and the places that it names outside them.
            pub fn $parts(&$($mut)? self) -> (&$($mut)? [Expr<'p>], [Option<&$($mut)? Place<'p>>; 2]) {
                use StmtKind::*;
                let (operand, places) = match &$($mut)? self.kind {
                    Call(target, _, arguments) => return (arguments, [target.$iter().next(), None]),
                    Generate(target, series, _) => return (&$($mut)? series.operands, [Some(target), None]),
                    Assign(place, value) | Append(place, value) | Extend(place, value) => (Some(value), [Some(place), None]),
                    Check(value) | Observe(_, value) | If(value, ..) | Return(Some(value)) => (Some(value), [None, None]),
                    Callable(place, _) | Defer(place, _) | Raise(place) => (None, [Some(place), None]),
                    Each(element, list, _) => (None, [Some(list), Some(element)]),
                    Loop(_) | Break | Continue | Return(None) => (None, [None, None]),
                };
                (operand.map(walks!(@slice $($mut)?)).unwrap_or_default(), places)
            }

            pub fn $blocks(&$($mut)? self) -> impl Iterator<Item = &$($mut)? Block<'p>> {
                use StmtKind::*;
                match &$($mut)? self.kind {
                    If(_, then, otherwise) => [Some(then), Some(otherwise)],
                    Loop(body) | Generate(_, _, body) | Each(_, _, body) | Defer(_, body) => [Some(body), None],
                    _ => [None, None],
                }
                .into_iter()
                .flatten()
            }

            /// Visits its operands and its targets' indices, but not their parts, nor anything in its blocks.
            pub fn $operands(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Expr<'p>)) {
                let (operands, places) = self.$parts();
                operands.$iter().for_each(&mut *visit);
                places.into_iter().flatten().for_each(|place| place.$operands(visit));
            }

            /// Visits its expressions at every depth, but not those in its blocks.
            pub fn $exprs(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Expr<'p>)) {
                self.$operands(&mut |operand| operand.$exprs(visit));
            }

            /// Visits the places in its operands and then its target, but none in its blocks.
            pub fn $places(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Place<'p>)) {
                self.$operands(&mut |operand| operand.$places(visit));
                self.$parts().1.into_iter().flatten().for_each(visit);
            }
        }

        /// Visits statements at every depth, each before those in its blocks.
        pub(crate) fn $walk<'a, 'p>(block: &'a $($mut)? [Stmt<'p>], visit: &mut impl FnMut(walks!(@stmt 'a, 'p $(, $mut)?))) {
            for statement in block {
                visit(statement);
                statement.$blocks().for_each(|block| $walk(block, visit));
            }
        }
    };
    (@slice) => { std::slice::from_ref };
    (@slice mut) => { std::slice::from_mut };
    (@stmt $a:lifetime, $p:lifetime) => { &$a Stmt<$p> };
    (@stmt $a:lifetime, $p:lifetime, mut) => { &mut Stmt<$p> };
}

walks!(iter, operands, parts, blocks, places, exprs, walk);
walks!(iter_mut, operands_mut, parts_mut, blocks_mut, places_mut, exprs_mut, walk_mut, mut);

/// Visits `block` after the blocks within it.
pub(crate) fn walk_blocks<'p>(block: &mut Block<'p>, visit: &mut impl FnMut(&mut Block<'p>)) {
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| walk_blocks(inner, visit));
    visit(block);
}

/// Whether control may reach the end of `block`.
pub(crate) fn falls_through(block: &[Stmt]) -> bool {
    block.last().is_none_or(|last| match &last.kind {
        StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => false,
        StmtKind::If(_, then, otherwise) => falls_through(then) || falls_through(otherwise),
        StmtKind::Loop(body) => breaks(body),
        _ => true,
    })
}

fn breaks(body: &[Stmt]) -> bool {
    body.iter().any(|statement| match statement.kind {
        StmtKind::Break => true,
        _ => !statement.is_loop() && statement.blocks().any(|block| breaks(block)),
    })
}

impl Stmt<'_> {
    pub fn reads_file(&self) -> bool {
        matches!(&self.kind, StmtKind::Generate(_, series, _) if series.source != Source::Range)
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.kind, StmtKind::Loop(_) | StmtKind::Generate(..) | StmtKind::Each(..))
    }
}

impl Expr<'_> {
    pub fn mentions(&self, variable: Var) -> bool {
        let mut found = false;
        self.places(&mut |place| found |= place.root == variable);
        found
    }
}
