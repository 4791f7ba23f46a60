//! The meaning of operations and summaries, in a few simple steps. Analysis and checker both start from these.

use std::borrow::Cow;
use std::ops::Range;

use crate::program::SummarySource;
use crate::{
    Call, Depth, Effect, Function, Inferred, Level, Need, Node, Object, Op, Passing, Path, Pointer, Program, SiteId,
    Summary, Symbol, Table,
};

/// A step of an operation. Those that share a name with an [`Op`] mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Borrow {
        into: Pointer,
        object: Object,
    },
    Flow {
        into: Pointer,
        from: Pointer,
        path: Path,
    },
    Load {
        into: Pointer,
        from: Pointer,
    },
    Store {
        at: Pointer,
        value: Pointer,
    },
    /// Pointers into `from` may come to lead into `to`.
    Inherit {
        from: Pointer,
        to: Pointer,
    },
    Read {
        at: Pointer,
        need: Need,
    },
    /// The value may change. That alone doesn't need the old one.
    Change {
        at: Pointer,
        ty: Symbol,
    },
    Refill {
        at: Pointer,
        ty: Symbol,
    },
    End {
        at: Pointer,
    },
    /// The copy of a site, which reads `from`.
    Copy {
        from: Pointer,
        to: Pointer,
        site: SiteId,
    },
    Alias {
        site: SiteId,
        variable: Object,
        source: Pointer,
    },
    Identify {
        at: Pointer,
        against: Option<Pointer>,
    },
}

impl Step {
    /// The address whose value it reads or changes.
    pub fn accessed(&self) -> Option<Pointer> {
        match *self {
            Step::Read { need, .. } if need.only_keeps_alive() => None,
            Step::Read { at, .. } | Step::Copy { from: at, .. } | Step::Change { at, .. } | Step::Refill { at, .. } => {
                Some(at)
            }
            _ => None,
        }
    }
}

/// A function with each operation replaced by its steps, and each call by its summary.
#[derive(Clone, Debug)]
pub struct Expanded {
    /// What holds on entry, then the steps of each operation.
    pub steps: Vec<Step>,
    pub pointers: usize,
    /// How many objects they name. Those past the function's own are what its calls make.
    pub objects: usize,
    pub own_objects: usize,
    starts: Vec<u32>,
    calls: Vec<CallSteps>,
    /// A pointer to the world, if a site has `is_refilled_unobserved`. Any callee may name the source of such a site.
    world: Option<Pointer>,
}

/// What is kept of the expansion of one call.
#[derive(Clone, Debug)]
struct CallSteps {
    op: usize,
    /// For each slot, all that the argument reaches.
    reaches: Vec<Option<Pointer>>,
    is_assumed: bool,
}

impl Expanded {
    pub fn new(program: &Program, summaries: &Table<Symbol, Inferred>, function: &Function) -> Self {
        let mut expanded = Expanded {
            steps: Vec::with_capacity(function.ops.len() * 2),
            pointers: function.pointers,
            objects: function.objects.len(),
            own_objects: function.objects.len(),
            starts: Vec::with_capacity(function.ops.len() + 1),
            calls: Vec::new(),
            world: None,
        };
        if function.sites.iter().any(|site| site.is_refilled_unobserved) {
            expanded.world = Some(expanded.inside(Object::WORLD));
        }
        expanded.enter(function);
        for (op, _) in &function.ops {
            expanded.starts.push(expanded.steps.len() as u32);
            match op {
                Op::Call(call) => expanded.call(program, summaries, call),
                _ => expanded.op(op),
            }
        }
        expanded.starts.push(expanded.steps.len() as u32);
        expanded
    }

    pub fn of_ops(&self, ops: Range<u32>) -> &[Step] {
        &self.steps[self.starts[ops.start as usize] as usize..self.starts[ops.end as usize] as usize]
    }

    /// The steps of all operations, without what holds on entry.
    pub fn body(&self) -> &[Step] {
        &self.steps[self.starts[0] as usize..]
    }

    pub fn of_op(&self, op: usize) -> &[Step] {
        self.of_ops(op as u32..op as u32 + 1)
    }

    /// Each step of the body, with the index of its operation.
    pub fn by_op(&self) -> impl Iterator<Item = (usize, Step)> {
        (0..self.starts.len() - 1).flat_map(|op| self.of_op(op).iter().map(move |&step| (op, step)))
    }

    fn call_at(&self, op: usize) -> Option<&CallSteps> {
        self.calls.binary_search_by_key(&op, |call| call.op).ok().map(|found| &self.calls[found])
    }

    /// For each slot of the call at `op`, the pointer to all that its argument reaches.
    pub fn reaches(&self, op: usize) -> &[Option<Pointer>] {
        self.call_at(op).map_or(&[], |call| &call.reaches)
    }

