//! What all the functions of one translation unit share.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_calculus::Span;

use crate::callers::Callers;
use crate::clang::{Cursor, File, Node, Type, Unit};
use crate::index::Index;
use crate::linkage::Reliance;
use crate::lower::{self, Input, Slot, Summary};
use crate::reason::Reason;
use crate::text::{Macros, Text};
use crate::types::{Family, Types, members};
use crate::{Request, is_header, syntax};

/// Callees are summarised no deeper than this. Beyond it, as in recursion, they are taken to keep everything.
const DEEPEST_SUMMARY: u32 = 24;

pub(crate) enum Callee<'u> {
    Seen(Rc<Summary<'u>>),
    /// Its body is in another translation unit.
    Unseen,
    /// It has a body, but no summary yet.
    Pending,
}

pub(crate) struct Context<'u> {
    pub unit: &'u Unit,
    /// The C++ standard, as the last two digits of its year.
    pub standard: u32,
    /// Whether to look for copies that could be `const&`.
    pub refs: bool,
    /// The main file, unless it is a header.
    pub source_file: Option<File>,
    /// No build has other files that could declare this one's functions.
    pub is_whole_program: bool,
    index: OnceCell<Index<'u>>,
    callers: OnceCell<Callers<'u>>,
    pub types: Types<'u>,
    /// Parameters of the form `T&&` whose argument some caller goes on to use.
    pub lent_parameters: RefCell<FxHashSet<(Cursor<'u>, usize)>>,
    /// Class templates whose constructors the standard library instantiates, out of sight.
    pub built_out_of_sight: RefCell<FxHashSet<Cursor<'u>>>,
    texts: RefCell<FxHashMap<File, Rc<Text>>>,
    macros: OnceCell<Macros>,
    summaries: RefCell<FxHashMap<Cursor<'u>, Option<Rc<Summary<'u>>>>>,
    registrars: RefCell<FxHashMap<Type<'u>, bool>>,
    depth: Cell<u32>,
}

impl<'u> Context<'u> {
    pub fn new(unit: &'u Unit, request: &Request) -> Self {
        let (index, types, lent_parameters, built_out_of_sight, texts, macros, summaries, registrars, depth) =
            Default::default();
        Context {
            unit,
            standard: request.command.standard(),
            refs: request.refs && !request.only_moving,
            source_file: unit.files().first().copied().filter(|_| !is_header(&request.command.file)),
            is_whole_program: request.command.is_alone,
            index,
            callers: OnceCell::new(),
            types,
            lent_parameters,
            built_out_of_sight,
            texts,
            macros,
            summaries,
            registrars,
            depth,
        }
    }

