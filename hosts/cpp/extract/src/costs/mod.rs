//! Every copy that costs something, whether or not it has a site, and advice on those that no edit can remove.
//!
//! This is a walk of its own over the tree. It only gives words for people, so no edit rests on it.

mod advice;
mod code;
mod copies;
mod library;
mod source;
mod uses;
mod weight;
mod wording;

use rustc_hash::FxHashMap;
use sysm_facts::Symbol;

use crate::costs::advice::Adviser;
use crate::costs::code::{Code, own_code};
use crate::costs::weight::Scales;
use crate::notes::Notes;
use crate::tree::{Body, File, Tree};

/// Adds the copies and the leads of each of `files` to its notes. Gives the traits that leads may ask for, if the
/// units are to be `whole_program`.
pub(crate) fn review<'u>(
    tree: &'u Tree<'u>,
    files: &[File],
    whole_program: bool,
    notes: &mut FxHashMap<File, Notes>,
) -> Vec<Symbol> {
    let (scales, mut adviser) = (Scales::new(tree), Adviser::default());
    let fields = tree.index.classes.iter().flat_map(|class| class.ty().fields());
    for definition in tree.index.definitions.iter().copied().chain(fields) {
        let Some(extent @ (file, _)) = definition.extent().filter(|(file, _)| files.contains(file)) else { continue };
        let subject = own_code(definition);
        let body = Body::new(tree, &subject, Some(extent));
        let (code, notes) = (Code::new(&body, &scales), notes.entry(file).or_default());
        let copies = code.copies();
        notes.copies.extend(copies.iter().map(|copy| code.listed(copy)));
        let leads = adviser.review(&code, &copies).into_iter();
        let leads = leads.filter(|lead| whole_program || (lead.needs.is_empty() && lead.unless.is_empty()));
        notes.leads.extend(leads.filter(|lead| !body.text.pragmas.keeps(lead.advice.span.start)));
    }
    if whole_program { adviser.traits() } else { Vec::new() }
}
