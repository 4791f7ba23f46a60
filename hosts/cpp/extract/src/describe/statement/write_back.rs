//! A copy that is changed and stored back. As a reference it would change the original sooner, so what the statements
//! between read must be no part of that: it is described as the source of a reference that outlasts such a change.

use sysm_facts::{Depth, Op, Pointer, SiteId, Storage, Target};

use crate::describe::Describer;
use crate::eligible::WriteBack;
use crate::tree::Node;

pub(super) struct Staged<'u> {
    plan: WriteBack<'u>,
    /// The index of its declaration.
    start: usize,
    /// The first operation and the first site of each of its statements so far.
    marks: Vec<(usize, usize)>,
}

impl<'u> Describer<'_, 'u> {
    /// Comes before the statement at `index`.
    pub(super) fn stage(&self, staged: &mut Option<Staged<'u>>, statements: &[Node<'u>], index: usize) {
        // A handler or a destructor would run after an allocation has failed.
        if staged.is_none() && self.lifetimes.landing_pads.is_empty() {
            *staged = self.sites.write_back(&statements[index..]).map(|plan| Staged {
                plan,
                start: index,
                marks: Vec::new(),
            });
        }
        if let Some(staged) = staged {
            staged.marks.push((self.facts.position() as usize, self.site_count()));
        }
    }

    /// Comes after the statement at `index`.
    pub(super) fn settle(&mut self, staged: &mut Option<Staged<'u>>, index: usize) -> Option<()> {
        let Staged { plan, marks, .. } = staged.take_if(|it| it.start + it.plan.store == index)?;
        let WriteBack { mut candidate, variable, first_guarded, store } = plan;
        let (copy, ops) = (self.names.object_of(variable)?, &self.facts.function().ops);
        let original = ops[marks[0].0..marks[1].0].iter().find_map(|(op, _)| match *op {
            Op::Alias { variable, source, .. } if variable == copy => Some(source),
            _ => None,
        })?;
        let is_known = |(op, _): &(Op, _)| match op {
            Op::Call(call) => {
                let facts = self.context.facts.borrow();
                facts.callees.get(&call.callee).is_some_and(|it| matches!(it.target, Target::Modelled(_)))
            }
            _ => !matches!(op, Op::Unknown { .. }),
        };
        if !ops[marks[1].0..marks[store].0].iter().all(is_known) {
            return None;
        }
        let read = Vec::from_iter(ops[marks[first_guarded].0..marks[store].0].iter().flat_map(|(op, _)| read_by(op)));
        let (span, ty) = (candidate.site.span, self.symbol(candidate.ty));
        let read =
            Vec::from_iter(read.into_iter().map(|(at, is_deep)| if is_deep { self.reach(at, span) } else { at }));
        let source = self.union(read, span);
        let moves = (marks[0].1..marks[1].1).chain(marks[store].1..self.site_count());
        candidate.site.replaces = moves.map(|site| SiteId(site as u32)).collect();
        let (object, at) = self.allocate_object(ty, Storage::Temporary, span);
        self.alias(candidate, object, source);
        self.push(Op::Destroy { at: original, ty }, span);
        self.may_use(at, span);
        Some(())
    }
}

/// The addresses that `op` reads at, each with whether it follows the pointers there.
fn read_by(op: &Op) -> Vec<(Pointer, bool)> {
    match *op {
        Op::Read { at, .. } | Op::Copy { from: at, .. } | Op::Move { from: at, .. } => vec![(at, false)],
        Op::Call(ref call) => call.given().map(|(_, it)| (it.at, it.depth != Depth::Leaf)).collect(),
        _ => Vec::new(),
    }
}
