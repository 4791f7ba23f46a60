//! The summaries of calls that have no body and no model.

use std::collections::BTreeSet;

use crate::{Argument, Call, Depth, Effect, Level, Node, Passing, Summary, Symbol};

const CHANGES_THE_WORLD: Effect = Effect::Write { at: Node::World, ty: Symbol::ANY };

impl Summary {
    /// The worst case: it may change and keep all that it can reach.
    pub(crate) fn unknown(call: &Call, has_stable_parts: impl Fn(Symbol) -> bool) -> Self {
        let mut effects = BTreeSet::from([CHANGES_THE_WORLD]);
        for (slot, argument) in call.given() {
            // An object that was made for the call ends with it.
            let mut level = if argument.passing == Passing::Given { Level::Next } else { Level::Inside };
            // A pointer into a string that is returned lasts only by a compiler's choice. It is told apart as an heir.
            if argument.passing == Passing::Result && argument.depth == Depth::Leaf && !has_stable_parts(argument.ty) {
                effects.insert(Effect::Move { from: Node::Unseen, to: Node::Argument(slot, Level::Exact) });
                level = Level::Next;
            }
            effects.insert(Effect::Store { at: Node::Unseen, value: Node::Argument(slot, level) });
            let levels = [Level::Exact, Level::Next, Level::Beyond];
            effects.extend(levels.map(|level| Effect::Write { at: Node::Argument(slot, level), ty: Symbol::ANY }));
        }
        Summary { effects }
    }

    /// The assumption about a library's function with no body and no model. It may put any pointer that it is
    /// given into all that its arguments reach, and keeps for good only what is keepable or passed as an address.
    pub(crate) fn assumed(call: &Call, has_stable_parts: impl Fn(Symbol) -> bool) -> Self {
        let is_writable = |argument: &Argument| argument.passing != Passing::Constant;
        let mut effects = BTreeSet::from([CHANGES_THE_WORLD]);
        for (slot, argument) in call.given() {
            let own = Node::Argument(slot, Level::Inside);
            let mut targets = Vec::from_iter(is_writable(argument).then_some(own));
            if argument.depth == Depth::Deep && argument.passing != Passing::Result {
                targets.extend([Level::Next, Level::Beyond].map(|level| Node::Argument(slot, level)));
            }
            effects.extend(targets.iter().map(|&at| Effect::Write { at, ty: Symbol::ANY }));
            if argument.passing == Passing::Address || argument.is_keepable {
                effects.insert(Effect::Store { at: Node::Unseen, value: own });
            }
            // What it leaves in a target may be an object of its own making, which leads on to any of the pointers.
            if argument.depth != Depth::Leaf && !targets.is_empty() {
                effects
                    .extend(targets.iter().chain([&Node::Fresh]).map(|&at| Effect::Store { at, value: Node::Fresh }));
                effects.insert(Effect::Store { at: Node::Fresh, value: Node::World });
                if argument.passing != Passing::Result {
                    let held = [Level::Next, Level::Beyond].map(|level| Node::Argument(slot, level));
                    effects.extend(held.map(|value| Effect::Store { at: Node::Fresh, value }));
                }
                targets.push(Node::Fresh);
            }
            if is_writable(argument) && argument.depth != Depth::Leaf {
                effects.insert(Effect::Store { at: own, value: Node::World });
            }
            for (other, source) in
                call.given().filter(|&(other, given)| other != slot && given.passing != Passing::Result)
            {
                // An object that was made for the call ends with it, so its own address isn't kept.
                let levels: &[Level] = match source.passing {
                    Passing::Given => &[Level::Next, Level::Beyond],
                    _ => &[Level::Inside, Level::Next, Level::Beyond],
                };
                for &level in levels {
                    let value = Node::Argument(other, level);
                    effects.extend(targets.iter().map(|&at| Effect::Store { at, value }));
                }
                if [argument, source].iter().all(|each| is_writable(each) && has_stable_parts(each.ty)) {
                    effects.insert(Effect::Move { from: Node::Argument(other, Level::Exact), to: own });
                }
            }
        }
        Summary { effects }
    }
}
