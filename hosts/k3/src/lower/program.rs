//! Whole declarations, and how a peer starts.

use std::rc::Rc;

use sysm_base::Diagnostic;
use sysm_k3_syntax::tree::{Declaration, DeclarationKind, Endpoint, Expr};

use super::builder::{Attempt, Builder, Job};
use super::call::{arity, uncurried};
use super::codec::schema;
use super::value::{Scope, Value};
use crate::code::*;
use crate::types::{Part, Type, infer_declaration};

/// A program's functions, with what its driver needs to know.
pub(super) struct Assembly<'b, 'p> {
    pub builder: &'b mut Builder<'p>,
    pub errors: Vec<Diagnostic>,
    /// Each global with the statements that initialise it.
    pub initialisers: Vec<(Var, Block)>,
}

impl<'p> Builder<'p> {
    fn scope_of(&self, declaration: &'p Declaration) -> (Scope<'p>, Type) {
        let (types, ty) = infer_declaration(self.context, declaration);
        let caller = self.context.declarations.is_shipped(declaration.at).then_some(self.at);
        (Scope { caller, ..Scope::new(Rc::new(types)) }, ty)
    }

    fn define(&mut self, id: FunctionId, declaration: &'p Declaration, ty: &Type) -> Attempt<()> {
        let (body, scope, ty, count): (&Expr, _, _, _) = match &declaration.kind {
            DeclarationKind::Global(variables, declared, Some(body)) => {
                (body, self.enter((variables, declared, body), None, ty, None)?, ty.clone(), arity(body))
            }
            DeclarationKind::Trigger(_, body) => {
                let (scope, message) = self.scope_of(declaration);
                (body, scope, Type::function(message, Type::unit()), 1)
            }
            _ => return self.define_sink(id, declaration),
        };
        let (takes, gives) = uncurried(&ty, count);
        let (parameters, result) = (Vec::from_iter(takes.iter().map(|ty| self.temporary(ty))), self.temporary(gives));
        let (body, ()) = self.nested(|this| {
            let mut value = this.lower(body, &scope)?;
            for (&parameter, ty) in parameters.iter().zip(takes) {
                value = this.apply(value, Value::of(parameter, ty), &Type::Unknown)?;
            }
            this.term(value, gives).map(|term| this.assign(result, term))
        })?;
        let function = &mut self.unit.functions[id];
        (function.parameters, function.body, function.result) = (parameters, body, result);
        Ok(())
    }

    /// Its path is kept in a global, which is set as the peer starts.
    fn define_sink(&mut self, id: FunctionId, declaration: &'p Declaration) -> Attempt<()> {
        let DeclarationKind::Sink(_, endpoint) = &declaration.kind else { unreachable!("the others have bodies") };
        let channel = self.channel(endpoint, &["file", "stdout"], "sink")?;
        let ((scope, ty), path) = (self.scope_of(declaration), self.variable("path", Role::Global, &Type::String));
        let (row, mut cells) = (self.temporary(&ty), Vec::new());
        let (body, result) = self.nested(|this| {
            this.row(&row.into(), &ty, &mut cells)?;
            let result = this.temporary(&Type::unit());
            this.assign(
                result,
                this.builtin("write_row", [path.into(), Term::string(channel.separator), Term::List(cells)]),
            );
            Ok(result)
        })?;
        let function = &mut self.unit.functions[id];
        (function.parameters, function.body, function.result) = (vec![row], body, result);
        let (opening, ()) = self.nested(|this| {
            this.sink_path(&channel, &scope).map(|term| this.assign(path, term))?;
            Ok(_ = this.serve("create_table", [path.into()]))
        })?;
        self.openings.push((path, opening));
        Ok(())
    }

    fn initialiser(&mut self, variable: Var, declaration: &'p Declaration, ty: &Type) -> Attempt<Block> {
        if self.unit.variables[variable].role == Role::Pinned && !self.can_travel(ty) {
            return self.unsupported("a pinned global that holds a function or an indirection");
        }
        let DeclarationKind::Global(_, _, Some(body)) = &declaration.kind else { return Ok(Block::new()) };
        let scope = self.scope_of(declaration).0;
        Ok(self.nested(|this| this.lower_as(body, &scope, ty).map(|term| this.assign(variable, term)))?.0)
    }

