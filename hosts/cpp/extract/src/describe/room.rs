//! Room that a program has reserved in a container, so that pointers into it last while it grows. A copy leaves that
//! room in its source and its target, and a move takes it from both.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Reason;
use sysm_facts::{Object, SiteId, Symbol};
use sysm_models::Kind;

use super::{Describer, Form};
use crate::describe::context::symbol_of;
use crate::tree::types::Family;
use crate::tree::{Cursor, Node, Type};

#[derive(Default)]
pub(super) struct Rooms<'u> {
    at_stake: Vec<Stake<'u>>,
    /// The position of the last refill of each of the function's own variables.
    pub refills: FxHashMap<Object, u32>,
    /// The variables and fields that room is reserved in by name.
    reserved: FxHashSet<Cursor<'u>>,
    /// Those that a pointer into may outlast its statement.
    viewed: FxHashSet<Cursor<'u>>,
    /// Those that are made with a size, which they keep room for.
    sized: FxHashSet<Cursor<'u>>,
    /// Those that a plain pointer into is stored.
    pinned: FxHashSet<Cursor<'u>>,
    /// Those that other code gets to change.
    lent: FxHashSet<Cursor<'u>>,
    /// The variables and fields that may grow in place.
    growing: FxHashSet<Cursor<'u>>,
    /// Those that may have got room with a value from elsewhere.
    roomy: FxHashSet<Cursor<'u>>,
}

/// An object that would lose its room to the move at `site`.
struct Stake<'u> {
    site: SiteId,
    ty: Type<'u>,
    /// The variable or the field that it is.
    object: Option<Cursor<'u>>,
    /// It is a source in this variable, and so needs room only if that is refilled from this position on.
    owner: Option<(Object, u32)>,
}

/// A trait of a unit. Each names a type, or a field or a global variable.
#[derive(Hash)]
enum Room {
    /// It reserves room in some object of this type.
    Somewhere(Symbol),
    /// It does so through a reference or a pointer.
    Indirectly(Symbol),
    Reserved(Symbol),
    Lent(Symbol),
    Grows(Symbol),
    Viewed(Symbol),
    Pinned(Symbol),
}

impl Room {
    fn symbol(self) -> Symbol {
        Symbol::named(("room", self))
    }
}

fn is_local(variable: Cursor<'_>) -> bool {
    variable.kind() != CXCursor_FieldDecl && !variable.has_global_storage()
}

/// The variable or the field that `node` names, unless that is a reference.
fn object_named<'u>(node: &Node<'u>) -> Option<Cursor<'u>> {
    let node = node.unwrapped();
    let named = node.referenced().filter(|_| matches!(node.kind(), CXCursor_DeclRefExpr | CXCursor_MemberRefExpr))?;
    named.ty().is_class().then_some(named)
}

