//! Room that a program has reserved in a container, so that pointers into it last while it grows. A copy leaves that
//! room in its source and its target, and a move takes it from both.

use std::hash::Hash;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Reason;
use sysm_facts::{Builder, Object, SiteId, Symbol};
use sysm_models::Kind;

use crate::tree::{Body, CallForm, Cursor, Family, Node, Type, Types, object_named, symbol_of};

/// What one function does with the room in its containers.
#[derive(Default)]
pub(crate) struct Rooms<'u> {
    pub at_stake: Vec<Stake<'u>>,
    /// The position of the last refill of each of the function's own variables.
    pub refills: FxHashMap<Object, u32>,
    /// What it says of the unit so far.
    traits: Vec<Symbol>,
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
pub(crate) struct Stake<'u> {
    pub site: SiteId,
    pub ty: Type<'u>,
    /// The variable or the field that it is.
    pub object: Option<Cursor<'u>>,
    /// It is a source in this variable, and so needs room only if that is refilled from this position on.
    pub owner: Option<(Object, u32)>,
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

fn is_in_frame(variable: Cursor<'_>) -> bool {
    variable.kind() != CXCursor_FieldDecl && !variable.has_global_storage()
}

impl<'u> Rooms<'u> {
    /// Room is reserved in `object`, whose type has the symbol `ty`.
    pub fn reserve(&mut self, object: Option<&Node<'u>>, ty: Symbol) {
        let named = object.and_then(object_named);
        self.traits.push(Room::Somewhere(ty).symbol());
        self.traits.extend(named.is_none().then(|| Room::Indirectly(ty).symbol()));
        self.reserved.extend(named);
    }

    /// Holds back the moves that would take room which the program may count on. Gives the function's traits.
    pub(super) fn finish(&mut self, body: &Body<'_, 'u>, facts: &mut Builder) -> Vec<Symbol> {
        let types = body.types;
        let is_kept = body.subject.kind() == CXCursor_FieldDecl && may_point(types, body.subject.ty());
        self.find_growth(body, body.subject, is_kept);
        let Rooms { reserved, lent, growing, viewed, pinned, .. } = &*self;
        let mut traits = self.traits.clone();
        let rooms = [Room::Reserved, Room::Lent, Room::Grows, Room::Viewed, Room::Pinned];
        for (objects, room) in [reserved, lent, growing, viewed, pinned].into_iter().zip(rooms) {
            let lasting = objects.iter().filter(|&&object| !is_in_frame(object));
            traits.extend(lasting.map(|&object| room(symbol_of(object)).symbol()));
        }
        for &Stake { site, ty, object, owner } in &self.at_stake {
            if owner.is_some_and(|(owner, from)| self.refills.get(&owner).is_none_or(|&last| last < from)) {
                continue;
            }
            for traits in self.ways_to_count_on(types, ty, object) {
                facts.site_mut(site).hold_back_if(traits, Reason::Reserved);
            }
        }
        traits
    }