    /// Sends the source's values to each trigger that it feeds.
    fn feed(&mut self, source: &'p Declaration) -> Attempt<()> {
        let DeclarationKind::Source(_, endpoint) = &source.kind else { return Ok(()) };
        let ((scope, ty), all) = (self.scope_of(source), self.context.declarations);
        let send = |this: &mut Self, value: Value<'p>| {
            let value = this.pin(value);
            for feed in all.feeds.iter().filter(|feed| feed.name == source.name) {
                let DeclarationKind::Feed(target) = &feed.kind else { continue };
                let taken = Type::Trigger(Rc::new(infer_declaration(this.context, &all.globals[&target.text]).1));
                let (trigger, me) = (this.global(&target.text, &taken, None)?, this.own("me"));
                this.post(trigger, Value::of(me, &Type::Address), value.clone())?;
            }
            Ok(())
        };
        match endpoint {
            Endpoint::Value(value) => self.lower(value, &scope).and_then(|value| send(self, value)),
            _ => self.read_source(&self.channel(endpoint, &["file", "fileseq", "stdin"], "source")?, &ty, &scope, send),
        }
    }
}

impl<'p> Assembly<'_, 'p> {
    /// Does one piece of work at `declaration`. Its error doesn't stop the others.
    fn attempt<T>(
        &mut self,
        declaration: &Declaration,
        work: impl FnOnce(&mut Builder<'p>) -> Attempt<T>,
    ) -> Option<(Block, T)> {
        let is_shipped = self.builder.context.declarations.is_shipped(declaration.at);
        self.builder.at = if is_shipped { Default::default() } else { declaration.name.at };
        self.builder.making.clear();
        self.builder.nested(work).map_err(|error| self.errors.push(error)).ok()
    }

    fn finish_jobs(&mut self) {
        while let Some(job) = self.builder.jobs.pop() {
            match job {
                Job::Function(id, declaration, ty) => {
                    _ = self.attempt(declaration, |it| it.define(id, declaration, &ty))
                }
                Job::Initialiser(variable, declaration, ty) => {
                    let made = self.attempt(declaration, |it| it.initialiser(variable, declaration, &ty));
                    self.initialisers.extend(made.map(|(_, block)| (variable, block)));
                }
            }
        }
    }

    /// Lowers the triggers and sinks, which it gives with the types of their messages. Functions follow where they
    /// are used, or are in the main file.
    pub fn triggers(&mut self) -> Vec<(i64, Type)> {
        let (all, mut triggers) = (self.builder.context.declarations, Vec::new());
        for declaration in all.globals.values().filter(|declaration| !all.is_shipped(declaration.at)) {
            let (ty, builder) = (infer_declaration(self.builder.context, declaration).1, &mut *self.builder);
            match &declaration.kind {
                DeclarationKind::Trigger(..) | DeclarationKind::Sink(..) => {
                    let id = builder.function(declaration, &Type::Unknown);
                    builder.sinks.extend(matches!(declaration.kind, DeclarationKind::Sink(..)).then_some(id));
                    triggers.push((id as i64, ty));
                }
                DeclarationKind::Global(variables, declared, body) if variables.is_empty() => {
                    let is_function = matches!(ty, Type::Function(..)) && !declared.is_mutable;
                    if !is_function || body.is_some() && all.files.is_in_main(declaration.at.span) {
                        self.attempt(declaration, |builder| {
                            builder.global(&declaration.name.text, &ty, None).map(drop)
                        });
                    }
                }
                _ => {}
            }
        }
        triggers
    }

    /// `start(settings, rank)` gives a peer. Also gives the schema of the settings, and the type of the pinned globals.
    pub fn start(&mut self) -> Attempt<(Function, String, Type)> {
        let all = self.builder.context.declarations;
        let [settings, rank, peer, has_role] = [(); 4].map(|()| self.builder.temporary(&Type::unit()));
        let [role, own_rank, ..] =
            ["role", "__rank", "me", "peers", "__ranks", "__halted"].map(|name| self.builder.own(name));
        let mut sources = Block::new();
        for source in all.sources.values() {
            let start = |this: &mut Builder<'p>| {
                let is_named = this.call_library(
                    "__has_role",
                    Value::of(Term::string(&source.name.text), &Type::String),
                    &Type::Bool,
                )?;
                let starts = this.operator("||", [is_named, this.operator("!", [has_role.into()])]);
                this.branch(starts, |this| this.feed(source), |_| Ok(()))
            };
            sources.extend(self.attempt(source, start).into_iter().flat_map(|(block, ())| block));
        }
        self.finish_jobs();
        let mut globals =
            Vec::from_iter(self.builder.globals.iter().map(|(&name, (variable, ty))| (name, *variable, ty.clone())));
        // The library's come first, and among them `me`.
        globals.sort_by_key(|(name, ..)| (!all.is_shipped(all.globals[*name].at), all.globals.get_index_of(*name)));
        let settable = Vec::from_iter(globals.iter().filter(|(name, ..)| !name.starts_with("__")));
        let schemas = settable.iter().map(|(name, _, ty)| format!("{name}:{}", schema(ty).unwrap_or("x".into())));
        let (schema, mut initialisers) = (Vec::from_iter(schemas).join(","), std::mem::take(&mut self.initialisers));
        let pinned =
            globals.iter().filter(|(_, variable, _)| self.builder.unit.variables[*variable].role == Role::Pinned);
        let pinned = Vec::from_iter(
            pinned.map(|(name, variable, ty)| (*variable, Part::new(&format!("{name}_{variable}"), ty.clone(), true))),
        );
        self.builder.at = Default::default();
        let (body, ()) = self.builder.nested(|this| {
            for (_, variable, ty) in &globals {
                this.zero(ty).map(|zero| this.assign(*variable, zero))?;
            }
            this.assign(own_rank, rank);
            this.repeat(settings.into(), &Type::unit(), |this, texts| {
                let address = this.builtin("int", [Place::from(texts).index(Term::literal(1)).into()]);
                this.call_library("__meet", Value::of(address, &Type::Address), &Type::unit()).map(drop)
            })?;
            let texts = this.store(Place::from(settings).index(rank.into()).into(), &Type::unit());
            let (reader, mut are_set) = (this.reader(texts, false), Vec::new());
            for &(_, variable, ref ty) in settable {
                let is_set = this.decode(reader, &Type::Bool)?;
                let is_set = this.store(is_set, &Type::Bool);
                if super::codec::schema(ty).is_some() {
                    this.branch(
                        is_set.into(),
                        |this| this.decode(reader, ty).map(|it| this.assign(variable, it)),
                        |_| Ok(()),
                    )?;
                }
                are_set.push((variable, is_set));
            }
            let is_set = |variable| {
                are_set.iter().find(|(each, _)| *each == variable).map_or(Term::literal(false), |it| it.1.into())
            };
            let has_company = this.operator(">", [this.builtin("len", [settings.into()]), Term::literal(1)]);
            this.assign(has_role, this.operator("||", [is_set(role), has_company]));
            for (_, variable, _) in &globals {
                let found = initialisers.iter().position(|(each, block)| each == variable && !block.is_empty());
                if let Some((_, block)) = found.map(|index| initialisers.swap_remove(index)) {
                    this.push(StatementKind::If(this.operator("!", [is_set(*variable)]), block, Block::new()));
                }
            }
            let (paths, openings): (Vec<_>, Vec<_>) = std::mem::take(&mut this.openings).into_iter().unzip();
            this.block.extend(openings.into_iter().rev().flatten().chain(sources));
            let cells = Vec::from_iter(this.cells.iter().map(|&(_, cells)| cells));
            let start = cells
                .iter()
                .map(|&cells| (cells, Term::List(Vec::new())))
                .chain(paths.iter().map(|&path| (path, Term::string(""))));
            let start =
                Vec::from_iter(start.map(|(variable, zero)| Statement {
                    kind: StatementKind::Assign(variable.into(), zero),
                    at: this.at,
                }));
            this.block.splice(..0, start);
            let field =
                |variable: Var| (format!("{}_{variable}", this.unit.variables[variable].name).into(), variable.into());
            let own = globals
                .iter()
                .map(|(_, variable, _)| *variable)
                .filter(|variable| !pinned.iter().any(|(each, _)| each == variable));
            let shared = Term::Record(pinned.iter().map(|(variable, _)| field(*variable)).collect());
            let halted = Term::from(this.globals["__halted"].0);
            let fields = [("pinned".into(), shared), ("has_halted".into(), halted)]
                .into_iter()
                .chain(own.chain(cells).chain(paths).map(field));
            Ok(this.assign(peer, Term::Record(fields.collect())))
        })?;
        let start = Function {
            name: "start".into(),
            parameters: vec![settings, rank],
            body,
            result: peer,
            globals: Globals::Own,
            at: None,
        };
        Ok((start, schema, Type::Record(pinned.into_iter().map(|(_, part)| part).collect())))
    }
}
