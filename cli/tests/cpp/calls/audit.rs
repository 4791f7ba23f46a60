//! Holds the calls that clang generates for a unit against the unit's facts.
//!
//! A function is *own* if the project's text has it, and the compiler didn't write its body. For each own function,
//! each call must be in its facts. So must each own function that it reaches through a library or through what the
//! compiler wrote.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use sysm_base::{Source, Span};
use sysm_cpp_extract::Extracted;
use sysm_facts::{Function, Object, Op, Symbol, Target};

use super::compiled::{self, Call, Place};
use super::names;

/// The standard library's functions that the facts have as other operations than calls, besides special members.
#[rustfmt::skip]
const EXACT: &[&str] = &[
    // Casts.
    "move", "forward", "move_if_noexcept", "as_const", "addressof",
    // A conversion in a braced list, such as to a view.
    "operator T",
    // The default mode of a stream.
    "operator|",
    // A loop over a container, and a structured binding.
    "begin", "end", "operator++", "operator*", "operator==", "operator!=", "get",
];

/// Any container's functions that are other operations in a loop which steps an iterator or an index through it.
const WALKING: &[&str] = &["end", "size", "operator[]", "operator++", "operator*", "operator->", "operator!="];

#[derive(Debug, Default)]
pub struct Findings {
    /// How many calls the facts have, how many they treat as other operations, and how many lie in unknown code.
    pub described: usize,
    pub exact: usize,
    pub unknown: usize,
    pub omissions: BTreeSet<String>,
}

pub struct Audit<'a> {
    compiled: &'a [compiled::Function],
    extracted: &'a Extracted,
    sources: HashMap<&'a Path, Source>,
    /// The names in those.
    words: HashSet<String>,
    /// For each compiled function that the project's text defines.
    bodies: HashMap<usize, Bodies<'a>>,
    /// The facts that stand for no function of the project's text, such as thunks and initialisers.
    textless: HashMap<Symbol, Vec<&'a Function>>,
}

struct Bodies<'a> {
    /// Those at its place: one for each instantiation.
    facts: Vec<&'a Function>,
    /// If not, a caller's facts may have what it calls in its stead.
    has_own_code: bool,
}

/// What some operations call, themselves or by way of facts that have no text.
#[derive(Default)]
struct Called {
    symbols: HashSet<Symbol>,
    names: HashSet<String>,
    has_call: bool,
    has_operation: bool,
    /// It runs a library's function that has neither a body nor a model.
    has_unseen: bool,
    has_unknown: bool,
}

impl Called {
    fn has(&self, bodies: &Bodies) -> bool {
        bodies.facts.iter().any(|facts| self.symbols.contains(&facts.symbol))
    }
}

impl<'a> Audit<'a> {
    pub fn new(compiled: &'a [compiled::Function], extracted: &'a Extracted) -> Self {
        let source = |path: &Path| sysm_cpp_extract::source_of(&std::fs::read(path).unwrap());
        let sources = HashMap::from_iter(extracted.files.iter().map(|file| (&*file.path, source(&file.path))));
        let words = sources.values().flat_map(|it| it.text().split(|c: char| !c.is_alphanumeric() && c != '_'));
        let with_text: HashSet<_> = extracted.files.iter().flat_map(|file| &file.bodies).map(|body| body.0).collect();
        let mut textless = HashMap::<_, Vec<_>>::new();
        for (_, function) in extracted.facts.functions.iter().enumerate().filter(|(at, _)| !with_text.contains(at)) {
            textless.entry(function.symbol).or_default().push(function);
        }
        let words = words.map(String::from).collect();
        let mut audit = Audit { compiled, extracted, sources, words, bodies: HashMap::new(), textless };
        audit.bodies = (0..compiled.len()).filter_map(|index| Some((index, audit.facts_of(index)?))).collect();
        // The compiler also writes some functions that it gives no place, such as the `==` of a defaulted `<=>`.
        let placed: HashSet<_> = audit.bodies.values().flat_map(|it| &it.facts).map(|facts| facts.symbol).collect();
        let is_comparison = |facts: &&Function| facts.name == "operator==" && !placed.contains(&facts.symbol);
        audit.textless.extend(extracted.facts.functions.iter().filter(is_comparison).map(|it| (it.symbol, vec![it])));
        audit
    }

