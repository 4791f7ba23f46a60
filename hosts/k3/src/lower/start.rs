//! How a peer starts: its globals get their values, its sinks are emptied and its sources send.

use std::rc::Rc;

use sysm_k3_syntax::tree::{At, Declaration, DeclarationKind, Endpoint};

use super::builder::{Attempt, Builder, Global};
use super::codec::{Reader, schema};
use super::value::Value;
use crate::code::*;
use crate::types::{Part, Type, infer_declaration};

/// The statements that give one global its first value. Each runs after those of the field before, for all globals.
#[derive(Default)]
pub(super) struct Initialiser {
    /// Sets the state of its collections.
    default: Block,
    /// Reads its setting.
    setting: Block,
    /// Evaluates its expression, unless it is set.
    expression: Block,
}

/// The function `start(settings, rank)`, which gives a peer, while it is being made.
pub(super) struct Start {
    settings: Var,
    rank: Var,
    reader: Reader,
    /// Whether the peer starts only the sources that its `role` names.
    has_role: Var,
    /// Each with the name of its global.
    pub initialisers: Vec<(String, Initialiser)>,
    pub sources: Block,
}

/// The library's own globals are no settings.
fn is_setting(name: &str) -> bool {
    !name.starts_with("__")
}

impl Start {
    pub fn new(builder: &mut Builder) -> Start {
        let [settings, rank, texts, position, has_role] = [(); 5].map(|()| builder.temporary(&Type::unit()));
        for always_there in ["me", "peers", "role", "__rank", "__ranks", "__halted"] {
            builder.own(always_there);
        }
        let reader = Reader { texts, position, has_state: false };
        Start { settings, rank, reader, has_role, initialisers: Vec::new(), sources: Block::new() }
    }

