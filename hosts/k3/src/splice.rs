//! Fills a template's splices with the values of its parameters.

use std::sync::Arc;

use sysm_base::{Code, Diagnostic, Span};
use sysm_k3_syntax::tree::*;
use sysm_k3_syntax::{Piece, pieces};

use crate::declarations::body_mut;
use crate::files::error;

type Attempt<T = ()> = Result<T, Diagnostic>;

pub(crate) struct Splicer<'a> {
    /// A later one hides an earlier.
    pub values: Vec<(Arc<str>, Value)>,
    /// The use of the annotation.
    pub annotation: &'a Name,
    /// Gives the type that a typedef stands for.
    pub typedef: &'a dyn Fn(&str) -> Option<&'a Type>,
    /// How many more expressions it may make.
    pub room: usize,
}

impl Splicer<'_> {
    fn via(&self) -> Option<Span> {
        self.annotation.at.via.or(Some(self.annotation.at.span))
    }

    fn refuse<T>(&self, at: At, message: String) -> Attempt<T> {
        Err(error(Code::Static, At { via: self.via(), ..at }, message))
    }

    fn lookup(&self, name: &str) -> Option<&Value> {
        self.values.iter().rev().find(|(each, _)| &**each == name).map(|(_, value)| value)
    }

    fn path(&self, path: &[&str], at: At) -> Attempt<Value> {
        let Some(mut value) = self.lookup(path[0]).filter(|value| !matches!(value, Value::Variable(_))) else {
            return self.refuse(at, format!("`@{}` is given no value for `{}`", self.annotation.text, path[0]));
        };
        for &field in &path[1..] {
            let part = match (value, field) {
                (Value::Record(fields), _) => fields.iter().find(|(name, _)| &**name == field).map(|(_, part)| part),
                (Value::Label(_), LABEL) | (Value::Type(_), TYPE) | (Value::Expr(_), EXPR) => Some(value),
                (Value::Literal(_), LITERAL) | (Value::Binder(_), BINDER) => Some(value),
                _ => None,
            };
            let Some(part) = part else { return self.refuse(at, format!("`{}` has no {field} to splice", path[0])) };
            value = part;
        }
        Ok(value.clone())
    }

    /// Only the three functions that K3's workloads call are known.
    fn haskell(&self, code: &str, at: At) -> Attempt<Value> {
        let words =
            Vec::from_iter(code.split(|it: char| it.is_whitespace() || "()".contains(it)).filter(|it| !it.is_empty()));
        let known = ["exprLabel", "specializeMapTypeByKV", "specializeMapEmptyByKV"];
        let is_path = |text: &str| text.chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
        let (function, path) = match words[..] {
            [function, quoted] if known.contains(&function) && quoted.strip_prefix('\'').is_some_and(is_path) => {
                (function, quoted[1..].split('.').map(|field| if field == "typ" { TYPE } else { field }))
            }
            _ => {
                let lines = code.lines().filter(|line| !line.trim_start().starts_with("--"));
                let start = lines.flat_map(str::split_whitespace).next().unwrap_or_default();
                let message = format!("`@{}` splices Haskell that isn't supported, `{start} …`", self.annotation.text);
                let help = format!("a splice may only apply `{}` to a parameter", known.join("`, `"));
                return Err(error(Code::Unsupported, At { via: self.via(), ..at }, message).with_help(help));
            }
        };
        let at = At { via: self.via(), ..at };
        match (function, self.path(&Vec::from_iter(path), at)?) {
            ("exprLabel", Value::Label(label)) => Ok(Value::Expr(ExprKind::String(label.text).at(at))),
            ("specializeMapTypeByKV", Value::Type(entry)) => Ok(Value::Type(self.map_of(entry, at))),
            ("specializeMapEmptyByKV", Value::Type(entry)) => {
                Ok(Value::Expr(ExprKind::Collection(self.map_of(entry, at), Vec::new()).at(at)))
            }
            _ => self.refuse(at, format!("`{function}` is given a parameter of the wrong kind")),
        }
    }

    /// The kind of map that suits the key of `entry`.
    fn map_of(&self, entry: Type, at: At) -> Type {
        let key = match self.meaning(&entry) {
            TypeKind::Record(fields) => fields.iter().find(|(name, _)| &*name.text == "key"),
            _ => None,
        };
        let name = match key.map(|(_, key)| self.meaning(key)) {
            Some(TypeKind::Int) => "IntMap",
            Some(TypeKind::String) => "StrMap",
            _ => "Map",
        };
        let annotation = Annotation { name: Name::new(name, at), arguments: Vec::new() };
        TypeKind::Collection(Box::new(entry), vec![annotation]).at(at)
    }

    /// Typedefs may run in a circle, which inference reports.
    fn meaning<'t>(&'t self, ty: &'t Type) -> &'t TypeKind {
        let next = |ty: &&'t Type| if let TypeKind::Named(name) = &ty.kind { (self.typedef)(&name.text) } else { None };
        &std::iter::successors(Some(ty), next).take(sysm_k3_syntax::MAX_NESTING).last().unwrap_or(ty).kind
    }

    /// What the name stands for. One of several pieces is a label.
    fn evaluate(&self, name: &Name) -> Attempt<Value> {
        let at = At { via: self.via(), ..name.at };
        let value = |piece: &Piece| match piece {
            Piece::Text(text) => Ok(Value::Label(Name::new(text, at))),
            Piece::Path(path) => self.path(path, at),
            Piece::Haskell(code) => self.haskell(code, at),
        };
        match &pieces(&name.text)[..] {
            [only] => value(only),
            several => {
                let text = several.iter().map(|piece| Ok(self.as_label(value(piece)?, name)?.text.to_string()));
                Ok(Value::Label(Name::new(&text.collect::<Attempt<String>>()?, at)))
            }
        }
    }

    fn as_label(&self, value: Value, name: &Name) -> Attempt<Name> {
        match value {
            Value::Label(label) => Ok(Name { at: At { via: self.via(), ..name.at }, ..label }),
            _ => self.refuse(name.at, format!("`{}` must splice a label", name.text)),
        }
    }

    fn name(&self, name: &mut Name) -> Attempt {
        *name = self.as_label(self.evaluate(name)?, name)?;
        Ok(())
    }

    pub fn ty(&mut self, ty: &mut Type) -> Attempt {
        use TypeKind::*;
        ty.at.via = self.via();
        match &mut ty.kind {
            Bool | Int | Real | String | Address => Ok(()),
            Option(part) | Indirection(part) | Trigger(part) => self.ty(part),
            Tuple(parts) => parts.iter_mut().try_for_each(|part| self.ty(part)),
            Record(fields) => fields.iter_mut().try_for_each(|(name, part)| self.name(name).and(self.ty(part))),
            Collection(content, annotations) => {
                self.ty(content)?;
                annotations.iter_mut().try_for_each(|annotation| self.annotation(annotation))
            }
            Function(parameter, result) => self.ty(parameter).and(self.ty(result)),
            Named(name) => {
                match self.evaluate(name)? {
                    Value::Label(label) => *name = label,
                    Value::Type(spliced) => {
                        ty.kind = spliced.kind;
                        ty.properties.extend(spliced.properties);
                    }
                    _ => return self.refuse(name.at, format!("`{}` must splice a type", name.text)),
                }
                Ok(())
            }
        }
    }

    /// An annotation within an argument may name the other arguments, as in `@Inner(nodes = nodes)`.
    fn adopt(&self, expr: &mut Expr) {
        if let ExprKind::Annotated(_, annotation) = &mut expr.kind {
            for (_, value) in &mut annotation.arguments {
                match value {
                    Value::Variable(name) if let Some(given) = self.lookup(&name.text) => *value = given.clone(),
                    Value::Expr(inner) => self.adopt(inner),
                    _ => {}
                }
            }
        }
        expr.parts_mut().into_iter().for_each(|part| self.adopt(part));
    }

    fn spend(&mut self, expr: &Expr) -> Attempt {
        let Some(room) = self.room.checked_sub(1) else {
            let message = format!("`@{}` takes the program past the limit on its expanded size", self.annotation.text);
            return Err(error(Code::Static, self.annotation.at, message));
        };
        self.room = room;
        if let ExprKind::Annotated(_, annotation) = &expr.kind {
            annotation.arguments.iter().try_for_each(|(_, value)| self.spend_on(value))?;
        }
        expr.parts().into_iter().try_for_each(|part| self.spend(part))
    }

    fn spend_on(&mut self, value: &Value) -> Attempt {
        match value {
            Value::Expr(expr) => self.spend(expr),
            Value::Record(fields) => fields.iter().try_for_each(|(_, part)| self.spend_on(part)),
            Value::List(parts) => parts.iter().try_for_each(|part| self.spend_on(part)),
            _ => Ok(()),
        }
    }

    pub fn expr(&mut self, expr: &mut Expr) -> Attempt {
        use ExprKind::*;
        expr.at.via = self.via();
        self.room = self.room.saturating_sub(1);
        match &mut expr.kind {
            Variable(name) => match self.evaluate(name)? {
                Value::Label(label) => *name = label,
                Value::Expr(mut spliced) | Value::Literal(mut spliced) => {
                    self.adopt(&mut spliced);
                    self.spend(&spliced)?;
                    (expr.kind, expr.at) = (spliced.kind, spliced.at);
                    expr.is_mutable |= spliced.is_mutable;
                    expr.properties.extend(spliced.properties);
                    return Ok(());
                }
                _ => return self.refuse(name.at, format!("`{}` must splice an expression", name.text)),
            },
            Record(fields) => fields.iter_mut().try_for_each(|(name, _)| self.name(name))?,
            Collection(ty, _) | Typed(_, ty) => self.ty(ty)?,
            Lambda(name, _) | Project(_, name) | Let(name, ..) | Case(_, name, ..) => self.name(name)?,
            Bind(_, binder, _) => self.binder(binder)?,
            Annotated(_, annotation) => self.annotation(annotation)?,
            _ => {}
        }
        expr.parts_mut().into_iter().try_for_each(|part| self.expr(part))
    }

    fn binder(&self, binder: &mut Binder) -> Attempt {
        match binder {
            Binder::Indirection(name) => self.name(name),
            Binder::Tuple(names) => names.iter_mut().try_for_each(|name| self.name(name)),
            Binder::Record(fields) => {
                fields.iter_mut().try_for_each(|(field, name)| self.name(field).and(self.name(name)))
            }
            Binder::Named(name) => match self.evaluate(name)? {
                Value::Binder(spliced) => {
                    *binder = spliced;
                    Ok(())
                }
                _ => self.refuse(name.at, format!("`{}` must splice a binder", name.text)),
            },
        }
    }

    fn annotation(&mut self, annotation: &mut Annotation) -> Attempt {
        self.name(&mut annotation.name)?;
        annotation.arguments.iter_mut().try_for_each(|(_, value)| self.value(value))
    }

    fn value(&mut self, value: &mut Value) -> Attempt {
        match value {
            // One that isn't given stays a variable, which is an error only where it is spliced.
            Value::Variable(name) => {
                let given = match self.evaluate(name)? {
                    Value::Label(label) if label.text == name.text => self.lookup(&label.text).cloned(),
                    spliced => Some(spliced),
                };
                given.iter().try_for_each(|given| self.spend_on(given))?;
                given.into_iter().for_each(|given| *value = given);
                Ok(())
            }
            Value::Label(name) => self.name(name),
            Value::Binder(binder) => self.binder(binder),
            Value::Type(ty) => self.ty(ty),
            Value::Expr(expr) | Value::Literal(expr) => self.expr(expr),
            Value::Declaration(_) => Ok(()),
            Value::Record(fields) => fields.iter_mut().try_for_each(|(_, part)| self.value(part)),
            Value::List(parts) => parts.iter_mut().try_for_each(|part| self.value(part)),
        }
    }

    /// Calls `each` with `name` standing for each element of `list`.
    fn repeat(&mut self, name: &Name, list: &Value, mut each: impl FnMut(&mut Self) -> Attempt) -> Attempt {
        let mut list = list.clone();
        self.value(&mut list)?;
        let Value::List(elements) = list else { return self.refuse(name.at, "`for` needs a list".into()) };
        elements.into_iter().try_for_each(|element| {
            self.spend(&ExprKind::None.at(name.at))?;
            self.values.push((name.text.clone(), element));
            each(self)?;
            self.values.pop();
            Ok(())
        })
    }

    pub fn declarations(&mut self, templates: &[Declaration], made: &mut Vec<Declaration>) -> Attempt {
        use DeclarationKind::*;
        for template in templates {
            let mut declaration = template.clone();
            match &mut declaration.kind {
                Repeated(list, inner) => {
                    self.repeat(&template.name, list, |this| this.declarations(inner, made))?;
                    continue;
                }
                Global(_, ty, _) | Trigger(ty, _) | Source(ty, _) | Sink(ty, _) | Typedef(ty) => self.ty(ty)?,
                Feed(target) => self.name(target)?,
                Broken => {}
                Include | Data(_) | Control(_) => {
                    return self.refuse(template.at, "an annotation can't add this kind of declaration".into());
                }
            }
            declaration.at.via = self.via();
            self.name(&mut declaration.name)?;
            body_mut(&mut declaration).map(|body| self.expr(body)).transpose()?;
            made.push(declaration);
        }
        Ok(())
    }

    pub fn members(&mut self, templates: &[Member], made: &mut Vec<Member>) -> Attempt {
        for template in templates {
            let mut member = template.clone();
            match &mut member.kind {
                MemberKind::Repeated(list, inner) => {
                    self.repeat(&template.name, list, |this| this.members(inner, made))?;
                    continue;
                }
                MemberKind::Lifted(ty, body) | MemberKind::Attribute(ty, body) => {
                    self.ty(ty)?;
                    body.as_mut().map(|body| self.expr(body)).transpose()?;
                }
                MemberKind::Annotation => {}
            }
            self.name(&mut member.name)?;
            made.push(member);
        }
        Ok(())
    }
}
