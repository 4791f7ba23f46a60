//! The copies, calls and functions of one file, by where they are. A stack names only lines, so these say what a line does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sysm_base::Span;
use sysm_cpp_extract::BodyText;
use sysm_facts::{Call, Function, FunctionId, Object, Op, Passing, Pointer, Target};

use crate::link::Linked;

/// An offset in some file.
pub type Position = (PathBuf, u32);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inventory {
    pub bodies: BTreeSet<Body>,
    /// By their sources, in order.
    pub copies: Vec<Copy>,
    pub calls: BTreeSet<Called>,
    /// The statements that have a copy only once the edits are made.
    pub gains: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Body {
    pub span: Span,
    pub name: String,
    pub is_copy_operation: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Copy {
    pub span: Span,
    pub statement: Span,
    /// The span of its function.
    pub body: Span,
    /// One for each instantiation; none where the text doesn't show what is copied.
    pub classes: BTreeSet<String>,
    /// These two are as for [`sysm_cpp_extract::CopyText`].
    pub is_direct: bool,
    pub is_part: bool,
    /// The names of the variable or the parameters that it makes.
    pub targets: BTreeSet<Position>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Called {
    pub statement: Span,
    /// The callee's name, with no scope.
    pub name: String,
    /// Where each of its bodies starts, if the project has any.
    pub bodies: Vec<Position>,
}

impl Inventory {
    pub(crate) fn of_each_file<'p>(linked: &Linked<'p>) -> Vec<(&'p Path, Inventory)> {
        let bodies = |path: &Path| linked.files[path].readings.iter().flat_map(|reading| reading.iter());
        let defining_files =
            linked.files.keys().flat_map(|&path| bodies(path).map(move |(id, _)| (*id, path))).collect();
        let inventory = |path| {
            let mut lister = Lister {
                linked,
                defining_files: &defining_files,
                path,
                copies: BTreeMap::new(),
                listed: Inventory::default(),
            };
            bodies(path).for_each(|(id, text)| lister.body(linked.program.function(*id), text));
            Inventory { copies: lister.copies.into_values().collect(), ..lister.listed }
        };
        linked.files.keys().map(|&path| (path, inventory(path))).collect()
    }

    /// `original` leads from an offset in the edited text to one in this.
    pub fn note_gains(&mut self, edited: &Inventory, original: impl Fn(u32) -> u32) {
        let known = BTreeSet::from_iter(self.copies.iter().map(|copy| copy.span.start));
        let gained = edited.copies.iter().filter(|copy| !known.contains(&original(copy.span.start)));
        self.gains =
            gained.map(|copy| Span::new(original(copy.statement.start), original(copy.statement.end))).collect();
    }
}

struct Lister<'l, 'p> {
    linked: &'l Linked<'p>,
    defining_files: &'l FxHashMap<FunctionId, &'p Path>,
    path: &'p Path,
    copies: BTreeMap<(Span, bool), Copy>,
    listed: Inventory,
}

impl Lister<'_, '_> {
    fn body(&mut self, function: &Function, text: &BodyText) {
        let name = function.name.split('<').next().unwrap_or_default().into();
        self.listed.bodies.insert(Body { span: text.span, name, is_copy_operation: text.is_copy_operation });
        let mut made = FxHashMap::<Pointer, Vec<Position>>::default();
        for (op, span) in &function.ops {
            match op {
                Op::Borrow { into, object } => {
                    made.entry(*into).or_default().push((self.path.into(), function.variable(*object).span.start));
                }
                Op::Call(call) => self.call(function, call, *span, &mut made),
                _ => {}
            }
        }
        for copy in &text.copies {
            let listed = self.copy(function, copy.span, copy.is_direct);
            listed.classes.insert(copy.class.clone());
            listed.is_part |= copy.is_part;
            listed.targets.extend(made.get(&copy.to).into_iter().flatten().cloned());
        }
        // A variable of another type than its source is made by a conversion, as in a loop over a map.
        let is_parameter =
            |name: Span| (1..function.slots).any(|slot| function.variable(Object::of_slot(slot)[0]).span == name);
        for (site, own) in
            function.sites.iter().zip(&text.sites).filter(|(site, own)| !own.is_hidden && !is_parameter(site.span))
        {
            let Some(reference) = own.reference.as_ref().filter(|reference| !reference.is_capture) else { continue };
            let target = (self.path.to_owned(), site.span.start);
            if !text.copies.iter().any(|copy| made.get(&copy.to).is_some_and(|made| made.contains(&target))) {
                let source = reference.source.unwrap_or_else(|| up_to_next_statement(function, site.span));
                let inner = text.copies.iter().rfind(|copy| source.covers(copy.span));
                let (span, is_direct) = inner.map_or((source, false), |copy| (copy.span, copy.is_direct));
                self.copy(function, span, is_direct).targets.insert(target);
            }
        }
    }

    fn call(&mut self, function: &Function, call: &Call, span: Span, made: &mut FxHashMap<Pointer, Vec<Position>>) {
        let (program, defining_files) = (&self.linked.program, self.defining_files);
        let Some(callee) = program.callee(call.callee).filter(|it| !matches!(it.target, Target::Registered(_))) else {
            return;
        };
        let bodies = callee.symbol().map_or(&[][..], |symbol| program.bodies(symbol));
        let bodies =
            Vec::from_iter(bodies.iter().filter_map(|id| Some((*defining_files.get(id)?, program.function(*id)))));
        for (slot, argument) in call.given().filter(|(_, argument)| argument.passing == Passing::Given) {
            let parameter = |&(path, body): &(&Path, &Function)| {
                (usize::from(slot) < body.slots)
                    .then(|| (path.into(), body.variable(Object::of_slot(slot.into())[0]).span.start))
            };
            let parameters = bodies.iter().filter_map(parameter);
            if call.is_spelled {
                made.entry(argument.at).or_default().extend(parameters);
            } else if !bodies.is_empty() {
                // A library calls this back, and copies the argument on the way.
                self.copy(function, span, false).targets.extend(parameters);
            }
        }
        self.listed.calls.insert(Called {
            statement: statement_around(function, span),
            name: callee.name.rsplit("::").next().and_then(|name| name.split('<').next()).unwrap_or_default().into(),
            bodies: bodies.iter().map(|&(path, body)| (path.into(), body.span.start)).collect(),
        });
    }

    fn copy(&mut self, function: &Function, span: Span, is_direct: bool) -> &mut Copy {
        self.copies.entry((span, is_direct)).or_insert_with(|| Copy {
            span,
            statement: statement_around(function, span),
            body: function.span,
            classes: BTreeSet::new(),
            is_direct,
            is_part: false,
            targets: BTreeSet::new(),
        })
    }
}

fn statement_around(function: &Function, span: Span) -> Span {
    let around = function.statements.iter().map(|&(_, statement)| statement).filter(|statement| statement.covers(span));
    around.min_by_key(|statement| statement.end - statement.start).unwrap_or(span)
}

/// For a loop's variable, this reaches to the range.
fn up_to_next_statement(function: &Function, name: Span) -> Span {
    let starts = function.statements.iter().map(|(_, statement)| statement.start);
    Span::new(name.start, starts.filter(|&start| start >= name.end).min().unwrap_or(name.end))
}