    fn facts_of(&self, index: usize) -> Option<Bodies<'a>> {
        let place = self.compiled[index].place.as_ref()?;
        let (source, name) = (self.sources.get(&*place.file)?, names::last(&self.compiled[index].name));
        let line = source.line_span(place.line);
        let file = self.extracted.files.iter().find(|file| file.path == place.file)?;
        let all = file.bodies.iter().map(|(index, _)| &self.extracted.facts.functions[*index]);
        let is_around = |facts: &&Function| facts.span.start <= line.end && line.start < facts.span.end;
        let mut found = Vec::from_iter(all.clone().filter(is_around).filter(|facts| names::last(&facts.name) == name));
        if name == "operator()" && names::is_in_closure(&self.compiled[index].name) {
            // A lambda's facts may begin some lines after its captures.
            found = all.filter(|facts| facts.name == "lambda" && line.start <= facts.span.start).collect();
        }
        let distance = |facts: &Function| source.line(facts.span.start).abs_diff(place.line);
        let nearest = found.iter().map(|facts| distance(facts)).min();
        found.retain(|facts| Some(distance(facts)) == nearest);
        let packed = |span: Span| source.slice(span).replace(char::is_whitespace, "");
        let text = found.first().map_or(line, |facts| facts.span.to(source.line_span(source.line(facts.span.end))));
        let is_defaulted = packed(text).split('{').next()?.split_inclusive(';').next()?.ends_with("=default;");
        let is_empty = name.starts_with('~') && found.first().is_some_and(|facts| packed(facts.span).ends_with("{}"));
        // A copy or a move that only has initialisers may be described as the compiler's own.
        let is_memberwise = is_constructor(&self.compiled[index])
            && found.first().is_some_and(|facts| {
                let code = packed(facts.span);
                code.ends_with("{}")
                    && [format!("(const{name}&"), format!("({name}&&")].iter().any(|it| code.contains(it))
            });
        let has_own_code = !is_defaulted && !is_empty && !is_memberwise;
        (has_own_code || !found.is_empty()).then_some(Bodies { facts: found, has_own_code })
    }

    /// Whether it is the project's, though another unit defines it.
    fn is_declared_here(&self, function: &compiled::Function) -> bool {
        let parts = names::parts(&function.name);
        let is_here = |part: &String| part.starts_with("operator") || self.words.contains(part.trim_start_matches('~'));
        let is_global = parts.len() == 1 && (is_replaceable(function) || !function.mangled.starts_with("_Z"));
        !function.is_defined && !is_standard(function) && !is_global && parts.iter().all(is_here)
    }

    pub fn run(&self) -> Findings {
        let (mut findings, mut instantiations) = (Findings::default(), BTreeMap::<_, BTreeSet<_>>::new());
        for (&index, Bodies { facts: bodies, has_own_code }) in &self.bodies {
            let function = &self.compiled[index];
            let place = function.place.as_ref().unwrap();
            let all = instantiations.entry((&place.file, place.line, names::last(&function.name))).or_default();
            all.insert(&function.name);
            if *has_own_code && all.len() > bodies.len() {
                findings.omissions.insert(format!("{}: `{}` has no facts", at(place), function.name));
            } else {
                function.calls.iter().for_each(|call| self.judge(function, bodies, call, &mut findings));
            }
        }
        let initialisers = Vec::from_iter(self.textless.values().flatten().copied());
        for function in self.compiled.iter().filter(|function| function.name.starts_with("__cxx_global_var_init")) {
            let is_own = |call: &&Call| call.place.as_ref().is_some_and(|it| self.sources.contains_key(&*it.file));
            function.calls.iter().filter(is_own).for_each(|it| self.judge(function, &initialisers, it, &mut findings));
        }
        findings
    }

    fn judge(&self, caller: &compiled::Function, bodies: &[&Function], call: &Call, findings: &mut Findings) {
        let callee = call.callee.map(|index| &self.compiled[index]);
        if callee.is_some_and(|callee| is_runtime(callee) || is_other_entry(callee, caller)) {
            return;
        }
        // A destructor runs far from the text that it is for.
        let ends = callee.is_some_and(is_destructor);
        if ends && is_constructor(caller) {
            return;
        }
        let line = call.place.as_ref().zip(caller.place.as_ref()).filter(|(it, own)| it.file == own.file && !ends);
        let called = self.called(bodies, line.map(|(place, _)| self.offset_of(place)));
        let mut count = |is_described: bool, is_exact: bool, is_unknown: bool, what: &str| match () {
            () if is_described => findings.described += 1,
            () if is_exact => findings.exact += 1,
            () if is_unknown || called.has_unknown => findings.unknown += 1,
            () => {
                let place = call.place.as_ref().or(caller.place.as_ref()).map(at).unwrap_or_default();
                findings.omissions.insert(format!("{place}: `{}` calls {what}", names::last(&caller.name)));
            }
        };
        let Some((index, callee)) = call.callee.zip(callee) else {
            return count(called.has_call, false, false, "through a pointer");
        };
        let (name, reached) = (names::last(&callee.name), self.own_functions_from(index, &called));
        if reached.first() != Some(&index) {
            let is_exact = is_special(callee)
                || self.bodies.contains_key(&index)
                || callee.place.is_none() && callee.is_defined
                || is_standard(callee) && called.has_operation && EXACT.contains(&&*name)
                || called.has_operation && WALKING.contains(&&*name) && bodies.iter().any(|it| has_round(it));
            count(called.names.contains(&name), is_exact, false, &format!("`{name}`"));
        }
        for own in reached {
            let function = &self.compiled[own];
            let route = if own == index { String::new() } else { format!(" by way of `{name}`") };
            let is_unseen = own != index && called.has_unseen;
            let is_unread = caller.place.is_none() && self.has_unread_caller(function);
            count(self.has(&called, own), false, is_unseen || is_unread, &format!("`{}`{route}", function.name));
        }
    }

    fn offset_of(&self, place: &Place) -> u32 {
        self.sources[&*place.file].line_span(place.line).start + place.column.saturating_sub(1)
    }

    /// The own functions that a call of this one runs before any other own one.
    fn own_functions_from(&self, index: usize, called: &Called) -> Vec<usize> {
        let (mut pending, mut seen, mut found) = (vec![index], HashSet::from([index]), Vec::new());
        while let Some(next) = pending.pop() {
            let function = &self.compiled[next];
            let is_own = |bodies: &Bodies| bodies.has_own_code || called.has(bodies);
            if self.bodies.get(&next).is_some_and(is_own) || self.is_declared_here(function) {
                found.push(next);
                // The class's own destructor calls those of all its parts.
                let is_destroyed = called.names.contains(&format!("~{}", names::last(&function.name)));
                pending.extend(self.left_to_callers(next).filter(|_| !is_destroyed).filter(|&it| seen.insert(it)));
            } else {
                pending.extend(function.calls.iter().filter_map(|call| call.callee).filter(|&it| seen.insert(it)));
            }
        }
        found
    }

    /// The destructors that a constructor calls as it throws, unless its own facts have them.
    fn left_to_callers(&self, index: usize) -> impl Iterator<Item = usize> {
        let function = &self.compiled[index];
        let called =
            self.bodies.get(&index).filter(|_| is_constructor(function)).map(|it| self.called(&it.facts, None));
        let callees = function.calls.iter().filter_map(|call| call.callee);
        callees.filter(move |&callee| {
            let is_left = |called: &Called| {
                let has = |&own: &usize| self.has(called, own);
                is_destructor(&self.compiled[callee]) && !self.own_functions_from(callee, called).iter().all(has)
            };
            is_other_entry(&self.compiled[callee], function) || called.as_ref().is_some_and(is_left)
        })
    }

    /// Whether the unit says that text which it didn't read may call `function`.
    fn has_unread_caller(&self, function: &compiled::Function) -> bool {
        let call = format!(";{}()", names::last(&function.name));
        let traits =
            sysm_cpp_extract::Skimmed::built(Path::new("a.cpp"), call.as_bytes(), &[Span::new(0, call.len() as u32)])
                .traits;
        !traits.is_empty() && traits.iter().all(|it| self.extracted.facts.traits.contains(it))
    }

    fn has(&self, called: &Called, own: usize) -> bool {
        match self.bodies.get(&own) {
            Some(bodies) => called.has(bodies),
            None => called.names.contains(&names::last(&self.compiled[own].name)),
        }
    }

    /// What the statement at `offset` does. If there is none, what the whole of each body does.
    fn called(&self, bodies: &[&Function], offset: Option<u32>) -> Called {
        let mut called = Called::default();
        for &body in bodies {
            let holds = |span: &Span| offset.is_some_and(|offset| span.start <= offset && offset < span.end);
            let statements = body.statements.iter().map(|&(_, span)| span).filter(holds);
            let statement = statements.min_by_key(|span| span.end - span.start);
            self.add(body, statement, &mut called);
        }
        called
    }

    fn add(&self, body: &Function, statement: Option<Span>, called: &mut Called) {
        let mut world = HashSet::new();
        let whole = body.ops[0].1;
        for (op, span) in &body.ops {
            // A default argument has its text elsewhere.
            let is_elsewhere = !whole.covers(*span) || *span == Span::at(whole.start);
            let is_here = is_elsewhere || statement.is_none_or(|it| it.covers(*span) || span.covers(it));
            match op {
                Op::Borrow { into, object: Object::WORLD } => drop(world.insert(*into)),
                Op::Flow { into, from, .. } if world.contains(from) => drop(world.insert(*into)),
                _ if !is_here => {}
                Op::Write { at, ty: Symbol::ANY } if world.contains(at) => called.has_unknown = true,
                Op::Unknown { .. } => called.has_unknown = true,
                Op::Call(call) => {
                    called.has_call = true;
                    let Some(callee) = self.extracted.facts.callees.get(&call.callee) else {
                        called.has_unknown = true;
                        continue;
                    };
                    called.names.insert(names::last(&callee.name));
                    let Some(symbol) = callee.symbol() else { continue };
                    let inner = self.textless.get(&symbol);
                    called.has_unseen |= inner.is_none() && matches!(callee.target, Target::Library(_));
                    if called.symbols.insert(symbol) {
                        inner.into_iter().flatten().for_each(|inner| self.add(inner, None, called));
                    }
                }
                Op::Hint(_) => {}
                _ => called.has_operation |= *span != whole,
            }
        }
    }
}

