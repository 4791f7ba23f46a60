//! From a stack to the copy that caused its cost.
//!
//! The outermost copy operation in a stack is the cause of all below it. It is charged to the innermost line of the
//! project around it, and there to the copies in the text that fit it best.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;
use sysm_cpp_project::inventory::{Body, Called, Copy, Inventory};

use crate::file::ProfiledFile;
use crate::fixes::changes_passing;
use crate::lines::Line;
use crate::measurement::CopyId;
use crate::name::{ASSIGNMENT, Name};
use crate::recording::{Frame, Recording};

/// What some cost is charged to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    /// One of these copies in the text. The `misplaced` only count if they weren't seen on their own lines.
    Written { misplaced: Vec<CopyId>, copies: Vec<CopyId> },
    /// A copy that the line doesn't spell, within this function.
    Unwritten(Line, String),
}

/// A copy operation that was found in a stack.
#[derive(Clone, Copy)]
pub(super) struct StackCopy<'s> {
    /// `None` where the frames don't say.
    class: Option<&'s str>,
    /// The function that the project's line called.
    entry: &'s Name,
    /// Whether that is the copy operation itself.
    is_direct: bool,
    /// Whether only the text, and no signature, suggests that it is a copy.
    pub is_guess: bool,
}

/// What the inventory has on one line.
#[derive(Default)]
struct OnLine<'c> {
    bodies: Vec<&'c Body>,
    copies: Vec<CopyId>,
    /// The copies on other lines that GCC may give this one, since it ends their function.
    misplaced: Vec<CopyId>,
    calls: Vec<&'c Called>,
    gains_a_copy: bool,
}

pub(super) struct Charger<'c> {
    pub files: &'c [ProfiledFile],
    /// For each of the recording's strings, as a function and as a path.
    pub names: Vec<Name>,
    located: Vec<Option<usize>>,
    /// Each line that is in some stack.
    lines: FxHashMap<Line, OnLine<'c>>,
    /// The classes that the text copies anywhere.
    classes: FxHashSet<&'c str>,
    /// The copies in the last statement that has any, of each function.
    final_copies: FxHashMap<(&'c Path, u32), Vec<CopyId>>,
}

impl<'c> Charger<'c> {
    pub fn new(recording: &Recording, files: &'c [ProfiledFile]) -> Self {
        let located = recording.locate(&Vec::from_iter(files.iter().map(|file| &*file.path)));
        let names = recording.strings.iter().map(|name| Name::parse(name)).collect();
        let (lines, classes, final_copies) = Default::default();
        let mut charger = Charger { files, names, located, lines, classes, final_copies };
        let seen = FxHashSet::from_iter(recording.frames().filter_map(|frame| charger.line_of(frame)));
        charger.lines = seen.into_iter().map(|line| (line, charger.index_line(line))).collect();
        for (index, file) in files.iter().enumerate() {
            let copies = &file.signatures.inventory().copies;
            charger.classes.extend(copies.iter().flat_map(|copy| &copy.classes).map(String::as_str));
            for (number, copy) in copies.iter().enumerate() {
                let last = charger.final_copies.entry((&file.path, copy.body.start)).or_default();
                last.retain(|&(_, earlier)| copies[earlier].statement == copy.statement);
                last.push((index, number));
            }
        }
        charger
    }

