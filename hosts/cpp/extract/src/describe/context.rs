//! What all the functions of one translation unit share.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;
use sysm_facts::{Callee, Symbol, Target};
use sysm_models::{FunctionModel, Models};

use crate::eligible::callers::Callers;
use crate::notes::Notes;
use crate::tree::closure::Closure;
use crate::tree::implicit::Caches;
use crate::tree::index::Index;
use crate::tree::library::Called;
use crate::tree::other_builds::OtherBuilds;
use crate::tree::text::{Macros, Text};
use crate::tree::types::{Types, members};
use crate::tree::{Cursor, File, Type, Unit};
use crate::{Request, is_header, is_source};

/// Something to describe as a function of the facts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Work<'u> {
    /// A function's definition, or the initialiser of a global variable or of a field.
    Definition(Cursor<'u>),
    /// The thunks by which virtual calls reach a class's methods.
    Overrides(Type<'u>),
    /// The destruction of a type-erased object.
    ErasedDestructor(Type<'u>),
    /// The construction of an object that a share will own.
    Adopted(Type<'u>),
    /// The release of a share of this library type, which may in fact own some other object.
    AliasingShare(Type<'u>),
    /// The destruction of an exception.
    ThrownDestructor(Type<'u>),
    /// Something under this symbol that may change anything, such as another thread or a deleter.
    ChangesAnything(Symbol),
    /// A use of a file or a stream that may have another thread at its other end, under this symbol.
    Channel(Symbol),
}

pub(crate) struct Context<'u> {
    pub unit: &'u Unit,
    pub models: &'u Models,
    /// The C++ standard, as the last two digits of its year.
    pub standard: u32,
    /// Whether to look for copies that could be `const&`.
    pub refs: bool,
    /// Whether to describe what a change to a function's signature would reach.
    pub signatures: bool,
    /// Edits have changed the types of some variables, so their functions are read again to see which overloads they
    /// now call.
    pub rechecks_references: bool,
    pub main_file: File,
    /// The main file, unless it is a header, and the source files that it includes, as in a unity build.
    pub sources: Vec<File>,
    /// The files whose copies are sites.
    pub wanted: Vec<File>,
    pub index: Index<'u>,
    pub types: Types<'u>,
    pub implicit: Caches<'u>,
    pub facts: RefCell<sysm_facts::Unit>,
    pub closures: RefCell<FxHashMap<Type<'u>, Rc<Closure<'u>>>>,
    pub notes: RefCell<FxHashMap<File, Notes>>,
    /// The functions whose exact types something depends on.
    pub fixed: RefCell<BTreeSet<Symbol>>,
    /// The names of the functions that are called from code whose overload resolution isn't checked again after the
    /// edits.
    pub unchecked: RefCell<FxHashSet<String>>,
    /// The classes that have been looked at for advice, as elements of a vector or not.
    pub advised: RefCell<FxHashSet<(Type<'u>, bool)>>,
    /// The definitions whose bodies were looked into to describe some other function.
    pub consulted: RefCell<FxHashSet<Cursor<'u>>>,
    /// The model of each call that has been looked up.
    pub fitting: RefCell<FxHashMap<Called<'u>, Option<&'u FunctionModel>>>,
    /// The calls in the source files.
    source_callers: OnceCell<Callers<'u>>,
    /// The calls in the headers too.
    header_callers: OnceCell<Callers<'u>>,
    texts: RefCell<FxHashMap<File, Rc<Text>>>,
    other_builds: OnceCell<OtherBuilds<'u>>,
    member_names: RefCell<FxHashMap<Type<'u>, Rc<FxHashSet<String>>>>,
    /// The fields and global variables that have each of libclang's names.
    namesakes: RefCell<FxHashMap<Symbol, Vec<Cursor<'u>>>>,
    keys: RefCell<FxHashMap<(Cursor<'u>, bool), Symbol>>,
    names: RefCell<FxHashMap<Cursor<'u>, Rc<str>>>,
    requested: RefCell<FxHashSet<Work<'u>>>,
    pending: RefCell<std::collections::VecDeque<Work<'u>>>,
}

pub(crate) fn symbol_of(declaration: Cursor<'_>) -> Symbol {
    Symbol::named(declaration.unique_name())
}

/// The symbol of all that a virtual call of `method` may run.
pub(crate) fn overriders_of(method: Cursor<'_>) -> Symbol {
    Symbol::named(("overriders", method.unique_name()))
}

impl<'u> Context<'u> {
    pub fn new(unit: &'u Unit, models: &'u Models, request: &Request, wanted: Vec<File>) -> Self {
        let files = unit.files();
        let sources = files.iter().copied().enumerate().filter(|&(index, file)| match index {
            0 => !is_header(request.command.path()),
            _ => is_source(&unit.path(file)) && !unit.is_system(file),
        });
        let mut context = Context {
            unit,
            models,
            standard: request.command.standard(),
            refs: request.refs && !request.only_moving,
            signatures: request.signatures,
            rechecks_references: request.refs && request.only_moving,
            main_file: files[0],
            sources: sources.map(|(_, file)| file).collect(),
            wanted,
            index: Index::of(unit),
            types: Types::new(models),
            implicit: Default::default(),
            facts: Default::default(),
            closures: Default::default(),
            notes: Default::default(),
            fixed: Default::default(),
            unchecked: Default::default(),
            advised: Default::default(),
            consulted: Default::default(),
            fitting: Default::default(),
            source_callers: Default::default(),
            header_callers: Default::default(),
            texts: Default::default(),
            other_builds: Default::default(),
            member_names: Default::default(),
            namesakes: Default::default(),
            keys: Default::default(),
            names: Default::default(),
            requested: Default::default(),
            pending: Default::default(),
        };
        context.types.varying_macros = context.macros().varying();
        context
    }

    /// Queues `work`, unless it has been requested before.
    pub fn request(&self, work: Work<'u>) {
        if self.requested.borrow_mut().insert(work) {
            self.pending.borrow_mut().push_back(work);
        }
    }

    /// Ensures that `work` is never described.
    pub fn skip(&self, work: Work<'u>) {
        self.requested.borrow_mut().insert(work);
    }

    /// The definition of `function`. Records that the description of a caller depends on its body.
    pub fn consult(&self, function: Cursor<'u>) -> Option<Cursor<'u>> {
        let definition = function.definition()?;
        self.consulted.borrow_mut().insert(definition);
        Some(definition)
    }

    pub fn next_work(&self) -> Option<Work<'u>> {
        self.pending.borrow_mut().pop_front()
    }

    /// The key for a call of `function`, which has no model.
    pub fn callee(&self, function: Cursor<'u>, is_virtual: bool) -> Symbol {
        let key = self.spelled_callee(function, is_virtual);
        // Only a call in the text shows which argument is the object.
        if self.has_explicit_object(function) { Symbol::ANY } else { key }
    }

    /// Whether a method takes its object as its first parameter, which libclang shows only in the text.
    pub fn has_explicit_object(&self, method: Cursor<'u>) -> bool {
        let is_marked = |first: Cursor<'u>| {
            let Some((start, name)) = method.location().zip(first.location()) else { return false };
            let text = self.text(name.file);
            let head = Span::new(start.offset.min(name.offset), name.offset + 1);
            let may_be_this = |word: &str| {
                word == "this" || self.macros().expansion(word).is_some_and(|(words, _)| words.contains("this"))
            };
            text.words(head).any(may_be_this)
        };
        self.standard >= 23
            && method.is_function()
            && method.parent().is_some_and(Cursor::is_class)
            && method.parameters().first().copied().is_some_and(is_marked)
    }

    /// The same as [`Self::callee`], for a call whose arguments are all in the text.
    pub fn spelled_callee(&self, function: Cursor<'u>, is_virtual: bool) -> Symbol {
        *self.keys.borrow_mut().entry((function, is_virtual)).or_insert_with(|| {
            // The standard library's bodies aren't described, since they use fields that the models don't have.
            let definition = if function.kind() == CXCursor_FieldDecl { Some(function) } else { function.definition() };
            if let Some(body) = definition
                && !function.is_standard()
            {
                self.request(Work::Definition(body));
            }
            let target = if is_virtual {
                Target::Overridden(overriders_of(function))
            } else if function.canonical().is_in_system_header() || function.location().is_none() {
                Target::Library(symbol_of(function))
            } else {
                Target::Own(symbol_of(function))
            };
            if is_virtual && let Some(class) = function.parent() {
                self.request(Work::Overrides(class.ty().remove_cvref()));
            }
            self.key_unless(&self.qualified_name(function), target, self.unread_bodies(function, is_virtual))
        })
    }

    /// Whether a header declares `function`, as a library other than the standard one would.
    pub fn is_interface(&self, function: Cursor<'u>) -> bool {
        let declared = function.canonical().location();
        !function.is_standard() && declared.is_some_and(|at| !self.sources.contains(&at.file))
    }

    pub fn key(&self, name: &str, target: Target) -> Symbol {
        self.key_unless(name, target, Vec::new())
    }

    /// The key of a callee that is unknown if the program has any of the traits `unread_bodies`.
    pub fn key_unless(&self, name: &str, target: Target, unread_bodies: Vec<Symbol>) -> Symbol {
        let mut callee = Callee::new(name, target);
        callee.unread_bodies = unread_bodies;
        self.facts.borrow_mut().callee(callee)
    }

    pub fn qualified_name(&self, declaration: Cursor<'u>) -> Rc<str> {
        self.names.borrow_mut().entry(declaration).or_insert_with(|| declaration.qualified_name().into()).clone()
    }

    pub fn text(&self, file: File) -> Rc<Text> {
        self.texts.borrow_mut().entry(file).or_insert_with(|| Rc::new(Text::new(self.unit.contents(file)))).clone()
    }

    pub fn other_builds(&self) -> &OtherBuilds<'u> {
        self.other_builds.get_or_init(|| {
            let own = self.unit.files().into_iter().filter(|&file| !self.unit.is_system(file));
            let texts = Vec::from_iter(own.map(|file| (file, self.text(file))));
            OtherBuilds::of(self.unit, &Vec::from_iter(texts.iter().map(|(file, text)| (*file, &**text))))
        })
    }

    pub fn macros(&self) -> &Macros {
        &self.other_builds().macros
    }

    /// The symbol of a field or a global variable. libclang's name for one leaves out some of a template's arguments.
    pub fn object_symbol(&self, object: Cursor<'u>) -> Symbol {
        let (object, name, mut namesakes) = (object.canonical(), symbol_of(object), self.namesakes.borrow_mut());
        let known = namesakes.entry(name).or_default();
        if !known.contains(&object) {
            known.push(object);
        }
        Symbol::named((name, known.iter().position(|&other| other == object)))
    }

    /// The names by which a method of `class` uses its object in any build: its fields and its methods.
    pub fn member_names(&self, class: Type<'u>) -> Rc<FxHashSet<String>> {
        let gather = || {
            let mut names = FxHashSet::default();
            for class in self.types.class_and_bases(class).into_iter().filter_map(Type::declaration) {
                let is_member = |it: &Cursor<'u>| {
                    matches!(
                        it.kind(),
                        CXCursor_FieldDecl | CXCursor_CXXMethod | CXCursor_FunctionTemplate | CXCursor_UsingDeclaration
                    )
                };
                names.extend(members(class).into_iter().filter(is_member).map(Cursor::name));
                names.extend(crate::tree::types::conditional_members(class).into_iter().map(|(name, _)| name));
                names.remove(&class.name());
            }
            Rc::new(names)
        };
        self.member_names.borrow_mut().entry(class.remove_cvref()).or_insert_with(gather).clone()
    }

    /// The file and the bytes of a declaration.
    pub fn extent(&self, cursor: Cursor<'u>) -> Option<(File, Span)> {
        let (start, end) = (cursor.start()?, cursor.end()?);
        (start.file == end.file && start.offset <= end.offset)
            .then_some((start.file, Span::new(start.offset, end.offset)))
    }

    /// Whether the class or one of its bases has a member with this name.
    pub fn declares(&self, class: Type<'u>, name: &str) -> bool {
        let classes = self.types.class_and_bases(class).into_iter().filter_map(Type::declaration);
        classes.flat_map(members).any(|member| member.name() == name)
    }

    /// The calls that may reach a function that is declared only in `file`.
    pub fn callers(&self, file: File) -> &Callers<'u> {
        if self.sources.contains(&file) {
            self.source_callers.get_or_init(|| Callers::of(self, &self.sources))
        } else {
            self.header_callers.get_or_init(|| Callers::of(self, &self.wanted))
        }
    }
}