/// Whether one of its objects stands for the element of a loop's round.
fn has_round(function: &Function) -> bool {
    (0..).map(Object).zip(&function.objects).any(|(object, variable)| variable.floor == Some(object))
}

fn at(place: &Place) -> String {
    format!("{}:{}", place.file.file_name().unwrap().display(), place.line)
}

fn is_standard(function: &compiled::Function) -> bool {
    ["std::", "__gnu_cxx::", "__cxxabiv1::"].iter().any(|scope| function.name.starts_with(scope))
}

/// Whether it is one of the library's own `operator new` and `operator delete`, which a program may replace.
fn is_replaceable(function: &compiled::Function) -> bool {
    let rest = ["_Znwm", "_Znam", "_ZdlPv", "_ZdaPv"].iter().find_map(|start| function.mangled.strip_prefix(start));
    rest.is_some_and(|rest| {
        ["St11align_val_t", "RKSt9nothrow_t", "Pv", "S_", "m"]
            .iter()
            .fold(rest.to_owned(), |rest, it| rest.replace(it, ""))
            .is_empty()
    })
}

fn is_constructor(function: &compiled::Function) -> bool {
    matches!(&names::parts(&function.name)[..], [.., class, name] if name == class)
}

fn is_destructor(function: &compiled::Function) -> bool {
    names::last(&function.name).starts_with('~')
}

/// One constructor or destructor has several entries, which call each other. Their names differ in one digit.
fn is_other_entry(one: &compiled::Function, other: &compiled::Function) -> bool {
    let differences = one.mangled.bytes().zip(other.mangled.bytes()).filter(|(one, other)| one != other);
    one.name == other.name && Vec::from_iter(differences.map(|(digit, _)| digit.is_ascii_digit())) == [true]
}

fn is_special(function: &compiled::Function) -> bool {
    is_constructor(function) || is_destructor(function) || names::last(&function.name) == "operator="
}

/// Whether the compiler calls it for `new`, `throw`, a `static` and the like.
fn is_runtime(function: &compiled::Function) -> bool {
    ["__cxa_", "__clang_", "__dynamic_cast", "_Unwind_"].iter().any(|start| function.name.starts_with(start))
        || is_replaceable(function)
}