    pub fn index(&self) -> &Index<'u> {
        self.index.get_or_init(|| Index::of(self.unit))
    }

    pub fn text(&self, file: File) -> Rc<Text> {
        self.texts.borrow_mut().entry(file).or_insert_with(|| Rc::new(Text::new(self.unit.contents(file)))).clone()
    }

    pub fn macros(&self) -> &Macros {
        self.macros.get_or_init(|| {
            let mut macros = Macros::default();
            self.unit
                .files()
                .into_iter()
                .filter(|&file| !self.unit.is_system(file))
                .for_each(|file| macros.add(&self.text(file)));
            macros
        })
    }

    /// The file and the bytes of a declaration.
    pub fn extent(&self, cursor: Cursor<'u>) -> Option<(File, Span)> {
        let (start, end) = (cursor.start()?, cursor.end()?);
        (start.file == end.file && start.offset <= end.offset)
            .then_some((start.file, Span::new(start.offset, end.offset)))
    }

    /// What is known of a function or a lambda expression.
    pub fn callee(&self, function: Cursor<'u>) -> Callee<'u> {
        let definition = if function.kind() == CXCursor_LambdaExpr { Some(function) } else { function.definition() };
        let Some(definition) = definition else { return Callee::Unseen };
        if let Some(known) = self.summaries.borrow().get(&definition) {
            return known.clone().map_or(Callee::Pending, Callee::Seen);
        }
        if self.depth.get() >= DEEPEST_SUMMARY {
            return Callee::Pending;
        }
        self.summaries.borrow_mut().insert(definition, None);
        self.depth.set(self.depth.get() + 1);
        let summary = lower::summarise(self, &Node::new(definition)).map(Rc::new);
        self.depth.set(self.depth.get() - 1);
        match summary {
            Some(summary) => {
                self.summaries.borrow_mut().insert(definition, Some(summary.clone()));
                Callee::Seen(summary)
            }
            None => {
                self.summaries.borrow_mut().remove(&definition);
                Callee::Unseen
            }
        }
    }

    /// Why no object of this type may be moved from, wherever it came from.
    pub fn obstacle(&self, ty: Type<'u>) -> Option<Reason> {
        let facts = self.types.facts(ty);
        let is_loud = |class: &Cursor<'u>| {
            let shape = self.types.shape(class.ty());
            shape.has_destructor || shape.has_written_transfer
        };
        // What a `std::function` holds is unknown, but it can only be made of the program's classes.
        let hides_loud_class =
            facts.is_erased && (self.index().has_loud_template || self.index().classes.iter().any(is_loud));
        [facts.obstacle, hides_loud_class.then_some(Reason::HandWritten)].into_iter().flatten().min()
    }

    /// Whether a constructor of the type or of a part may leave a pointer to the new object anywhere.
    pub fn registers_itself(&self, ty: Type<'u>) -> bool {
        if let Some(&known) = self.registrars.borrow().get(&ty.plain()) {
            return known;
        }
        let registers = self.members_within(ty).into_iter().any(|member| self.gives_away_this(member));
        self.registrars.borrow_mut().insert(ty.plain(), registers);
        registers
    }

    /// That the constructors in other translation units don't either.
    pub fn birth_reliances(&self, ty: Type<'u>) -> impl Iterator<Item = Reliance> {
        let unseen = self
            .members_within(ty)
            .into_iter()
            .filter(|member| member.kind() == CXCursor_Constructor && member.definition().is_none());
        unseen
            .filter_map(|each| Input::This.handover(each.identity(), false))
            .map(|handover| Reliance { handover, is_assumed: true })
    }

    /// Whether destroying the type may leave anywhere a pointer that it holds.
    pub fn destructor_keeps_pointers(&self, ty: Type<'u>) -> bool {
        let keeps = |destructor| match self.callee(destructor) {
            Callee::Seen(summary) => {
                !summary.relinked.is_empty()
                    || summary.stores.iter().any(|&store| matches!(store, (Slot::World, Slot::Beyond(_))))
            }
            Callee::Unseen => false,
            Callee::Pending => true,
        };
        self.types.facts(ty).has_loud_destructor
            && self.members_within(ty).into_iter().filter(|member| member.kind() == CXCursor_Destructor).any(keeps)
    }

    /// Whether the class or one of its bases has a member with one of these names.
    pub fn declares(&self, class: Type<'u>, names: &[&str]) -> bool {
        let own = class.plain().declaration().map(members).unwrap_or_default();
        own.iter().any(|member| names.contains(&&*member.name()))
            || self.types.shape(class).bases.iter().any(|&base| self.declares(base, names))
    }

    /// Whether making an object of the type runs code of the program's beyond the constructor that is named.
    pub fn builds_with_hidden_code(&self, ty: Type<'u>) -> bool {
        let class = ty.plain().declaration().map(members).unwrap_or_default();
        self.members_within(ty).into_iter().any(|member| match member.kind() {
            CXCursor_FieldDecl => !syntax::only_reads(&Node::new(member)),
            CXCursor_Constructor => !member.is_defaulted() && !member.is_deleted() && !class.contains(&member),
            _ => false,
        })
    }

    /// Whether the library, given the type, could run a constructor or an operator of the program's.
    pub fn has_own_code(&self, ty: Type<'u>) -> bool {
        let is_code = |member: &Cursor<'u>| {
            let is_called = matches!(member.kind(), CXCursor_Constructor | CXCursor_FunctionTemplate)
                || member.name().starts_with("operator");
            is_called && !member.is_defaulted() && !member.is_deleted()
        };
        let has_operator =
            |&part: &Type<'u>| self.types.shape(part).family == Family::Class && self.index().has_free_operator(part);
        self.members_within(ty).iter().any(is_code)
            || self.builds_with_hidden_code(ty)
            || self.types.facts(ty).parts.iter().any(has_operator)
    }

    pub fn callers(&self) -> &Callers<'u> {
        self.callers.get_or_init(|| Callers::of(self.unit, self.index(), self.source_file))
    }

    fn members_within(&self, ty: Type<'u>) -> Vec<Cursor<'u>> {
        let facts = self.types.facts(ty);
        let classes = facts.parts.iter().filter(|&&part| self.types.shape(part).family == Family::Class);
        classes.filter_map(|class| class.declaration()).flat_map(members).collect()
    }

    fn gives_away_this(&self, member: Cursor<'u>) -> bool {
        let mentions_this = |member: Cursor<'u>| {
            let is_own_field = |node: &Node<'u>| {
                node.kind() == CXCursor_MemberRefExpr && node.children.is_empty() && !node.ty().is_inert()
            };
            let is_field = member.kind() == CXCursor_FieldDecl;
            Node::new(member).any(&|node| node.kind() == CXCursor_CXXThisExpr || (is_field && is_own_field(node)))
        };
        match member.kind() {
            CXCursor_FieldDecl => mentions_this(member),
            CXCursor_Constructor if member.parent().is_some_and(|class| !class.is_class()) => {
                member.definition().is_some_and(mentions_this)
            }
            // The library may convert the object where the tree doesn't show it.
            CXCursor_Constructor | CXCursor_ConversionFunction => match self.callee(member) {
                Callee::Seen(summary) => summary.kept().any(|kept| kept == Slot::Referent(Input::This)),
                Callee::Unseen => false,
                Callee::Pending => member.definition().is_some_and(mentions_this),
            },
            _ => false,
        }
    }

    pub fn never_returns(&self, function: Cursor<'u>) -> bool {
        let says_so = |attribute: &Cursor<'u>| {
            let spelling = attribute.spelled_at().filter(|_| attribute.kind() == CXCursor_UnexposedAttr);
            spelling.is_some_and(|(file, offset)| self.unit.contents(file)[offset as usize..].starts_with(b"noreturn"))
        };
        let has_attribute =
            |declaration: Cursor<'u>| declaration.has_attributes() && declaration.children().iter().any(says_so);
        function.ty().result().kind() == CXType_Void
            && (has_attribute(function)
                || has_attribute(function.canonical())
                || function.ty().name().ends_with("((noreturn))")
                || function.ty().name().contains(") __attribute__((noreturn)) noexcept"))
    }
}