    pub fn initialiser<'p>(&self, builder: &mut Builder<'p>, declaration: &'p Declaration) -> Attempt<Initialiser> {
        let (name, mut made) = (&*declaration.name.text, Initialiser::default());
        let Global { variable, ty } = builder.globals[name].clone();
        if builder.unit.variables[variable].role == Role::Pinned && !builder.can_travel(&ty) {
            return builder.unsupported("a pinned global that holds a function or an indirection");
        }
        if ty.contains(&|part| builder.has_state(part)) {
            made.default = builder.nested(|it| it.default(&ty).map(|default| it.assign(variable, default)))?.0;
        }
        let is_set;
        (made.setting, is_set) = builder.nested(|builder| {
            let is_set =
                if is_setting(name) { builder.decode(self.reader, &Type::Bool)? } else { Term::literal(false) };
            let is_set = builder.atom(is_set, &Type::Bool);
            if is_setting(name) && schema(&ty).is_some() {
                builder
                    .when(is_set.clone(), |it| it.decode(self.reader, &ty).map(|value| it.assign(variable, value)))?;
            }
            if name == "role" {
                let count = builder.builtin("len", [self.settings.into()]);
                let has_company = builder.operator(">", [count, Term::literal(1)]);
                builder.assign(self.has_role, builder.operator("||", [is_set.clone(), has_company]));
            }
            Ok(is_set)
        })?;
        if let DeclarationKind::Global(_, _, Some(body)) = &declaration.kind {
            let (scope, is_unset) = (builder.scope_of(declaration).0, builder.operator("!", [is_set]));
            let evaluate =
                |it: &mut Builder<'p>| it.lower_as(body, &scope, &ty).map(|value| it.assign(variable, value));
            made.expression = builder.nested(|builder| builder.when(is_unset, evaluate))?.0;
        }
        Ok(made)
    }

    /// Sends the source's values to each trigger that it feeds, if the peer has that role.
    pub fn source<'p>(&self, builder: &mut Builder<'p>, source: &'p Declaration) -> Attempt<()> {
        let DeclarationKind::Source(_, endpoint) = &source.kind else { return Ok(()) };
        let ((scope, ty), all) = (builder.scope_of(source), builder.context.declarations);
        let send = |builder: &mut Builder<'p>, value: Value<'p>| {
            let value = builder.pin(value);
            for feed in all.feeds.iter().filter(|feed| feed.name == source.name) {
                let DeclarationKind::Feed(target) = &feed.kind else { continue };
                let taken = Type::Trigger(Rc::new(infer_declaration(builder.context, &all.globals[&target.text]).1));
                let (trigger, me) = (builder.global(&target.text, &taken, None)?, builder.own("me"));
                builder.post(trigger, Value::of(me, &Type::Address), value.clone())?;
            }
            Ok(())
        };
        let name = Value::of(Term::string(&source.name.text), &Type::String);
        let is_named = builder.call_library("__has_role", name, &Type::Bool)?;
        let starts = builder.operator("||", [is_named, builder.operator("!", [self.has_role.into()])]);
        builder.when(starts, |builder| match endpoint {
            Endpoint::Value(value) => builder.lower(value, &scope).and_then(|value| send(builder, value)),
            _ => {
                let channel = builder.channel(endpoint, &["file", "fileseq", "stdin"], "source")?;
                builder.read_source(&channel, &ty, &scope, send)
            }
        })
    }

    /// Also gives the schema of the settings.
    pub fn finish(mut self, builder: &mut Builder) -> Attempt<(Function, String)> {
        let all = builder.context.declarations;
        // The library's come first, and among them `me`.
        self.initialisers
            .sort_by_key(|(name, _)| (!all.is_shipped(all.globals[&**name].at), all.globals.get_index_of(&**name)));
        let settings = self.initialisers.iter().filter(|(name, _)| is_setting(name));
        let schemas =
            settings.map(|(name, _)| format!("{name}:{}", schema(&builder.globals[&**name].ty).unwrap_or("x".into())));
        let (schema, peer) = (Vec::from_iter(schemas).join(","), builder.temporary(&Type::unit()));
        builder.at = At::default();
        let (body, ()) = builder.nested(|builder| {
            let globals = Self::blank_globals(builder)?;
            self.meet_peers(builder)?;
            let stages: [fn(&mut Initialiser) -> &mut Block; 3] =
                [|it| &mut it.default, |it| &mut it.setting, |it| &mut it.expression];
            for stage in stages {
                self.initialisers.iter_mut().for_each(|(_, initialiser)| builder.block.append(stage(initialiser)));
            }
            builder.block.extend(builder.openings.drain(..).rev().flatten());
            builder.block.append(&mut self.sources);
            let peer_record = Self::record(builder, &globals);
            Ok(builder.assign(peer, peer_record))
        })?;
        let parameters = vec![self.settings, self.rank];
        Ok((Function { name: "start".into(), parameters, body, result: peer, globals: Globals::Own, at: None }, schema))
    }

    /// Gives all globals, the compiler's own too.
    fn blank_globals(builder: &mut Builder) -> Attempt<Vec<Var>> {
        let named = Vec::from_iter(builder.globals.values().cloned());
        let mut blanks: Vec<_> =
            named.iter().map(|it| Ok((it.variable, builder.zero(&it.ty)?))).collect::<Attempt<_>>()?;
        blanks.extend(builder.cells.iter().map(|&(_, cells)| (cells, Term::List(Vec::new()))));
        blanks.extend(builder.sinks.iter().map(|sink| (sink.path, Term::string(""))));
        let globals = Vec::from_iter(blanks.iter().map(|&(variable, _)| variable));
        blanks.into_iter().for_each(|(variable, blank)| builder.assign(variable, blank));
        Ok(globals)
    }

    /// A peer's second setting is its address.
    fn meet_peers(&self, builder: &mut Builder) -> Attempt<()> {
        let rank = builder.own("__rank");
        builder.assign(rank, self.rank);
        builder.assign(self.reader.texts, Place::from(self.settings).index(self.rank.into()));
        builder.assign(self.reader.position, Term::literal(0));
        builder.repeat(self.settings.into(), &Type::unit(), |builder, texts| {
            let address = builder.builtin("int", [Place::from(texts).index(Term::literal(1)).into()]);
            builder.call_library("__meet", Value::of(address, &Type::Address), &Type::unit()).map(drop)
        })
    }

    fn record(builder: &mut Builder, globals: &[Var]) -> Term {
        let halted = builder.own("__halted");
        let [mut own, pinned] = [Role::Global, Role::Pinned].map(|role| {
            let chosen = globals.iter().filter(|&&global| builder.unit.variables[global].role == role);
            Vec::from_iter(chosen.map(|&global| (builder.unit.name(global).into(), global.into())))
        });
        own.extend([("pinned".into(), Term::Record(pinned)), ("has_halted".into(), halted.into())]);
        Term::Record(own)
    }
}

impl Builder<'_> {
    /// The record of the pinned globals.
    pub fn pinned(&self) -> Type {
        let pinned = self.globals.values().filter(|global| self.unit.variables[global.variable].role == Role::Pinned);
        Type::Record(
            pinned.map(|global| Part::new(&self.unit.name(global.variable), global.ty.clone(), true)).collect(),
        )
    }
}
