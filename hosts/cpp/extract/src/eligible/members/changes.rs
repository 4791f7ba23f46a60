//! What one unit has for and against each edit to a member.

use std::collections::BTreeSet;

use sysm_base::{Edit, Reason};
use sysm_facts::Symbol;

use super::uses::Candidate;
use super::{constant, owners, write_only};
use crate::eligible::{Eligibility, Sites, hold_back};
use crate::notes::{MemberChange, MemberEdit};
use crate::spell;
use crate::tree::{Body, Cursor, File, Node, Unread, symbol_of};

impl<'u> Eligibility<'u> {
    /// Once all functions have been looked through, notes each edit that this unit allows, and vetoes each other.
    pub fn note_members(&'u self) {
        let (tree, resolved) = (self.tree, self.members.resolved.borrow());
        if self.options.signatures {
            self.traits.borrow_mut().extend(owners::owner_traits(tree));
        }
        let mut changes = self.no_throw_changes();
        for (field, Candidate { edit, users, is_refused, gains }) in self.members.candidates.take() {
            let is_resolved = |&file: &File| {
                let text = tree.text(file);
                text.occurrences(&field.name()).iter().all(|&at| resolved.contains(&(file, text.tokens[at].span.start)))
            };
            let held =
                if edit == MemberEdit::DropConst { constant::moves_by_owners(tree, field) } else { Default::default() };
            let is_allowed = !is_refused && !held.show && tree.own_files.iter().all(is_resolved);
            let [veto, gain] = ["is needed as it is", "is copied"].map(|it| Symbol::named((it, symbol_of(field))));
            match self.change(field, edit, [veto, gain], users).filter(|_| is_allowed) {
                Some(change) => {
                    self.traits.borrow_mut().extend((gains || held.gain).then_some(gain));
                    changes.push(change);
                }
                None => self.traits.borrow_mut().extend([veto]),
            }
        }
        changes.sort_by_key(|(_, change)| (change.site.span, change.users.clone()));
        changes.into_iter().for_each(|(file, it)| self.notes.borrow_mut().entry(file).or_default().members.push(it));
    }

    fn change(
        &'u self,
        field: Cursor<'u>,
        edit: MemberEdit,
        [veto, gain]: [Symbol; 2],
        users: BTreeSet<Symbol>,
    ) -> Option<(File, MemberChange)> {
        let (node, class, name) = (Node::leaf(field), field.parent()?, field.name());
        let body = Body::new(self.tree, &node, node.extent());
        let span = body.name_of(field);
        if !is_alone(&body) || body.text.pragmas.keeps(span.start) || field.has_attributes() {
            return None;
        }
        let (declaration, members) = match edit {
            MemberEdit::NoThrow => return None,
            MemberEdit::DropConst => (Edit::new(spell::const_keyword(&body, field)?, ""), Vec::new()),
            MemberEdit::Remove => (write_only::removal_of(&body, field)?, write_only::functions_with_access(class)?),
        };
        let mut site = Sites::new(self, &body).typed_site(span, field.ty(), &field.type_name());
        hold_back(&mut site, [(self.types.traits(field.ty()).shares, Reason::Release)]);
        // Unread code may move from an object of the class, and go on to use it.
        let class_name = class.name();
        let movers = (edit == MemberEdit::DropConst).then_some(Unread::Names(&class_name));
        for unread in [Unread::Names(&name), Unread::Selects(&name)].into_iter().chain(movers) {
            site.hold_back_if([unread.symbol()], Reason::Hidden);
        }
        if edit == MemberEdit::DropConst || owners::allocates_to_move(self.tree, field.ty()) {
            owners::doubt_owners(&mut site, class);
        }
        site.hold_back_if([veto], Reason::Disagreement);
        let (member, class, users) = (symbol_of(field), symbol_of(class), users.into_iter().chain(members).collect());
        Some((body.file?, MemberChange { edit, member, class, site, gain: Some(gain), declaration, users }))
    }
}

/// Whether the field that `body` is of has its declaration to itself, and the same one in every build.
fn is_alone(body: &Body<'_, '_>) -> bool {
    let text = &body.text;
    let has_sibling = |class: Cursor<'_>| {
        class.ty().fields().into_iter().filter(|other| other.start() == body.subject.start()).count() > 1
    };
    body.is_spelled_out(body.subject)
        && !body.subject.parent().is_none_or(has_sibling)
        && !body.varies_between_builds(body.span)
        && !text.is_conditional(body.span.start)
        && text.from(body.span.end).first().is_some_and(|next| text.of(next) == ";")
}
