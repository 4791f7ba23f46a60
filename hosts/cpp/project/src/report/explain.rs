//! What becomes of each copy that costs something, and why.

use sysm_base::{Explained, Fate, spell};

use super::file::CppFile;
use super::site::{CopySite, Detail, Verdict};

impl CppFile {
    /// Its copies, in order. Those that a move wouldn't make cheaper are only there if `with_cheap`.
    pub fn explained(&self, with_cheap: bool) -> Vec<Explained> {
        let (variables, copies): (Vec<&CopySite>, Vec<&CopySite>) = self.sites().partition(|site| site.is_variable());
        let entry = |site: &CopySite| Explained {
            type_name: site.type_name.clone(),
            in_loop: site.in_loop,
            ..Explained::default()
        };
        let copies = copies.into_iter().filter(|copy| with_cheap || !copy.is_cheap);
        let mut entries = Vec::from_iter(copies.map(|copy| Explained { source: Some(self.fate(copy)), ..entry(copy) }));
        let ends = Vec::from_iter(entries.iter().flat_map(Explained::fates).map(|fate| fate.span.end));
        for variable in variables {
            let shared = variable.copied.and_then(|copied| ends.binary_search(&copied.end).ok());
            match shared.map(|index| &mut entries[index].variable).filter(|slot| slot.is_none()) {
                Some(slot) => *slot = Some(self.fate(variable)),
                None => entries.push(Explained { variable: Some(self.fate(variable)), ..entry(variable) }),
            }
        }
        entries.sort_by_key(|entry| entry.fates().next().map(|fate| fate.span));
        entries
    }

    pub fn fate(&self, site: &CopySite) -> Fate {
        // A macro's own copies have no name in this file.
        let name = spell(self.source(), site.span);
        let name = if name.is_empty() { "(unnamed)".into() } else { name };
        let sentence = match &site.verdict {
            Verdict::Stays(reason, Some(Detail::Use(sentence))) => format!("{}: {sentence}", reason.text()),
            _ => self.why_it_stays(site),
        };
        let (chain, assumptions) = (site.chain.clone(), site.assumptions.clone());
        Fate { name: name.into(), span: site.span, reason: site.reason(), sentence, chain, assumptions }
    }
}
