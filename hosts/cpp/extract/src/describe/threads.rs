//! Threads that meet through a file. A use of one changes the world only in a program that both starts a thread and
//! leads files to one, so each of the two adds a body that the use then finds.

use sysm_base::Span;
use sysm_facts::{Builder, Call, Object, Op, Path, Symbol, Target};
use sysm_models::{FunctionModel, Kind};

use crate::body::FIRST_PARAMETER;
use crate::describe::{Context, Described, Describer, Work, library_overriders};
use crate::tree::Node;

fn other_threads() -> Symbol {
    Symbol::named("other threads")
}

/// A body that may change all that other code can reach.
pub(super) fn changes_anything(symbol: Symbol) -> Described {
    let (mut body, span) = (Builder::new(symbol, "unknown code", 0), Span::default());
    let world = body.borrow(Object::WORLD, span);
    let at = body.follow(world, Path::Inside, span);
    body.push(Op::Write { at, ty: Symbol::ANY }, span);
    Described { function: body.finish(span), text: None }
}

pub(super) fn channel(context: &Context<'_>, symbol: Symbol) -> Described {
    let (mut body, span) = (Builder::new(symbol, "another thread", FIRST_PARAMETER), Span::default());
    let key = context.key("another thread", Target::Registered(other_threads()));
    body.push(Op::Call(Box::new(Call::new(key, Vec::new()))), span);
    Described { function: body.finish(span), text: None }
}

impl<'u> Describer<'_, 'u> {
    pub fn meet_threads(&mut self, call: &Node<'u>, model: &FunctionModel, span: Span) {
        let context = self.context;
        if model.starts_thread {
            context.request(Work::ChangesAnything(other_threads()));
        }
        model.connects.iter().for_each(|name| context.request(Work::Channel(library_overriders(name))));
        // `std::cin` and `std::cout` go through C's files.
        let is_standard_stream = |node: &Node<'u>| {
            node.referenced().is_some_and(|it| {
                it.has_global_storage() && context.types.is(it.ty(), Kind::Stream) && it.is_standard()
            })
        };
        if model.uses_file || (!model.runs.is_empty() && call.any(&is_standard_stream)) {
            self.push_call(context.key("FILE", Target::Registered(library_overriders("FILE"))), Vec::new(), span);
        }
    }
}