    /// Whether the call at `op` rests on the assumption about libraries.
    pub fn is_assumed(&self, op: usize) -> bool {
        self.call_at(op).is_some_and(|call| call.is_assumed)
    }

    fn define(&mut self, step: impl FnOnce(Pointer) -> Step) -> Pointer {
        let into = Pointer(self.pointers as u32);
        self.pointers += 1;
        self.steps.push(step(into));
        into
    }

    fn follow(&mut self, from: Pointer, path: Path) -> Pointer {
        self.define(|into| Step::Flow { into, from, path })
    }

    fn load(&mut self, from: Pointer) -> Pointer {
        self.define(|into| Step::Load { into, from })
    }

    fn inside(&mut self, object: Object) -> Pointer {
        let whole = self.define(|into| Step::Borrow { into, object });
        self.follow(whole, Path::Inside)
    }

    fn enter(&mut self, function: &Function) {
        for slot in 0..function.slots {
            let (objects, mut at) = (Object::of_slot(slot), Pointer(slot as u32));
            self.steps.push(Step::Borrow { into: at, object: objects[0] });
            for &object in &objects[1..] {
                let value = self.inside(object);
                self.steps.push(Step::Store { at, value });
                at = value;
            }
            self.steps.push(Step::Store { at, value: at });
        }
    }

    fn op(&mut self, op: &Op) {
        let read = |at| Step::Read { at, need: Need::Possible };
        match *op {
            Op::Borrow { into, object } => self.steps.push(Step::Borrow { into, object }),
            Op::Flow { into, from, path } => self.steps.push(Step::Flow { into, from, path }),
            Op::Load { into, from } => self.steps.push(Step::Load { into, from }),
            Op::Store { at, value } => self.steps.push(Step::Store { at, value }),
            Op::Read { at, need } => self.steps.push(Step::Read { at, need }),
            Op::Write { at, ty } => self.steps.extend([read(at), Step::Change { at, ty }]),
            Op::Refill { at, ty } => self.steps.push(Step::Refill { at, ty }),
            Op::Destroy { at, ty } => self.steps.push(Step::Change { at, ty }),
            Op::End { at } => self.steps.push(Step::End { at }),
            Op::Copy { from, to, site, has_pointers } => {
                self.steps.push(site.map_or(read(from), |site| Step::Copy { from, to, site }));
                self.copy_pointers(from, to, has_pointers);
            }
            Op::Move { from, to, ty, has_pointers } => {
                self.steps.extend([read(from), Step::Change { at: from, ty }, Step::Inherit { from, to }]);
                self.copy_pointers(from, to, has_pointers);
            }
            Op::Alias { site, variable, source } => self.steps.push(Step::Alias { site, variable, source }),
            Op::Identify { at, against } => self.steps.push(Step::Identify { at, against }),
            Op::Unknown { at } => {
                let (all, world) = (self.follow(at, Path::Reach), self.inside(Object::WORLD));
                self.steps.push(Step::Store { at: world, value: all });
                self.steps.extend([all, world].map(|at| Step::Change { at, ty: Symbol::ANY }));
                self.steps.push(read(all));
                self.steps.extend(self.world.map(read));
            }
            Op::Call(_) | Op::Fact(_) | Op::Hint(_) => {}
        }
    }

    fn copy_pointers(&mut self, from: Pointer, to: Pointer, has_pointers: bool) {
        if has_pointers {
            let value = self.load(from);
            self.steps.push(Step::Store { at: to, value });
        }
    }

