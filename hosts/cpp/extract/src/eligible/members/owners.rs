//! A class whose moves stop throwing passes that on to each type that holds it. A growing vector then moves those too,
//! where it would have copied them.

use sysm_base::Reason;
use sysm_facts::{Site, Symbol};
use sysm_models::Kind;

use crate::tree::{Cursor, File, Tree, Type, Unread, primary, symbol_of};

/// It gives an rvalue or a constant, as the move may throw or not.
const CHOOSER: &str = "move_if_noexcept";

/// Whether `ty` is a container whose move may throw, since even an empty one has a buffer.
pub(super) fn allocates_to_move<'u>(tree: &Tree<'u>, ty: Type<'u>) -> bool {
    ["std::deque", "std::stack", "std::queue"].iter().any(|name| tree.is_named(ty, name))
}

/// `whole`, and the parts that move with it. A container hands its elements over where they are.
pub(super) fn inline_parts<'u>(tree: &Tree<'u>, whole: Type<'u>) -> Vec<Type<'u>> {
    let (mut parts, mut next) = (vec![whole.remove_cvref()], 0);
    while let Some(shape) = parts.get(next).map(|&part| tree.types.shape(part)) {
        if !shape.is_any(&[Kind::Container, Kind::Unique, Kind::Shared]) {
            let new = Vec::from_iter(shape.parts.iter().map(|it| it.remove_cvref()).filter(|it| !parts.contains(it)));
            parts.extend(new);
        }
        next += 1;
    }
    parts
}

/// The trait of a unit in which `class` is in a type whose move differs from its copy, for this `reason`.
fn has_owner(class: Cursor<'_>, reason: Reason) -> Symbol {
    Symbol::named(("moves with", symbol_of(primary(class)), reason))
}

/// Adds the obstacles that the owners of `class` may have, in any unit.
pub(super) fn doubt_owners(site: &mut Site, class: Cursor<'_>) {
    for reason in [Reason::HandWritten, Reason::HashOrder] {
        site.hold_back_if([has_owner(class, reason)], reason);
    }
    site.hold_back_if([Symbol::named(CHOOSER)], Reason::Reflected);
    site.hold_back_if([Unread::Names(CHOOSER).symbol()], Reason::Hidden);
}

/// The traits that [`doubt_owners`] asks about, as far as this unit has them.
pub(super) fn owner_traits(tree: &Tree<'_>) -> Vec<Symbol> {
    let (types, mut traits) = (&tree.types, Vec::new());
    for owner in types.described_with_parts().into_iter().filter(|&it| types.shape(it).has_move) {
        let reasons = [
            types.traits(owner).is_custom().then_some(Reason::HandWritten),
            types.is_reordered_by_copy(owner).then_some(Reason::HashOrder),
        ];
        for reason in reasons.into_iter().flatten() {
            let classes = inline_parts(tree, owner).into_iter().filter_map(Type::declaration);
            traits.extend(classes.filter(|it| !it.is_in_system_header()).map(|it| has_owner(it, reason)));
        }
    }
    let chooses = |&file: &File| !tree.text(file).occurrences(CHOOSER).is_empty();
    traits.extend(tree.own_files.iter().any(chooses).then(|| Symbol::named(CHOOSER)));
    traits
}
