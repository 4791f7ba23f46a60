//! The order in which a program is lowered. An error in one declaration doesn't stop the others.

use sysm_base::Diagnostic;
use sysm_k3_syntax::tree::{At, Declaration, DeclarationKind};

use super::builder::{Attempt, Builder, Job, Sink};
use super::start::Start;
use crate::code::*;
use crate::types::{Type, infer_declaration};

impl<'p> Builder<'p> {
    /// Adds all that a driver calls, and gives the schema of the settings. `packs` is for one that sends strings.
    pub fn program(&mut self, packs: bool) -> Result<String, Vec<Diagnostic>> {
        let (mut errors, mut start) = (Vec::new(), Start::new(self));
        let triggers = self.roots(&mut errors);
        for source in self.context.declarations.sources.values() {
            let sent = self.attempt(source, &mut errors, |this| start.source(this, source));
            start.sources.extend(sent.into_iter().flat_map(|(block, ())| block));
        }
        while let Some(job) = self.jobs.pop() {
            match job {
                Job::Function(id, declaration, ty) => {
                    self.attempt(declaration, &mut errors, |this| this.define(id, declaration, &ty));
                }
                Job::Initialiser(declaration) => {
                    let made = self.attempt(declaration, &mut errors, |this| start.initialiser(this, declaration));
                    start.initialisers.extend(made.map(|(_, made)| (declaration.name.text.to_string(), made)));
                }
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        self.connect(start, &triggers, packs).map_err(|error| vec![error])
    }

    fn attempt<T>(
        &mut self,
        declaration: &Declaration,
        errors: &mut Vec<Diagnostic>,
        work: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Option<(Block, T)> {
        self.at =
            if self.context.declarations.is_shipped(declaration.at) { At::default() } else { declaration.name.at };
        self.nested(work).map_err(|error| errors.push(error)).ok()
    }

    /// Asks for the program's triggers, sinks and data, and for the functions of its main file. Gives the number of each
    /// trigger and sink, with the type of its messages.
    fn roots(&mut self, errors: &mut Vec<Diagnostic>) -> Vec<(i64, Type)> {
        let (all, mut triggers) = (self.context.declarations, Vec::new());
        for declaration in all.globals.values().filter(|declaration| !all.is_shipped(declaration.at)) {
            let ty = infer_declaration(self.context, declaration).1;
            match &declaration.kind {
                DeclarationKind::Trigger(..) | DeclarationKind::Sink(..) => {
                    let id = self.function(declaration, &Type::Unknown);
                    if let DeclarationKind::Sink(..) = declaration.kind {
                        let path = self.variable("path", Role::Global, &Type::String);
                        self.sinks.push(Sink { function: id, ty: ty.clone(), path });
                    }
                    triggers.push((id as i64, ty));
                }
                DeclarationKind::Global(variables, declared, body) if variables.is_empty() => {
                    let is_function = matches!(ty, Type::Function(..)) && !declared.is_mutable;
                    if !is_function || body.is_some() && all.files.is_in_main(declaration.at.span) {
                        self.attempt(declaration, errors, |this| {
                            this.global(&declaration.name.text, &ty, None).map(drop)
                        });
                    }
                }
                _ => {}
            }
        }
        triggers
    }

    /// None of these functions runs any of the program's own code that isn't lowered yet.
    fn connect(&mut self, start: Start, triggers: &[(i64, Type)], packs: bool) -> Attempt<String> {
        let ((start, schema), pinned) = (start.finish(self)?, self.pinned());
        let (handle, result) = (self.handle(triggers)?, self.temporary(&pinned));
        let (body, ()) = self.nested(|this| this.zero(&pinned).map(|zero| this.assign(result, zero)))?;
        let no_pinned =
            Function { name: "no_pinned".into(), body, result, globals: Globals::Own, ..Function::default() };
        let codec = if packs { self.codec(triggers, &pinned)?.into() } else { Vec::new() };
        self.unit.functions.extend([start, handle, no_pinned].into_iter().chain(codec));
        Ok(schema)
    }
}