    fn call(&mut self, program: &Program, summaries: &Table<Symbol, Inferred>, call: &Call) {
        let summary_source = program.summary_source(call.callee);
        let unknown = || Cow::Owned(Summary::unknown(call, |ty| program.has_stable_parts(ty)));
        let summary = match summary_source {
            SummarySource::Model => program.model(call.callee).map_or_else(unknown, Cow::Borrowed),
            SummarySource::Bodies(symbol) => match summaries.get(&symbol) {
                Some(Inferred { is_abandoned: true, .. }) => unknown(),
                found => found.map(|found| Cow::Borrowed(&found.summary)).unwrap_or_default(),
            },
            SummarySource::Assumption => Cow::Owned(Summary::assumed(call, |ty| program.has_stable_parts(ty))),
            SummarySource::Unknown => unknown(),
        };
        let mut frame = Frame { arguments: vec![None; call.arguments.len()], nodes: Vec::new() };
        for (slot, argument) in call.given() {
            let actual = if summary.effects.contains(&Effect::Widen(slot)) {
                Actual { at: self.follow(argument.at, Path::Around), is_leaf: false, path: Path::Around }
            } else {
                Actual { at: argument.at, is_leaf: argument.depth == Depth::Leaf, path: Path::Inside }
            };
            frame.arguments[slot as usize] = Some(actual);
        }
        summary.effects.iter().for_each(|&effect| self.apply(effect, &mut frame));
        // The callee has its arguments all the while, so it may read them after any of its changes.
        let mut reaches = vec![None; call.arguments.len()];
        for (slot, _) in call.given().filter(|(_, argument)| argument.passing != Passing::Result) {
            let Some(Actual { mut at, is_leaf, path }) = frame.arguments[slot as usize] else { continue };
            if !is_leaf {
                at = self.follow(at, Path::Reach);
            }
            if path == Path::Around {
                at = self.follow(at, path);
            }
            self.steps.push(Step::Read { at, need: Need::Possible });
            reaches[slot as usize] = Some(at);
        }
        let synchronises = summary.effects.iter().any(|effect| matches!(effect, Effect::Write { at: Node::World, .. }));
        let may_read_world = synchronises || summary_source != SummarySource::Model;
        if may_read_world && let Some(at) = self.world {
            self.steps.push(Step::Read { at, need: Need::Possible });
        }
        for (slot, at) in call.given().filter_map(|(slot, argument)| Some((slot, argument.covers?))) {
            let is_own = |node| matches!(node, Node::Argument(own, Level::Exact | Level::Inside) if own == slot);
            if summary.effects.iter().any(|effect| matches!(*effect, Effect::Write { at, .. } if is_own(at))) {
                self.steps.push(Step::Read { at, need: Need::Alive });
            }
        }
        self.calls.push(CallSteps {
            op: self.starts.len() - 1,
            reaches,
            is_assumed: summary_source == SummarySource::Assumption,
        });
    }

    fn apply(&mut self, effect: Effect, frame: &mut Frame) {
        let step = match effect {
            Effect::Store { at, .. } if frame.is_leaf(at) => None,
            Effect::Store { at, value } => self.both(at, value, frame).map(|(at, value)| Step::Store { at, value }),
            Effect::Move { from, to } => self.both(from, to, frame).map(|(from, to)| Step::Inherit { from, to }),
            Effect::Write { at, ty } => self.node(at, frame).map(|at| Step::Change { at, ty }),
            Effect::Identify(at) => self.node(at, frame).map(|at| Step::Identify { at, against: None }),
            Effect::FollowsEscaped => self.node(Node::World, frame).map(|at| Step::Read { at, need: Need::Possible }),
            Effect::Widen(_) => None,
        };
        self.steps.extend(step);
    }

    fn both(&mut self, one: Node, other: Node, frame: &mut Frame) -> Option<(Pointer, Pointer)> {
        Some((self.node(one, frame)?, self.node(other, frame)?))
    }

    /// A pointer to what `node` stands for in this call, unless that is nothing.
    fn node(&mut self, node: Node, frame: &mut Frame) -> Option<Pointer> {
        if let Some(&(_, known)) = frame.nodes.iter().find(|(known, _)| *known == node) {
            return Some(known);
        }
        let pointer = match node {
            Node::World => self.inside(Object::WORLD),
            Node::Unseen => self.inside(Object::UNSEEN),
            Node::Fresh => {
                self.objects += 1;
                self.inside(Object(self.objects as u32 - 1))
            }
            Node::Argument(slot, level) => {
                let Actual { at, is_leaf, path } = (*frame.arguments.get(slot as usize)?)?;
                let further = match level {
                    Level::Exact => return Some(at),
                    Level::Inside => at,
                    _ if is_leaf => return None,
                    Level::Next => self.load(at),
                    Level::Second | Level::Third | Level::Further | Level::Beyond => {
                        let nearer = match level {
                            Level::Third => Level::Second,
                            Level::Further => Level::Third,
                            _ => Level::Next,
                        };
                        let nearer = self.node(Node::Argument(slot, nearer), frame)?;
                        let first = self.load(nearer);
                        if matches!(level, Level::Further | Level::Beyond) {
                            self.follow(first, Path::Reach)
                        } else {
                            first
                        }
                    }
                };
                self.follow(further, path)
            }
        };
        frame.nodes.push((node, pointer));
        Some(pointer)
    }
}

/// An argument as the callee may use it.
#[derive(Clone, Copy)]
struct Actual {
    at: Pointer,
    is_leaf: bool,
    /// What the callee may reach from an address: its parts, or the whole object around it.
    path: Path,
}

/// The pointers that stand for the nodes of one call's summary.
struct Frame {
    arguments: Vec<Option<Actual>>,
    nodes: Vec<(Node, Pointer)>,
}

impl Frame {
    fn is_leaf(&self, node: Node) -> bool {
        let Node::Argument(slot, _) = node else { return false };
        self.arguments.get(slot as usize).copied().flatten().is_some_and(|actual| actual.is_leaf)
    }
}
