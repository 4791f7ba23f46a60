//! The layout of the source: no import circle between the files of a crate, and no crate that knows too much.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, Token, UseTree, Visibility};

/// Files that import each other because together they walk one recursive structure.
const RECURSIVE_WALKS: &[&[&str]] = &[];

/// The crates in some folders, and the folders that they may not depend on, even through other crates.
const IGNORANCE: &[(&[&str], &[&str])] = &[
    (&["base", "analysis", "ilcr"], &["calculus", "semantics", "hosts"]),
    (&["lsp", "workspace"], &["calculus", "semantics", "hosts"]),
    (&["hosts/system-m"], &["hosts/cpp"]),
    (&["hosts/cpp"], &["hosts/system-m"]),
];

/// The prover must share no mistake with what proposes the edits. It reads only the facts.
const PROPOSERS: &[&str] = &["analysis", "analysis/loans", "ilcr"];

#[test]
fn no_files_import_each_other() {
    let found: BTreeSet<_> = crates().iter().flat_map(|folder| circles(&read_crate(folder))).collect();
    let allowed = RECURSIVE_WALKS.iter().map(|files| files.iter().map(PathBuf::from).collect());
    let wrong = Vec::from_iter(found.symmetric_difference(&allowed.collect()).cloned());
    assert!(wrong.is_empty(), "each of these is a circle, or is listed as a walk and isn't one: {wrong:#?}");
}

#[test]
fn a_circle_is_found_however_it_is_spelled() {
    let circles_in = |lib: &str, a: &str, b: &str| {
        let files = [("lib.rs", lib), ("a.rs", a), ("b/mod.rs", b)];
        circles(&files.into_iter().map(|(path, text)| module(Path::new(""), path.into(), text)).collect()).len()
    };
    let (lib, a) = ("mod a; mod b; pub use a::A; pub use b::*;", "pub struct A(crate::B);");
    for b in
        ["use crate::A;", "use super::{a::{self}};", "use crate::*; fn f(_: A) {}", "fn f() { vec![crate::a::A]; }"]
    {
        assert_eq!(circles_in(lib, a, &format!("pub struct B; {b}")), 1, "{b}");
    }
    assert_eq!(circles_in("pub use a::A; pub struct B(A);", a, ""), 1);
    assert_eq!(circles_in("pub use a::A; pub struct B;", a, ""), 0);
    assert_eq!(circles_in(lib, a, "pub struct B; #[cfg(test)] mod tests { use crate::A; }"), 0);
}

#[test]
fn crates_know_only_the_languages_that_they_must() {
    let is_within = |folder: &Path, parents: &[&str]| parents.iter().any(|parent| folder.starts_with(parent));
    for (folders, forbidden) in IGNORANCE {
        let subjects = Vec::from_iter(crates().into_iter().filter(|folder| is_within(folder, folders)));
        assert!(!subjects.is_empty(), "no crate is in {folders:?}");
        for subject in subjects {
            for used in reachable(&subject, |it| dependencies(it)) {
                assert!(!is_within(&used, forbidden), "{subject:?} depends on {used:?}");
            }
        }
    }
}

#[test]
fn only_the_table_of_hosts_names_a_language_in_the_command_line() {
    let is_of_a_host = |path: &Name| {
        ["sysm_cpp", "sysm_system_m", "sysm_calculus", "sysm_semantics", "sysm_native"]
            .iter()
            .any(|name| path[0].starts_with(name))
    };
    let modules = read_crate(Path::new("cli")).into_values();
    let naming = Vec::from_iter(modules.filter(|module| module.used.iter().any(is_of_a_host)).map(|it| it.file));
    assert!(!naming.is_empty() && naming.iter().all(|file| file.starts_with("cli/src/hosts")), "{naming:?}");
}

