//! Edits to members, which every unit has to allow. They are made in a round of their own, once no other edit is left, so
//! that none overlaps the text that they delete.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::FxHashSet;
use sysm_base::Reason;
use sysm_cpp_extract::{MemberChange, MemberEdit};
use sysm_facts::{FunctionId, Symbol};

use crate::link::Linked;
use crate::report::{Change, CopySite, Results, Verdict};

/// `ban` says why the text at an offset of a file can't be edited.
pub(crate) fn add_member_edits(linked: &Linked<'_>, ban: &dyn Fn(&Path, u32) -> Option<Reason>, results: &mut Results) {
    let (program, mut by_member) = (&linked.program, BTreeMap::<Symbol, Vec<(&Path, &MemberChange)>>::new());
    for (&path, file) in linked.files.iter().filter(|_| program.premises().is_closed) {
        let changes = file
            .notes
            .iter()
            .flat_map(|notes| &notes.members)
            .filter(|it| it.gain.is_none_or(|gain| program.has_any(&[gain])));
        changes.for_each(|change| by_member.entry(change.member).or_default().push((path, change)));
    }
    let files = linked.files.iter().flat_map(|(&path, file)| file.readings.iter().map(move |reading| (path, reading)));
    let bodies =
        Vec::from_iter(files.flat_map(|(path, reading)| reading.iter().map(move |(id, text)| (path, *id, text))));
    let with_text = FxHashSet::<FunctionId>::from_iter(bodies.iter().map(|&(_, id, _)| id));
    let is_read = |&function: &Symbol| {
        let bodies = program.bodies(function);
        !bodies.is_empty() && bodies.iter().all(|id| with_text.contains(id))
    };
    // Two initialisers of one constructor may share a separator.
    let mut shrunk = BTreeSet::new();
    // A removal changes what a function calls, which would hide that another edit does, so removals go first and alone.
    let mut by_member = Vec::from_iter(by_member);
    by_member.sort_by_key(|(_, changes)| changes[0].1.edit != MemberEdit::Remove);
    for (group, (member, changes)) in by_member.into_iter().enumerate() {
        let (path, first) = changes[0];
        let obstacles = Vec::from_iter(
            changes.iter().flat_map(|(_, it)| program.obstacles(&it.site).map(|reason| (&it.site, reason))),
        );
        let agrees = |&(own, it): &(&Path, &MemberChange)| {
            (own, &it.declaration) == (path, &first.declaration) && it.users.iter().all(is_read)
        };
        let uses = bodies.iter().flat_map(|&(path, _, text)| text.member_uses.iter().map(move |it| (path, it)));
        let (change, of_use) = match first.edit {
            MemberEdit::Remove => (Change::DeadField, Change::DeadWrite),
            MemberEdit::DropConst => (Change::ConstField, Change::ConstField),
            MemberEdit::NoThrow => (Change::NoThrow, Change::NoThrow),
        };
        let uses = uses.filter(|(_, it)| it.member == member).map(|(path, it)| (path, it.name, &it.edit, of_use));
        let parts = Vec::from_iter([(path, first.site.span, &first.declaration, change)].into_iter().chain(uses));
        if obstacles.iter().all(|&(site, reason)| program.premises().accepted.covers(site, reason))
            && changes.iter().all(agrees)
            && parts.iter().all(|&(path, name, ..)| ban(path, name.start).is_none())
            && if first.edit == MemberEdit::Remove { shrunk.insert(first.class) } else { shrunk.is_empty() }
        {
            let doubt = obstacles.first().map(|&(_, reason)| reason);
            for (path, name, edit, change) in parts {
                let copy = CopySite::new(name, &first.site.type_name, Verdict::Edited(vec![edit.clone()]), change);
                let copies = &mut results.entry(path.to_owned()).or_default().copies;
                copies.insert(name.start, CopySite { group: Some(group), doubt, ..copy });
            }
        }
    }
}
