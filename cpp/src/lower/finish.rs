//! Pins the sites that facts about the whole function rule out, and hands over the graph.

use clang_sys::*;
use sysm_calculus::Span;

use super::memory::{HIDDEN, Locs, UNSEEN};
use super::{Input, Lowering, Slot};
use crate::body::{Draft, DraftSite};
use crate::clang::Node;
use crate::context::Context;
use crate::reason::Reason;
use crate::text::{Hidden, Suspects};

pub(crate) fn lower<'u>(context: &Context<'u>, function: &Node<'u>) -> Option<Draft<'u>> {
    let mut lowering = Lowering::run(context, function)?;
    lowering.hide_suspects();
    Some(lowering.finish())
}

impl<'u> Lowering<'_, 'u> {
    /// Lets all escape that is named where the walk didn't go.
    pub(super) fn hide_suspects(&mut self) {
        let text = self.text.clone();
        let suspects = Suspects::of(&text, self.context.macros(), self.span, &self.walk.met);
        self.walk.is_confused |= suspects.everything;
        for index in HIDDEN + 1..self.memory.roots.len() {
            let root = &self.memory.roots[index];
            let hides = |mention: &Hidden| !matches!(mention, Hidden::InGroup(group) if group.covers(root.declared));
            let mentions = suspects.names.get(&*root.name).map_or(&[][..], Vec::as_slice);
            let own = root.binding.as_ref().map_or(Locs::from([self.memory.whole(index)]), |bound| bound.sources());
            if mentions.iter().any(hides) {
                self.escape(HIDDEN, &own);
            }
        }
    }

    fn finish(self) -> Draft<'u> {
        let (memory, context) = (&self.memory, self.context);
        let kept_by = |wanted: &dyn Fn(usize) -> bool| {
            let keepers = memory.roots.iter().enumerate().filter(|(index, root)| root.slot.is_some() && wanted(*index));
            memory.reach(&keepers.flat_map(|(_, root)| &root.holds).copied().collect())
        };
        let escapes = [
            (kept_by(&|root| root != UNSEEN && root != HIDDEN), Reason::Escaped),
            (kept_by(&|root| root == HIDDEN), Reason::Hidden),
            (kept_by(&|root| root == UNSEEN), Reason::MayEscape),
        ];
        let adrift: Vec<_> = memory.relocated.iter().filter(|&&(place, _)| memory.is_pointed_into(place)).collect();
        let is_function_template =
            self.function.template().is_some_and(|template| template.kind() == CXCursor_FunctionTemplate);
        let mut sites = Vec::new();
        for (index, copy) in self.walk.copies.iter().enumerate() {
            let alias = self.walk.aliases.iter().find(|alias| alias.copy == index);
            let (mut reasons, root) = (copy.reasons.clone(), &memory.roots[memory.places[copy.place].root]);
            let own_sources = alias.iter().flat_map(|alias| &alias.source).filter(|&&loc| !memory.is_exposed(loc));
            let places: Vec<usize> = own_sources.map(|loc| loc.place).chain([copy.place]).collect();
            let reaches =
                |kept: &Locs| kept.iter().any(|loc| places.iter().any(|&place| memory.overlap(loc.place, place)));
            reasons.extend(escapes.iter().filter(|(kept, _)| reaches(kept)).map(|&(_, reason)| reason));
            let may_have_received =
                |&&(from, ty): &&_| from != copy.place && context.types.may_trade_elements(ty, copy.named.ty());
            reasons.extend(adrift.iter().any(may_have_received).then_some(Reason::Escaped));
            reasons.extend(self.walk.is_confused.then_some(Reason::UnknownCode));
            // Code that isn't in the tree could change anything.
            reasons.extend((alias.is_some() && self.varies_between_builds()).then_some(Reason::Hidden));
            reasons.extend(alias.is_some_and(|alias| self.may_be_adrift(alias)).then_some(Reason::Escaped));
            let parameter =
                if let Some(Slot::Referent(Input::Parameter(index))) = root.slot { Some(index) } else { None };
            reasons.extend((parameter.is_some() && is_function_template).then_some(Reason::Forwarding));
            let mut reliances = Vec::new();
            if let Some(whole) = root.ty.filter(|_| reasons.iter().all(|reason| reason.is_doubt())) {
                reasons.extend(context.obstacle(copy.named.ty()));
                reasons.extend(context.registers_itself(whole).then_some(Reason::Escaped));
                let may_be_knotted = root.is_foreign && context.types.may_point_into_itself(whole);
                reasons.extend((may_be_knotted || reaches(&memory.reach(&root.holds))).then_some(Reason::SelfPointing));
                reliances.extend(
                    memory
                        .handed
                        .iter()
                        .filter(|(_, given)| reaches(&memory.reach(given)))
                        .map(|(&reliance, _)| reliance),
                );
                reliances.extend(context.birth_reliances(whole));
            }
            let (site, reason, is_capture) = (copy.site, reasons.into_iter().min(), copy.is_capture);
            let [is_cheap, is_in_macro] =
                [Reason::NoGain, Reason::InMacro].map(|reason| copy.reasons.contains(&reason));
            let alias = alias.map(|alias| {
                let moves_from = self
                    .walk
                    .copies
                    .iter()
                    .filter(|other| memory.places[other.place].root == alias.root && other.site != site);
                (alias.edits.clone(), moves_from.map(|other| other.site).chain(alias.made_by).collect())
            });
            sites.push(DraftSite {
                site,
                reason,
                type_name: copy.named.type_name(),
                is_capture,
                is_cheap,
                is_in_macro,
                parameter,
                reliances,
                alias,
            });
        }
        let name = match self.function.kind() {
            CXCursor_LambdaExpr => "lambda".into(),
            _ => self.function.name(),
        };
        let span = Span::new(self.span_of(self.function).start.min(self.span.start), self.span.end);
        let (function, file, walk) = (self.function.cursor, self.file, self.walk);
        Draft {
            function,
            file,
            graph: walk.graph.finish(name, span),
            sites,
            moves: walk.moves,
            trivial_copies: walk.trivial_copies,
        }
    }
}
