//! Which collections `build` fuses with the loops that read them.

use sysm_base::ListFate;

use super::handovers::name;
use crate::lower::{Driver, Options};
use crate::program::Program;

/// Those of the main file, in order. A place that makes several stays if any of them does.
pub(super) fn lists(program: &Program) -> Vec<ListFate> {
    let Ok(translated) = program.translate(Options { driver: Driver::Threads, canonical: false }) else {
        return Vec::new();
    };
    let in_k3 = |ListFate { span, is_fused, .. }| {
        let span = translated.origin(translated.program.source().line(span.start))?.span;
        let fate = if is_fused { "is fused into the loops that read it" } else { "stays, and is built in memory" };
        let sentence = format!("the collection that `{}` fills {fate}", name(program.files(), span));
        program.files().is_in_main(span).then_some(ListFate { span, is_fused, sentence })
    };
    let mut lists = Vec::from_iter(sysm_native::list_fates(&translated.program).into_iter().filter_map(in_k3));
    lists.sort();
    lists.dedup_by_key(|list| list.span);
    lists
}
