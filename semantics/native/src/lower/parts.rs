//! Parts that are reached by index: reading them, and assigning to them.

use sysm_base::Span;
use sysm_calculus::resolved::{self as tree, SelectorKind};

use super::builder::Builder;
use crate::ir::*;

/// Longer selections are cut, since each index looks at the place so far.
const LONGEST_SELECTION: usize = 64;

/// A step to a part, whose index has yet to be lowered.
pub(super) enum Selector<'a, 'p> {
    Field(&'p str),
    Index(&'a tree::Expr<'p>),
}

impl<'p> Builder<'_, 'p> {
    pub fn select(&mut self, owner: &tree::Expr<'p>, selectors: &[tree::Selector<'p>]) -> Expr<'p> {
        let mut value = self.operand(owner);
        for (number, selector) in (1..).zip(selectors) {
            let later = self.later(selector.index());
            if later.disturbs(&value) || number % LONGEST_SELECTION == 0 {
                value = self.settle(value, "list");
            } else if let Some(place) = value.place().filter(|_| self.must_precede(&value, &later)) {
                self.probe(place, value.at.0);
            }
            let mut place = self.as_place(value, "list");
            let step = match &selector.kind {
                SelectorKind::Field(name) => Step::Field(name),
                SelectorKind::Index(index) => {
                    let index = self.operand(index);
                    Step::Element(self.respelled(index))
                }
            };
            place.steps.push((step, At(selector.span)));
            value = ExprKind::Place(place).at(At(selector.span));
        }
        value
    }

    /// Spelling an index alike throughout shows that an element goes back where it came from.
    pub fn respelled(&self, index: Expr<'p>) -> Expr<'p> {
        self.indices.iter().find(|(written, _)| *written == index).map_or(index, |(_, held)| held.clone())
    }

    pub fn assign_by_index(&mut self, update: &tree::Update<'p>, span: Span) {
        let selectors = Vec::from_iter(update.selectors.iter().map(|selector| match &selector.kind {
            SelectorKind::Field(name) => Selector::Field(name),
            SelectorKind::Index(index) => Selector::Index(index),
        }));
        self.assign_part(self.place(&update.place, Access::Write), &selectors, update.operator, &update.value, span);
    }

    pub fn assign_part(
        &mut self,
        mut target: Place<'p>,
        selectors: &[Selector<'_, 'p>],
        operator: Option<BinaryOp>,
        value: &tree::Expr<'p>,
        span: Span,
    ) {
        let (at, mut settled) = (At(span), Vec::new());
        let indices = Vec::from_iter(
            selectors.iter().filter_map(|it| if let Selector::Index(index) = it { Some(*index) } else { None }),
        );
        let later = self.later(indices[1..].iter().copied().chain([value]));
        let mut repeats = operator.is_some() || selectors.len() > 1 || !target.steps.is_empty();
        value.walk(&mut |part| repeats |= matches!(part.kind, tree::ExprKind::Builtin(_, Builtin::Get)));
        for selector in selectors {
            let step = match *selector {
                Selector::Field(name) => Step::Field(name),
                Selector::Index(index) => {
                    let written = self.operand(index);
                    let written = self.respelled(written);
                    // Such an index is evaluated more than once, and not always before the target's own steps.
                    let is_simple =
                        written.place().is_some_and(|place| place.steps.is_empty() || self.is_one_line(span, span));
                    let is_repeated = repeats && (!is_simple || written.mentions(target.root));
                    if !is_repeated && !self.must_precede(&written, &later) {
                        Step::Element(written)
                    } else {
                        let index = self.settle(written.clone(), "index");
                        settled.extend((!later.disturbs(&written)).then(|| (written, index.clone())));
                        Step::Element(index)
                    }
                }
            };
            target.steps.push((step, at));
        }
        let outer = self.indices.len();
        self.indices.append(&mut settled);
        match operator {
            None => self.assign(target.clone(), value, span),
            Some(operator) => {
                let old = self.before(ExprKind::Place(target.with(Access::Read)).at(at), value);
                let change = Expr::binary(operator, old, self.operand(value), at);
                self.push(StmtKind::Assign(target.clone(), change), span);
            }
        }
        self.indices.truncate(outer);
        self.expect_changeable(&target, span);
    }

    /// Faults if `target`, which has just been assigned, lies within a string. The assignment itself can't tell, since
    /// others like it stand in for changes to a variable that is written back only later.
    pub fn expect_changeable(&mut self, target: &Place<'p>, span: Span) {
        // Every part of a string is one too, so the last index shows it.
        let depth = target.steps.iter().rposition(|(step, _)| matches!(step, Step::Element(_))).unwrap_or_default();
        let owner = Place { root: target.root, steps: target.steps[..depth].to_vec(), access: Access::Probe };
        self.check_put(vec![ExprKind::Place(owner).at(At(span))], span);
    }

    pub fn check_put(&mut self, operands: Vec<Expr<'p>>, span: Span) {
        self.push(StmtKind::Check(ExprKind::Builtin(Shape::Never, Builtin::Put, operands).at(At(span))), span);
    }
}
