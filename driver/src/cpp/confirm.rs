//! The compiler's last word: edits count only if the unit still compiles with them, and each one moves.

use sysm_calculus::flow::Bid;
use sysm_calculus::{Edit, apply_edits};
use sysm_cpp::{LoweredFile, include_utility};

use super::{FileResult, Job, Verdict};

pub(super) fn edits_of(result: &FileResult) -> impl Iterator<Item = &Edit> {
    result.copies.values().flat_map(|copy| {
        if let Verdict::Move(edits) | Verdict::Alias(edits) = &copy.verdict { &edits[..] } else { &[] }
    })
}

pub(super) fn has_moves(result: &FileResult) -> bool {
    result.copies.values().any(|copy| matches!(copy.verdict, Verdict::Move(_)))
}

pub(super) fn by_reparsing(job: &Job, files: &[LoweredFile], results: &mut [FileResult]) {
    for is_last_try in [false, true] {
        let edits: Vec<Vec<Edit>> = files.iter().zip(&*results).map(|(file, result)| all_edits(file, result)).collect();
        let mut request = job.request();
        request.only_moving = true;
        for (file, edits) in files.iter().zip(&edits).filter(|(_, edits)| !edits.is_empty()) {
            request.unsaved.retain(|(path, _)| *path != file.path);
            request.unsaved.push((file.path.clone(), apply_edits(&file.bytes, edits)));
        }
        if edits.iter().all(Vec::is_empty) {
            return;
        }
        let reparsed = sysm_cpp::lower(&request);
        for ((file, edits), result) in files.iter().zip(&edits).zip(&mut *results) {
            for (&offset, copy) in &mut result.copies {
                match &reparsed {
                    Ok(_) if matches!(copy.verdict, Verdict::Alias(_)) => {}
                    Ok(edited) if moves_at(&edited.files, file, shifted(edits, offset)) => {}
                    Ok(_) => copy.keep("the compiler would still copy"),
                    Err(failure) => {
                        let around =
                            file.bodies.iter().map(|body| body.graph.span()).find(|span| span.covers(copy.span));
                        let around = around.map(|span| shifted(edits, span.start)..=shifted(edits, span.end));
                        let is_at_fault = |(path, at): &(_, u32)| {
                            *path == file.path && around.as_ref().is_some_and(|around| around.contains(at))
                        };
                        if is_last_try || failure.errors.iter().any(is_at_fault) {
                            copy.keep("the edited code doesn't compile");
                        }
                    }
                }
            }
        }
        if reparsed.is_ok() {
            return;
        }
    }
}

fn all_edits(file: &LoweredFile, result: &FileResult) -> Vec<Edit> {
    let mut edits: Vec<Edit> = edits_of(result).cloned().collect();
    if has_moves(result) {
        edits.extend(include_utility(&file.source));
    }
    edits
}

/// Where the byte at `offset` is after `edits`, which are all insertions.
fn shifted(edits: &[Edit], offset: u32) -> u32 {
    offset + edits.iter().filter(|edit| edit.span.start <= offset).map(|edit| edit.text.len() as u32).sum::<u32>()
}

fn moves_at(edited: &[LoweredFile], file: &LoweredFile, offset: u32) -> bool {
    let bodies = edited.iter().filter(|other| other.path == file.path).flat_map(|other| &other.bodies);
    let around = bodies.filter(|body| (body.graph.span().start..body.graph.span().end).contains(&offset));
    around.flat_map(|body| body.graph.sites()).any(|site| site.bid == Bid::Move && site.span.start == offset)
}