impl<'u> Describer<'_, 'u> {
    pub(in crate::describe) fn note_reserved(&mut self, object: Option<&Node<'u>>, ty: Type<'u>) {
        let (named, ty) = (object.and_then(object_named), self.symbol(ty));
        let traits = [Room::Somewhere(ty)].into_iter().chain(named.is_none().then_some(Room::Indirectly(ty)));
        self.context.facts.borrow_mut().traits.extend(traits.map(Room::symbol));
        self.rooms.reserved.extend(named);
    }

    /// With a move at `site`, the object of type `ty` that `node` names would lose its room.
    pub(super) fn note_room_at_stake(
        &mut self,
        site: SiteId,
        ty: Type<'u>,
        node: Option<&Node<'u>>,
        owner: Option<Object>,
    ) {
        self.note_stake(site, ty, node.and_then(object_named), owner);
    }

    /// The same for a variable or a field. `owner` is the function's own variable that a source lies in.
    pub(super) fn note_stake(&mut self, site: SiteId, ty: Type<'u>, object: Option<Cursor<'u>>, owner: Option<Object>) {
        let function = self.facts.function();
        let innermost_loop = function.regions.iter().rfind(|region| region.is_loop && !self.continues.is_empty());
        let comes_round = |owner| {
            !self.labels.is_empty()
                || innermost_loop.is_some_and(|it| function.variable(owner).span.start < it.head.start)
        };
        let owner = owner.map(|owner| (owner, if comes_round(owner) { 0 } else { self.facts.position() }));
        self.rooms.at_stake.push(Stake { site, ty: ty.remove_cvref(), object, owner });
    }

    fn has_room(&self, ty: Type<'u>) -> bool {
        matches!(self.context.types.shape(ty).family, Family::Modelled(Kind::Text | Kind::Container))
    }

    pub(super) fn finish_rooms(&mut self) {
        self.find_growth(self.subject, self.subject.kind() == CXCursor_FieldDecl && self.may_point(self.subject.ty()));
        let Rooms { reserved, lent, growing, viewed, pinned, .. } = &self.rooms;
        for (objects, room) in [
            (reserved, Room::Reserved as fn(_) -> _),
            (lent, Room::Lent),
            (growing, Room::Grows),
            (viewed, Room::Viewed),
            (pinned, Room::Pinned),
        ] {
            let lasting = objects.iter().filter(|&&object| !is_local(object));
            self.context.facts.borrow_mut().traits.extend(lasting.map(|&object| room(symbol_of(object)).symbol()));
        }
        for Stake { site, ty, object, owner } in std::mem::take(&mut self.rooms.at_stake) {
            if owner.is_some_and(|(owner, from)| self.rooms.refills.get(&owner).is_none_or(|&last| last < from)) {
                continue;
            }
            for traits in self.ways_to_count_on_room(ty, object) {
                self.facts.site_mut(site).hold_back_if(traits, Reason::Reserved);
            }
        }
    }

    /// Each set of traits with which the program may count on room in `object`, or in a part of it. The language lets any
    /// growth of a string end the pointers into it, so it takes more to show that a program counts on room there.
    fn ways_to_count_on_room(&self, ty: Type<'u>, object: Option<Cursor<'u>>) -> Vec<Vec<Symbol>> {
        let (shape, reserved) = (self.context.types.shape(ty), || Room::Somewhere(self.symbol(ty)).symbol());
        let mut ways = Vec::new();
        match object {
            _ if shape.family == Family::Class => {
                ways.extend(
                    ty.fields().into_iter().flat_map(|it| self.ways_to_count_on_room(it.ty().remove_cvref(), Some(it))),
                );
                ways.extend(shape.bases.iter().flat_map(|base| self.ways_to_count_on_room(base.remove_cvref(), None)));
            }
            _ if matches!(shape.family, Family::Array | Family::Modelled(Kind::Wrapper)) => {
                ways.extend(shape.parts.iter().flat_map(|part| self.ways_to_count_on_room(part.remove_cvref(), None)));
            }
            _ if !self.has_room(ty) => {}
            Some(local) if is_local(local) => {
                let is_roomy = local.kind() == CXCursor_ParmDecl || self.rooms.roomy.contains(&local);
                ways.extend(self.rooms.reserved.contains(&local).then(Vec::new));
                if self.rooms.growing.contains(&local) && self.rooms.viewed.contains(&local) {
                    ways.extend(self.rooms.sized.contains(&local).then(Vec::new));
                    ways.extend(is_roomy.then(|| vec![reserved()]));
                }
            }

            Some(lasting) => {
                // An assignment keeps the elements where they are, if they fit.
                let is_sequence = shape.is(Kind::Container) && !shape.model.is_some_and(|model| model.is_map);
                ways.extend(is_sequence.then(|| vec![Room::Pinned(symbol_of(lasting)).symbol()]));
                let (own, indirectly) = (symbol_of(lasting), Room::Indirectly(self.symbol(ty)));
                let both = if shape.is(Kind::Text) {
                    [indirectly, Room::Lent(own)]
                } else {
                    [Room::Somewhere(self.symbol(ty)), Room::Grows(own)]
                };
                ways.extend([
                    vec![Room::Reserved(own).symbol()],
                    both.into_iter().chain([Room::Viewed(own)]).map(Room::symbol).collect(),
                ]);
            }
            None if self.rooms.reserved.iter().any(|named| named.ty() == ty) => ways.push(Vec::new()),
            None => ways.extend(shape.is(Kind::Container).then(|| vec![reserved()])),
        }
        // An element that is assigned over keeps its room too.
        if shape.is(Kind::Container) {
            let inner = shape
                .parts
                .iter()
                .map(|part| part.remove_cvref())
                .filter(|&it| self.context.types.shape(it).is(Kind::Container));
            ways.extend(inner.map(|element| vec![Room::Somewhere(self.symbol(element)).symbol()]));
        }
        ways
    }

    /// Sorts each mention of a container by what is done with it. Any that isn't recognised may do anything.
    /// `is_kept` says that a pointer which `node` gives may be stored.
    fn find_growth(&mut self, node: &Node<'u>, is_kept: bool) {
        let (types, form) = (&self.context.types, Form::of_call(node));
        let callee = form.as_ref().and_then(|form| form.callee);
        let object = form.as_ref().and_then(|form| form.object?.node());
        if let Some(named) = object.and_then(object_named).filter(|named| self.has_room(named.ty())) {
            let model = || self.context.model(callee?, form.as_ref()?.object_type(), form.as_ref()?.arity());
            let (grows, gains) = match model() {
                _ if callee.is_some_and(Cursor::is_copy_or_move) => {
                    (false, callee.is_some_and(Cursor::is_move_assignment))
                }
                Some(model) => {
                    (!model.refills && !model.changes.is_empty() && !model.reserves, !model.moves.is_empty())
                }
                None => (true, true),
            };
            let gives_pointer = callee.is_none_or(|it| self.may_point(it.ty().result()));
            self.rooms.growing.extend(grows.then_some(named));
            self.rooms.roomy.extend(gains.then_some(named));
            self.rooms.viewed.extend((is_kept && gives_pointer).then_some(named));
            let gives_address = callee.is_some_and(|it| it.ty().result().pointee().is_some() && !it.is_const_method());
            self.rooms.pinned.extend((is_kept && gives_address && !grows).then_some(named));
            let (arguments, is_kept) =
                (form.into_iter().flat_map(|form| form.arguments), types.holds_pointers(named.ty()));
            return arguments.for_each(|argument| self.find_growth(argument, is_kept));
        }
        if let Some(named) = object_named(node).filter(|named| self.has_room(named.ty())) {
            let is_lent = !node.ty().is_const();
            for objects in [&mut self.rooms.growing, &mut self.rooms.roomy, &mut self.rooms.lent] {
                objects.extend(is_lent.then_some(named));
            }
            self.rooms
                .viewed
                .extend((is_kept || (is_lent && types.shape(named.ty()).is(Kind::Container))).then_some(named));
            return node.unwrapped().children.iter().for_each(|child| self.find_growth(child, false));
        }
        if node.kind() == CXCursor_VarDecl && node.ty().is_class() && self.has_room(node.ty()) {
            let maker = node.expressions().next_back().and_then(|value| value.unwrapped().callee());
            let is_new = maker.is_some_and(|it| it.kind() == CXCursor_Constructor && !it.is_move_constructor());
            self.rooms.roomy.extend((!is_new).then_some(node.cursor));
            let is_sized =
                is_new && maker.is_some_and(|it| it.ty().parameters().first().is_some_and(|count| count.is_integer()));
            self.rooms.sized.extend((is_sized && types.shape(node.ty()).is(Kind::Container)).then_some(node.cursor));
        }
        let is_kept = match node.kind() {
            CXCursor_VarDecl => self.may_point(node.ty()),
            CXCursor_ReturnStmt => self.may_point(self.subject.ty().result()),
            CXCursor_CXXForRangeStmt | CXCursor_Constructor => true,
            CXCursor_BinaryOperator if node.binary_operator() == CXBinaryOperator_Assign => self.may_point(node.ty()),
            CXCursor_CallExpr => {
                let stores =
                    |object: &Node<'u>| self.may_point(object.ty()) && !types.shape(object.ty()).is(Kind::Stream);
                (is_kept && callee.is_none_or(|it| self.may_point(it.ty().result()) || self.may_point(node.ty())))
                    || (callee.is_some_and(|it| it.is_standard() && !it.is_const_method())
                        && object.is_some_and(stores))
            }
            _ => is_kept && (node.is_expression() || node.kind() == CXCursor_FieldDecl),
        };
        node.children.iter().for_each(|child| self.find_growth(child, is_kept));
    }

    fn may_point(&self, ty: Type<'u>) -> bool {
        ty.referent().is_some() || (!ty.is_non_pointer_scalar() && self.context.types.holds_pointers(ty))
    }
}
