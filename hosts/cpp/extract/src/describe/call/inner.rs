//! What happens within a call, in an order that its operations don't show.

use sysm_base::Span;
use sysm_facts::{Op, Share, Target};
use sysm_models::{Calls, Copies, FunctionModel, Home, Kind};

use super::operands::{Call, Operand};
use crate::describe::{Describer, Work, destructors_behind, erased_destructors, library_overriders, other_threads};
use crate::tree::{Cursor, Family, Node, Type, Unread, symbol_of};

impl<'u> Describer<'_, 'u> {
    /// `assign` and the like may begin to overwrite their object before they have read their arguments.
    pub fn overwrite_while_reading(&mut self, call: &Call<'_, 'u>) {
        if call.model.is_some_and(|model| model.refills)
            && !call.arguments.is_empty()
            && let Some(Operand { at: Some(at), parameter, .. }) = call.object
        {
            self.push(Op::Destroy { at, ty: self.types.written(parameter) }, call.span);
        }
    }

    /// Whether a library's function may read an argument after it has changed something that this could lie in. The
    /// standard lets a container be given one of its own elements.
    pub fn may_read_late(&self, call: &Call<'_, 'u>, runs_program: bool) -> bool {
        let only_inserts = call.model.is_some_and(|model| {
            !model.refills
                && (model.copies == Some(Copies::Last) || (model.copies.is_some() && call.arguments.len() == 1))
        });

        (call.model.is_some() || call.is(Cursor::is_standard) || self.is_sealed(call))
            && (runs_program || !only_inserts || call.offered().count() > 1)
    }

    /// Notes what `call` lets the functions do that its operations from `first` on run. Returns whether there are any.
    pub fn note_inner_calls(&mut self, call: &Call<'_, 'u>, first: usize) -> bool {
        let is_standard =
            call.model.is_some_and(|it| call.is(Cursor::is_standard) || it.home.is_some_and(Home::is_sealed));
        for operand in call.arguments.iter().filter(|_| is_standard) {
            if !operand.node.is_some_and(|node| self.is_address_in_container(node)) {
                self.note_step(operand.at, operand.parameter, call.span);
            }
        }
        // C's library keeps pointers to itself, as `strtok` does. C++'s keeps them in objects that a call has to be given.
        if call.model.is_some() && !is_standard {
            self.may_use(self.world, call.span);
        }
        self.note_later_writes(call);
        self.note_passed_shares(call);
        let (mut runs_program, mut called_back) = (false, Vec::new());
        for (op, _) in &self.facts.function().ops[first..] {
            let Op::Call(inner) = op else { continue };
            let facts = self.context.facts.borrow();
            let callee = facts.callees.get(&inner.callee);
            runs_program |= callee.is_none_or(|callee| !matches!(callee.target, Target::Modelled(_)));
            called_back.extend(callee.filter(|_| !inner.is_spelled).and_then(|callee| callee.symbol()));
        }
        if !called_back.is_empty() && self.offers_named_object(call) {
            let traits = called_back.into_iter().flat_map(|it| [Unread::MovesInto(it), Unread::PointsTo(it)]);
            self.context.add_traits(traits.map(Unread::symbol));
        }
        runs_program
    }

    /// A share that `call` gets by value may last until the end of the full expression, where later calls could tell.
    fn note_passed_shares(&mut self, call: &Call<'_, 'u>) {
        self.context.add_traits(self.lifetimes.passed_shares.drain(..));
        let types = self.types;
        let callee = || call.callee.filter(|_| !call.is_virtual).map(symbol_of);
        let shares =
            call.arguments.iter().map(|it| it.parameter).filter(|&ty| ty.is_class() && types.traits(ty).shares);
        let traits = shares.map(|ty| Share::outlives_call(callee().unwrap_or(types.symbol(ty))));
        self.lifetimes.passed_shares.extend(traits);
    }

    /// Whether `call` is of an algorithm, and none of its iterators may read or write a stream.
    pub fn only_walks_memory(&self, call: &Call<'_, 'u>) -> bool {
        let types = self.types;
        // A stream's iterators have no model as types.
        let may_stream = |&ty: &Type<'u>| types.is_polymorphic(ty) || types.shape(ty).family == Family::Unknown;
        call.object.is_none()
            && call.model.is_some_and(|model| !model.runs.is_empty() && !model.flows.is_empty())
            && call.is(|callee| callee.template().is_some())
            && !call.operands().any(|operand| types.reachable(operand.parameter).iter().any(may_stream))
    }

    /// `call` gives a share a deleter, which the release of any share may run.
    pub(super) fn note_deleter(&self, call: &Call<'_, 'u>) {
        let payloads = call.types().flat_map(|ty| self.tree.payloads(ty)).map(destructors_behind);
        payloads.chain([erased_destructors()]).for_each(|symbol| self.context.request(Work::ChangesAnything(symbol)));
    }

    /// A share may get a deleter, and a stream a buffer, that some later call then uses without a sign.
    fn note_later_writes(&self, call: &Call<'_, 'u>) {
        let (context, types) = (self.context, self.types);

        if call.model.is_some_and(|model| model.calls == Some(Calls::Later))
            && call.types().any(|ty| types.is(ty, Kind::Shared))
        {
            self.note_deleter(call);
        }
        let is_buffer = |ty: Type<'u>| {
            ty.pointee().is_some_and(|bytes| !bytes.is_const() && (bytes.is_void() || bytes.is_integer()))
        };
        let is_channel = |ty: Type<'u>| {
            let classes = types.class_and_bases(ty.pointee_or_self()).into_iter().filter_map(Type::declaration);
            classes.map(Cursor::name).any(|name| name == "basic_streambuf" || name.ends_with("FILE"))
        };
        if call.model.is_none()
            && call.is(Cursor::is_in_system_header)
            && call.arguments.iter().any(|it| it.at.is_some() && it.parameter.is_pointer() && is_buffer(it.parameter))
            && call.types().any(is_channel)
        {
            context.request(Work::ChangesAnything(library_overriders("FILE")));
            context.request(Work::ChangesAnything(library_overriders("std::basic_streambuf")));
        }
    }

    /// Whether a library may pass on as an rvalue some object that the program can look at afterwards.
    fn offers_named_object(&self, call: &Call<'_, 'u>) -> bool {
        let types = self.types;
        let is_offered = |operand: &Operand<'_, 'u>| {
            let is_rvalue =
                operand.value.cast.is_some() || (operand.parameter.is_rvalue_reference() && !operand.value.is_new);
            let leads_to_rvalues = types.reachable(operand.parameter).iter().any(|&ty| {
                types.shape(ty).moves_elements()
                    || ty.template_arguments().into_iter().any(|part| part.is_rvalue_reference())
            });
            (is_rvalue && types.is_cheaper_to_move(operand.parameter)) || leads_to_rvalues
        };
        call.operands().any(is_offered)
    }

    /// Threads may meet through a file. A use of one changes the world only in a program that both starts a thread and
    /// leads files to one, so each of the two adds a body that the use then finds.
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