#[test]
fn the_prover_knows_nothing_of_what_proposes() {
    let used = reachable(&PathBuf::from("theories"), |it| dependencies(it));
    assert!(used.contains(Path::new("analysis/facts")));
    for proposer in PROPOSERS.iter().map(PathBuf::from) {
        assert!(crates().contains(&proposer) && !used.contains(&proposer), "{proposer:?}");
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn manifest(folder: &Path) -> toml::Table {
    fs::read_to_string(root().join(folder).join("Cargo.toml")).unwrap().parse().unwrap()
}

fn crates() -> Vec<PathBuf> {
    let workspace = &manifest(Path::new(""))["workspace"];
    workspace["members"].as_array().unwrap().iter().map(|member| member.as_str().unwrap().into()).collect()
}

/// The folders of the workspace's crates that one needs to build, leaving out those for its tests.
fn dependencies(folder: &Path) -> Vec<PathBuf> {
    let own = manifest(folder);
    let is_needed = |other: &PathBuf| {
        let name = manifest(other)["package"]["name"].as_str().unwrap().to_owned();
        own.get("dependencies").is_some_and(|needed| needed.get(name).is_some())
    };
    crates().into_iter().filter(is_needed).collect()
}

/// What one step or more leads to.
fn reachable<T: Ord + Clone>(start: &T, step: impl Fn(&T) -> Vec<T>) -> BTreeSet<T> {
    let (mut seen, mut pending) = (BTreeSet::new(), step(start));
    while let Some(next) = pending.pop() {
        if seen.insert(next.clone()) {
            pending.extend(step(&next));
        }
    }
    seen
}

type Name = Vec<String>;
type Modules = BTreeMap<Name, Module>;

/// The names in one file, outside its tests.
#[derive(Default)]
struct Module {
    file: PathBuf,
    defined: BTreeSet<String>,
    imported: BTreeMap<String, Name>,
    globs: Vec<Name>,
    /// Its imports and the paths in its code. What it only re-exports is not among them.
    used: BTreeSet<Name>,
}

fn read_crate(folder: &Path) -> Modules {
    let source = folder.join("src");
    let (mut modules, mut pending) = (Modules::new(), vec![source.clone()]);
    while let Some(path) = pending.pop() {
        if let Ok(entries) = fs::read_dir(root().join(&path)) {
            pending.extend(entries.map(|entry| path.join(entry.unwrap().file_name())));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(root().join(&path)).unwrap();
            modules.extend([module(&source, path, &text)]);
        }
    }
    modules
}

fn module(source: &Path, file: PathBuf, text: &str) -> (Name, Module) {
    let stem = file.strip_prefix(source).unwrap().with_extension("");
    let mut name: Name = stem.iter().map(|part| part.to_str().unwrap().into()).collect();
    name.pop_if(|last| last == "mod" || last == "lib");
    let mut module = Module { file, ..Module::default() };
    module.visit_file(&syn::parse_file(text).unwrap());
    // The files below a binary's root are named from there.
    (if name == ["main"] && !root().join(source).join("lib.rs").exists() { Name::new() } else { name }, module)
}

impl Module {
    fn import(&mut self, mut path: Name, tree: &UseTree, is_private: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, is_private);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(path.clone(), tree, is_private));
            }
            UseTree::Glob(_) => return self.globs.push(path),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        path.extend((name != "self").then(|| name.to_string()));
        self.used.extend(is_private.then(|| path.clone()));
        self.imported.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let is_for_tests = |attribute: &Attribute| {
            attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|flag| flag == "test")
        };
        let name = match item {
            Item::Mod(module) if module.attrs.iter().any(is_for_tests) => return,
            Item::Use(import) => {
                return self.import(Name::new(), &import.tree, matches!(import.vis, Visibility::Inherited));
            }
            Item::Const(item) => Some(&item.ident),
            Item::Enum(item) => Some(&item.ident),
            Item::Fn(item) => Some(&item.sig.ident),
            Item::Static(item) => Some(&item.ident),
            Item::Struct(item) => Some(&item.ident),
            Item::Trait(item) => Some(&item.ident),
            Item::Type(item) => Some(&item.ident),
            _ => None,
        };
        self.defined.extend(name.map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.used.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// `pub(in path)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}

/// Globs may lead back to where they began, so no more than this are followed.
const MOST_GLOBS: u32 = 3;

/// The module that `path` names from within `from`, or that defines what it names. `None` if it is not of this crate.
fn resolve(modules: &Modules, from: &[String], path: &[String], globs: u32) -> Option<Name> {
    let (module, (first, rest)) = (modules.get(from)?, path.split_first()?);
    let enter = |next: &[String]| {
        // What a module is certain to have, and doesn't show, is a module below it or was made by a macro.
        let unseen = || [[next, rest].concat(), next.into()].into_iter().find(|name| modules.contains_key(name));
        resolve(modules, next, rest, globs).or_else(|| unseen().filter(|_| globs == 0))
    };
    let child = [from, &path[..1]].concat();
    match (first.as_str(), module.imported.get(first)) {
        ("crate", _) => enter(&[]),
        ("self", _) => enter(from),
        ("super", _) => enter(from.split_last()?.1),
        _ if modules.contains_key(&child) && !rest.is_empty() => enter(&child),
        // Another crate, which has an item of its own name.
        (_, Some(import)) if import[0] == *first && (!rest.is_empty() || import.len() == 1) => None,
        (_, Some(import)) => resolve(modules, from, &[import, rest].concat(), globs),
        _ if module.defined.contains(first) => Some(from.into()),
        _ if globs == MOST_GLOBS => None,
        _ => module.globs.iter().find_map(|glob| resolve(modules, from, &[glob, path].concat(), globs + 1)),
    }
}

/// Each largest set of files that all lead to each other.
fn circles(modules: &Modules) -> BTreeSet<BTreeSet<PathBuf>> {
    let imports_of = |(name, module): (&Name, &Module)| {
        let targets = module.used.iter().filter_map(|path| resolve(modules, name, path, 0));
        (name.clone(), Vec::from_iter(targets.filter(|target| target != name).collect::<BTreeSet<_>>()))
    };
    let imports: BTreeMap<Name, Vec<Name>> = modules.iter().map(imports_of).collect();
    let reached: BTreeMap<_, _> =
        modules.keys().map(|name| (name, reachable(name, |from| imports[from].clone()))).collect();
    let circle_of = |name: &Name| -> BTreeSet<PathBuf> {
        reached[name]
            .iter()
            .filter(|other| reached[other].contains(name))
            .map(|other| modules[other].file.clone())
            .collect()
    };
    modules.keys().map(circle_of).filter(|circle| !circle.is_empty()).collect()
}