    fn index_line(&self, (file, line): Line) -> OnLine<'c> {
        let Inventory { bodies, copies, calls, gains } = self.files[file].signatures.inventory();
        let text = self.files[file].source().line_span(line);
        let is_here = |span: Span| span.start <= text.end && text.start < span.end;
        let may_be_misplaced = |copy: &Copy| {
            copy.is_part
                && !is_here(copy.statement)
                && is_here(Span::new(copy.body.end.saturating_sub(1), copy.body.end))
        };
        let those = |wanted: &dyn Fn(&Copy) -> bool| {
            (0..copies.len()).filter(|&copy| wanted(&copies[copy])).map(|copy| (file, copy)).collect()
        };
        OnLine {
            misplaced: those(&may_be_misplaced),
            bodies: bodies.iter().filter(|body| is_here(body.span)).collect(),
            copies: those(&|copy| is_here(copy.statement)),
            calls: calls.iter().filter(|call| is_here(call.statement)).collect(),
            gains_a_copy: gains.iter().any(|&statement| is_here(statement)),
        }
    }

    pub fn line_of(&self, frame: &Frame) -> Option<Line> {
        let file = self.located[frame.file]?;
        (1..=self.files[file].source().line_count()).contains(&frame.line).then_some((file, frame.line))
    }

    pub fn copy(&self, (file, index): CopyId) -> &'c Copy {
        &self.files[file].signatures.inventory().copies[index]
    }

    /// The line of a frame that is the project's, unless it is in a copy operation or in one that the compiler wrote.
    pub fn ordinary_line(&self, frame: &Frame) -> Option<Line> {
        let (line, name) = (self.line_of(frame)?, &self.names[frame.function]);
        let is_special = match name.parameters {
            Some(_) => name.is_constructor_or_assignment(),
            None => name.last == ASSIGNMENT || name.last.is_empty() || self.classes.contains(&*name.last),
        };
        let is_written = self.lines[&line].bodies.iter().any(|body| body.name == name.last && !body.is_copy_operation);
        (!is_special || (is_written && !name.copies(None))).then_some(line)
    }

    /// The outermost copy in a stack, and the project's lines around it.
    pub fn find_copy(&self, frames: &[Frame]) -> Option<(Vec<Line>, StackCopy<'_>)> {
        let (mut callers, mut entry, mut is_hidden) = (Vec::new(), 0, false);
        for (index, frame) in frames.iter().enumerate() {
            let name = &self.names[frame.function];
            // An implicit copy has the line of its class, which may also have a written constructor.
            let is_only_copied = |&line: &Line| self.may_be_copy(line, name) && !self.calls(line, &name.last);
            if let Some(line) = self.ordinary_line(frame)
                && !callers.last().is_some_and(is_only_copied)
            {
                callers.push(line);
                (entry, is_hidden) = (index + 1, false);
                continue;
            }
            is_hidden |= name.hides_copies();
            let caller = frames[..index].last().map(|caller| &self.names[caller.function]);
            let is_certain = name.copies(caller) || self.is_in_copy_operation(frame);
            if !is_hidden && (is_certain || callers.last().is_some_and(|&line| self.may_be_copy(line, name))) {
                let class = if name.parameters.is_some() { &name.scope } else { &name.last };
                let stack_copy = StackCopy {
                    class: Some(&**class).filter(|&class| class != ASSIGNMENT),
                    entry: &self.names[frames[entry].function],
                    is_direct: index == entry,
                    is_guess: !is_certain,
                };
                return Some((callers, stack_copy));
            }
        }
        // A library may have no names for what its copy operations jump to, and plain bytes have no copy operation.
        let called = &self.names[frames.get(entry)?.function];
        let stack_copy = StackCopy { class: None, entry: called, is_direct: true, is_guess: true };
        let is_unnamed = frames[entry].function == 0
            && frames[entry..].iter().all(|frame| matches!(&*self.names[frame.function].last, "" | "new"));
        let line = *callers.last()?;
        let is_bytewise = || called.copies_bytes() && self.has_only_plain_copies(line);
        let is_written = || matches!(self.cause(line, &stack_copy).0, Cause::Written { .. });
        ((is_unnamed || is_bytewise()) && is_written()).then_some((callers, stack_copy))
    }

    fn has_only_plain_copies(&self, line: Line) -> bool {
        let copies = &self.lines[&line].copies;
        !copies.is_empty() && copies.iter().all(|&copy| self.copy(copy).classes.is_empty())
    }

    /// Whether the frame is that of a copy operation, whatever line led to it.
    pub fn is_copy(&self, frame: &Frame) -> bool {
        self.names[frame.function].copies(None) || self.is_in_copy_operation(frame)
    }

    /// Whether some line could make it one.
    pub fn resembles_copy(&self, frame: &Frame) -> bool {
        let name = &self.names[frame.function];
        self.is_copy(frame)
            || (name.parameters.is_none() && (name.last == ASSIGNMENT || self.classes.contains(&*name.last)))
    }

    /// The copies of this class whose variables or arguments may end on `line`.
    pub fn ending_on(&self, line: Line, class: &str) -> Vec<CopyId> {
        let (file, on_line) = (&self.files[line.0], &self.lines[&line]);
        let (copies, text) = (&file.signatures.inventory().copies, file.source().line_span(line.1));
        let may_end = |index: &usize| {
            let copy = &copies[*index];
            let is_local = |(path, at): &(PathBuf, u32)| *path == file.path && copy.body.covers(Span::at(*at));
            let is_later = copy.statement.start <= text.end && text.start < copy.body.end;
            copy.is_direct
                && !copy.targets.is_empty()
                && copy.classes.contains(class)
                && (on_line.copies.contains(&(line.0, *index)) || (is_later && copy.targets.iter().any(is_local)))
        };
        (0..copies.len()).filter(may_end).map(|index| (line.0, index)).collect()
    }

    /// Whether the function around `line` is to leave a copy to its callers.
    pub fn passes_on(&self, line: Line) -> bool {
        self.lines[&line].bodies.iter().any(|body| changes_passing(&self.files[line.0].signatures, body.span))
    }

    fn is_in_copy_operation(&self, frame: &Frame) -> bool {
        let name = &self.names[frame.function];
        let is_it = |body: &&Body| body.is_copy_operation && body.name == name.last;
        name.parameters.is_none() && self.line_of(frame).is_some_and(|line| self.lines[&line].bodies.iter().any(is_it))
    }

    /// Whether a function with no signature has the name of a copy operation that `line` runs.
    fn may_be_copy(&self, line: Line, name: &Name) -> bool {
        let runs_it = |copy: &Copy| copy.classes.contains(&name.last) || (name.last == ASSIGNMENT && copy.is_direct);
        let OnLine { copies, misplaced, .. } = &self.lines[&line];
        name.parameters.is_none() && copies.iter().chain(misplaced).any(|&copy| runs_it(self.copy(copy)))
    }

    fn calls(&self, line: Line, name: &str) -> bool {
        self.lines[&line].calls.iter().any(|call| call.name == name)
    }

    /// Whether `line` calls something else that would leave the same frames.
    pub fn may_make_values(&self, line: Line, stack_copy: &StackCopy<'_>) -> bool {
        self.lines[&line].calls.iter().any(|call| match stack_copy.class {
            Some(class) => call.name == class,
            None => stack_copy.entry.last.is_empty() && call.bodies.is_empty(),
        })
    }

    /// What a copy at `line` is charged to, and whether that is in a function that the line calls.
    pub fn cause(&self, line: Line, stack_copy: &StackCopy<'_>) -> (Cause, bool) {
        let on_line = &self.lines[&line];
        let is_class = |copy: &Copy| stack_copy.class.is_some_and(|class| copy.classes.contains(class));
        let fitting = |copies: &[CopyId], fits: &dyn Fn(&Copy) -> bool| {
            let found = Vec::from_iter(copies.iter().copied().filter(|&copy| fits(self.copy(copy))));
            if found.is_empty() { None } else { Some(found) }
        };
        let here = |fits: &dyn Fn(&Copy) -> bool| Some((self.nearest(line, fitting(&on_line.copies, fits)?), false));
        // A function that ends by calling a library leaves no frame, once it is optimised.
        let in_callee = || {
            let bodies = on_line.calls.iter().flat_map(|call| &call.bodies);
            let copies = bodies.filter_map(|(path, start)| self.final_copies.get(&(path, *start))).flatten();
            let is_called_here = self.calls(line, &stack_copy.entry.last);
            let fits = |copy: &Copy| !is_called_here && (is_class(copy) || stack_copy.class.is_none());
            Some((fitting(&Vec::from_iter(BTreeSet::from_iter(copies.copied())), &fits)?, true))
        };
        let fits_exactly = |copy: &Copy| is_class(copy) && copy.is_direct == stack_copy.is_direct;
        if let Some(misplaced) = fitting(&on_line.misplaced, &fits_exactly) {
            return (Cause::Written { misplaced, copies: here(&fits_exactly).unwrap_or_default().0 }, false);
        }
        let found = here(&fits_exactly)
            .or_else(|| here(&|copy| is_class(copy) && !copy.is_direct))
            .or_else(|| here(&|copy| copy.is_direct == stack_copy.is_direct && !is_class(copy)))
            .or_else(in_callee)
            .or_else(|| here(&|copy| copy.classes.is_empty()));
        match found {
            Some((copies, is_in_callee)) => (Cause::Written { misplaced: Vec::new(), copies }, is_in_callee),
            None if stack_copy.is_direct => (Cause::Unwritten(line, String::new()), false),
            None => (Cause::Unwritten(line, stack_copy.entry.last.clone()), false),
        }
    }

    /// Those of `copies` that `line` most likely stands for.
    fn nearest(&self, (file, line): Line, mut copies: Vec<CopyId>) -> Vec<CopyId> {
        let statements = Vec::from_iter(copies.iter().map(|&copy| self.copy(copy).statement));
        // A lambda's statements lie within the one that makes it.
        copies.retain(|&copy| {
            let own = self.copy(copy).statement;
            !statements.iter().any(|&other| other != own && own.covers(other))
        });
        // One compiler gives each argument its own line, and another gives them all the same.
        let own_line = |copy: CopyId| self.files[file].source().line(self.copy(copy).span.start);
        let has_each_line = copies.iter().all(|&copy| self.lines.contains_key(&(file, own_line(copy))));
        if has_each_line && copies.iter().any(|&copy| own_line(copy) == line) {
            copies.retain(|&copy| own_line(copy) == line);
        }
        copies
    }

    /// Whether the edits give a new copy to the innermost of these callers, or to one that it passes its argument on from.
    pub fn is_shifted(&self, callers: &[Line]) -> bool {
        for line in callers.iter().rev() {
            let on_line = &self.lines[line];
            if on_line.gains_a_copy || !self.passes_on(*line) {
                return on_line.gains_a_copy;
            }
        }
        false
    }
}