    /// Each set of traits with which the program may count on room in `object`, or in a part of it. The language lets any
    /// growth of a string end the pointers into it, so it takes more to show that a program counts on room there.
    fn ways_to_count_on(&self, types: &Types<'u>, ty: Type<'u>, object: Option<Cursor<'u>>) -> Vec<Vec<Symbol>> {
        let (shape, reserved) = (types.shape(ty), || Room::Somewhere(types.symbol(ty)).symbol());
        let (mut ways, in_part) =
            (Vec::new(), |ty: Type<'u>, field| self.ways_to_count_on(types, ty.remove_cvref(), field));
        match object {
            _ if shape.family == Family::Class => {
                ways.extend(ty.fields().into_iter().flat_map(|it| in_part(it.ty(), Some(it))));
                ways.extend(shape.bases.iter().flat_map(|&base| in_part(base, None)));
            }
            _ if matches!(shape.family, Family::Array | Family::Modelled(Kind::Wrapper)) => {
                ways.extend(shape.parts.iter().flat_map(|&part| in_part(part, None)));
            }
            _ if !has_room(types, ty) => {}
            Some(local) if is_in_frame(local) => {
                let is_roomy = local.kind() == CXCursor_ParmDecl || self.roomy.contains(&local);
                ways.extend(self.reserved.contains(&local).then(Vec::new));
                if self.growing.contains(&local) && self.viewed.contains(&local) {
                    ways.extend(self.sized.contains(&local).then(Vec::new));
                    ways.extend(is_roomy.then(|| vec![reserved()]));
                }
            }

            Some(lasting) => {
                // An assignment keeps the elements where they are, if they fit.
                let is_sequence = shape.is(Kind::Container) && !shape.is_map();
                ways.extend(is_sequence.then(|| vec![Room::Pinned(symbol_of(lasting)).symbol()]));
                let (own, indirectly) = (symbol_of(lasting), Room::Indirectly(types.symbol(ty)));
                let both = if shape.is(Kind::Text) {
                    [indirectly, Room::Lent(own)]
                } else {
                    [Room::Somewhere(types.symbol(ty)), Room::Grows(own)]
                };
                ways.extend([
                    vec![Room::Reserved(own).symbol()],
                    both.into_iter().chain([Room::Viewed(own)]).map(Room::symbol).collect(),
                ]);
            }
            None if self.reserved.iter().any(|named| named.ty() == ty) => ways.push(Vec::new()),
            None => ways.extend(shape.is(Kind::Container).then(|| vec![reserved()])),
        }
        // An element that is assigned over keeps its room too.
        if shape.is(Kind::Container) {
            let inner = shape.parts.iter().map(|part| part.remove_cvref()).filter(|&it| types.is(it, Kind::Container));
            ways.extend(inner.map(|element| vec![Room::Somewhere(types.symbol(element)).symbol()]));
        }
        ways
    }

    /// Sorts each mention of a container by what is done with it. Any that isn't recognised may do anything.
    /// `is_kept` says that a pointer which `node` gives may be stored.
    fn find_growth(&mut self, body: &Body<'_, 'u>, node: &Node<'u>, is_kept: bool) {
        let (types, form) = (body.types, CallForm::of_call(node));
        let callee = form.as_ref().and_then(|form| form.callee);
        let object = form.as_ref().and_then(|form| form.object_node());
        if let Some(named) = object.and_then(object_named).filter(|named| has_room(types, named.ty())) {
            let model = || body.tree.model_of_call(form.as_ref()?);
            let (grows, gains) = match model() {
                _ if callee.is_some_and(Cursor::is_copy_or_move) => {
                    (false, callee.is_some_and(Cursor::is_move_assignment))
                }
                Some(model) => {
                    (!model.refills && !model.changes.is_empty() && !model.reserves, !model.moves.is_empty())
                }
                None => (true, true),
            };
            let gives_pointer = callee.is_none_or(|it| may_point(types, it.ty().result()));
            self.growing.extend(grows.then_some(named));
            self.roomy.extend(gains.then_some(named));
            self.viewed.extend((is_kept && gives_pointer).then_some(named));
            let gives_address = callee.is_some_and(|it| it.ty().result().pointee().is_some() && !it.is_const_method());
            self.pinned.extend((is_kept && gives_address && !grows).then_some(named));
            let (arguments, is_kept) =
                (form.into_iter().flat_map(|form| form.arguments), types.holds_pointers(named.ty()));
            return arguments.for_each(|argument| self.find_growth(body, argument, is_kept));
        }
        if let Some(named) = object_named(node).filter(|named| has_room(types, named.ty())) {
            let is_lent = !node.ty().is_const();
            for objects in [&mut self.growing, &mut self.roomy, &mut self.lent] {
                objects.extend(is_lent.then_some(named));
            }
            self.viewed.extend((is_kept || (is_lent && types.is(named.ty(), Kind::Container))).then_some(named));
            return node.unwrapped().children.iter().for_each(|child| self.find_growth(body, child, false));
        }
        if node.kind() == CXCursor_VarDecl && node.ty().is_class() && has_room(types, node.ty()) {
            let maker = node.expressions().next_back().and_then(|value| value.unwrapped().callee());
            let is_new = maker.is_some_and(|it| it.is_constructor() && !it.is_move_constructor());
            self.roomy.extend((!is_new).then_some(node.cursor));
            let is_sized =
                is_new && maker.is_some_and(|it| it.ty().parameters().first().is_some_and(|count| count.is_integer()));
            self.sized.extend((is_sized && types.is(node.ty(), Kind::Container)).then_some(node.cursor));
        }
        let is_kept = match node.kind() {
            CXCursor_VarDecl => may_point(types, node.ty()),
            CXCursor_ReturnStmt => may_point(types, body.subject.ty().result()),
            CXCursor_CXXForRangeStmt | CXCursor_Constructor => true,
            CXCursor_BinaryOperator if node.binary_operator() == CXBinaryOperator_Assign => may_point(types, node.ty()),
            CXCursor_CallExpr => {
                let stores = |object: &Node<'u>| may_point(types, object.ty()) && !types.is(object.ty(), Kind::Stream);
                (is_kept && callee.is_none_or(|it| may_point(types, it.ty().result()) || may_point(types, node.ty())))
                    || (callee.is_some_and(|it| it.is_standard() && !it.is_const_method())
                        && object.is_some_and(stores))
            }
            _ => is_kept && (node.is_expression() || node.kind() == CXCursor_FieldDecl),
        };
        node.children.iter().for_each(|child| self.find_growth(body, child, is_kept));
    }
}
fn has_room<'u>(types: &Types<'u>, ty: Type<'u>) -> bool {
    types.is_any(ty, &[Kind::Text, Kind::Container])
}

fn may_point<'u>(types: &Types<'u>, ty: Type<'u>) -> bool {
    ty.is_reference() || (!ty.is_non_pointer_scalar() && types.holds_pointers(ty))
}
