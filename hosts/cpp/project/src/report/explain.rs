//! What becomes of each copy that costs something, and why.

use sysm_base::{Explained, Fate, Reason, Span, spell};
use sysm_cpp_extract::ListedCopy;

use super::file::CppFile;
use super::help::help;
use super::site::{CopySite, Detail, Verdict};

/// The sites of one copy, and what the list of all copies has on it.
#[derive(Default)]
struct Entry<'f> {
    source: Option<&'f CopySite>,
    variable: Option<&'f CopySite>,
    listed: Option<&'f ListedCopy>,
}

impl CppFile {
    /// Its copies, in order. Those that cost nothing are only there if `with_cheap`.
    pub fn explained(&self, with_cheap: bool) -> Vec<Explained> {
        let (variables, copies): (Vec<&CopySite>, Vec<&CopySite>) = self.sites().partition(|site| site.is_variable());
        let entry = |site| Entry { source: Some(site), listed: self.listed_at(site.span), ..Entry::default() };
        let mut entries = Vec::from_iter(copies.into_iter().map(entry));
        entries.retain(|entry| with_cheap || entry.listed.is_some() || entry.source.is_some_and(|it| !it.is_cheap));
        let ends = Vec::from_iter(entries.iter().filter_map(|entry| Some(entry.source?.span.end)));
        for variable in variables {
            let shared = variable.copied.and_then(|copied| ends.binary_search(&copied.end).ok());
            match shared.map(|index| &mut entries[index].variable).filter(|slot| slot.is_none()) {
                Some(slot) => *slot = Some(variable),
                None => {
                    let listed = variable.copied.and_then(|it| self.listed_at(it)).or(self.listed_at(variable.span));
                    entries.push(Entry { source: None, variable: Some(variable), listed });
                }
            }
        }
        let mut has_site = Vec::from_iter(entries.iter().filter_map(|entry| Some(entry.listed?.span)));
        has_site.sort();
        // An edit may rewrite a copy from a site that has another name.
        let edits = self.edits_of_all(self.copies());
        let is_rewritten = |span: Span| {
            let last = edits[..edits.partition_point(|edit| edit.span.start <= span.start)].last();
            last.is_some_and(|edit| span.start <= edit.span.end)
        };
        let is_told = |span: Span| has_site.binary_search(&span).is_ok() || is_rewritten(span);
        let others = self.listed().iter().filter(|it| it.is_incidental || !is_told(it.span));
        entries.extend(others.map(|listed| Entry { listed: Some(listed), ..Entry::default() }));
        let mut explained = Vec::from_iter(entries.iter().filter_map(|entry| self.explain(entry)));
        explained.sort_by_key(|entry| entry.fates().next().map(|fate| fate.span));
        explained
    }

    /// The listed copy whose source is at `span`, but for any parentheses.
    fn listed_at(&self, span: Span) -> Option<&ListedCopy> {
        let all = self.listed();
        let inside = all[all.partition_point(|it| it.span.start < span.start)..].iter();
        let is_same = |it: &&ListedCopy| {
            let around = [Span::new(span.start, it.span.start), Span::new(it.span.end, span.end)];
            around
                .iter()
                .all(|&rest| self.source().slice(rest).chars().all(|c| c.is_whitespace() || "(){}".contains(c)))
        };
        inside
            .take_while(|it| it.span.start < span.end)
            .filter(|it| !it.is_incidental && span.covers(it.span))
            .find(is_same)
    }

    fn explain(&self, &Entry { source, variable, listed }: &Entry<'_>) -> Option<Explained> {
        let site = source.or(variable);
        let is_removed = source.into_iter().chain(variable).any(CopySite::is_edited);
        // Where a site has the variable alone, the list tells of the source, unless that has no text of its own.
        let unsited = listed.filter(|it| !is_removed && variable.is_none_or(|variable| variable.span != it.span));
        let help = match (source.and_then(CopySite::reason), variable.and_then(CopySite::reason), listed) {
            _ if is_removed => String::new(),
            (Some(reason), ..) if reason.is_doubt() => help(reason),
            (_, Some(reason), _) => help(reason),
            (None | Some(Reason::NotOwned | Reason::NoGain), _, Some(listed)) => listed.help.clone(),
            (Some(reason), _, Some(listed)) if listed.reason == Reason::Conversion && reason != Reason::Kept => {
                listed.help.clone()
            }
            (reason, ..) => reason.map(help).unwrap_or_default(),
        };
        Some(Explained {
            handed: None,
            type_name: site.map(|it| &it.type_name).or(listed.map(|it| &it.type_name))?.clone(),
            in_loop: site.map_or(listed.is_some_and(|it| it.in_loop), |it| it.in_loop),
            source: source.map(|it| self.fate(it)).or_else(|| unsited.map(|it| self.fate_of_listed(it))),
            variable: variable.map(|it| self.fate(it)),
            note: listed.filter(|_| !is_removed).map(|it| it.note.clone()).unwrap_or_default(),
            help,
            expression: listed.map(|it| it.expression),
        })
    }

    pub fn fate(&self, site: &CopySite) -> Fate {
        let sentence = match &site.verdict {
            Verdict::Stays(reason, Some(Detail::Use(_))) => format!("{}: {}", reason.text(), self.why_it_stays(site)),
            _ => self.why_it_stays(site),
        };
        let (chain, assumptions) = (site.chain.clone(), site.assumptions.clone());
        Fate { name: self.name_at(site.span), span: site.span, reason: site.reason(), sentence, chain, assumptions }
    }

    fn fate_of_listed(&self, &ListedCopy { span, reason, ref cause, .. }: &ListedCopy) -> Fate {
        let (sentence, chain, assumptions) = (with_cause(reason, cause), Vec::new(), Vec::new());
        Fate { name: self.name_at(span), span, reason: Some(reason), sentence, chain, assumptions }
    }

    fn name_at(&self, span: Span) -> String {
        match spell(self.source(), span).trim_end_matches("->") {
            // A macro's own copies have no name in this file.
            "" => "(unnamed)".into(),
            "{" => "{…}".into(),
            name => name.into(),
        }
    }

    /// The reason of a copy that stays, with the places that lead to it, as the end of a sentence.
    pub fn why_it_stays(&self, copy: &CopySite) -> String {
        let Verdict::Stays(reason, detail) = &copy.verdict else { return String::new() };
        let listed = self.listed_at(copy.span).filter(|_| !copy.is_variable());
        let mut sentence = match (detail, listed) {
            (Some(Detail::Use(sentence)), _) => sentence.clone(),
            (Some(Detail::Line(line)), _) => format!("{} ({line})", reason.text()),
            (Some(Detail::Cause(cause)), _) => with_cause(*reason, cause),
            (None, Some(listed)) if *reason == Reason::NotOwned => with_cause(*reason, &listed.owner),
            (None, Some(listed)) if *reason == Reason::NoGain && listed.reason == *reason => {
                with_cause(*reason, &listed.cause)
            }
            (None, _) => reason.text().into(),
        };
        let mut lines: Vec<String> = copy.chain.iter().map(|span| self.source().line(span.start).to_string()).collect();
        lines.dedup();
        if !lines.is_empty() && !matches!(detail, Some(Detail::Use(_))) {
            sentence += &format!(" (line {})", lines.join(", then line "));
        }
        match copy.reader.as_ref().filter(|_| copy.is_contested) {
            Some(reader) => format!("{sentence}, as `{reader}` has it"),
            None => sentence,
        }
    }
}

fn with_cause(reason: Reason, cause: &str) -> String {
    if cause.is_empty() { reason.text().into() } else { format!("{}: {cause}", reason.text()) }
}
