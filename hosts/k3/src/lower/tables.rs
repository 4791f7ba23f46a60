//! Loaders, sources and sinks, which read and write tables.

use sysm_k3_syntax::tree::{Endpoint, Expr};

use super::builder::{Attempt, Builder};
use super::call::uncurried;
use super::value::{Scope, Value};
use crate::code::*;
use crate::types::{Part, Type};

/// The path at which rows go to standard output.
const STANDARD_OUTPUT: &str = "-";

/// A file or files of rows.
pub(super) struct Channel<'p> {
    pub word: &'p str,
    pub operand: Option<&'p Expr>,
    pub separator: &'static str,
}

impl<'p> Builder<'p> {
    /// Refuses all but text files with these `words`.
    pub fn channel(&self, endpoint: &'p Endpoint, words: &[&str], role: &str) -> Attempt<Channel<'p>> {
        let Endpoint::Channel { word, operand, is_binary, format } = endpoint else {
            return self.unsupported(format!("a `value` {role}"));
        };
        let separator = match &*format.text {
            _ if !words.contains(&&*word.text) => return self.unsupported(format!("a `{}` {role}", word.text)),
            _ if *is_binary => return self.unsupported(format!("a `binary` {role}")),
            "csv" => ",",
            "psv" => "|",
            other => return self.unsupported(format!("the format `{other}`")),
        };
        Ok(Channel { word: &word.text, operand: operand.as_ref(), separator })
    }

    fn column(&self, name: &str, part: &Part) -> Attempt<Term> {
        let kind = match part.ty {
            Type::Int if part.is_date => "date",
            Type::Int | Type::Bool => "int",
            Type::Real => "real",
            Type::String => "text",
            _ => return self.unsupported(format!("a column of the type `{}`", part.ty)),
        };
        Ok(Term::string(&format!("{name}:{kind}")))
    }

    fn table(&self, path: Term, mut columns: Vec<Term>, separator: &str) -> Term {
        columns.truncate(columns.iter().rposition(|column| !column.is("\"_\"")).map_or(0, |last| last + 1));
        let options = [
            ("columns", Term::List(columns)),
            ("separator", Term::string(separator)),
            ("header", Term::literal(false)),
        ];
        self.builtin("read_table", [path, Term::record(options)])
    }

    /// Runs `body` for the `path` of each element of `paths`.
    fn each_path(&mut self, paths: Value<'p>, body: impl FnOnce(&mut Self, Term) -> Attempt<()>) -> Attempt<()> {
        let ty = paths.ty().clone();
        if !matches!(ty, Type::Collection(..)) || ty.content().part("path").is_none_or(|path| path.ty != Type::String) {
            return self.unsupported("a list of files that isn't a `collection {path: string}`");
        }
        let paths = self.term(paths, &ty)?;
        let paths = self.as_place(paths, &ty);
        self.each(&paths, &ty, |this, file| {
            let path = this.part(file, "path");
            this.term(path, &Type::String).and_then(|path| body(this, path))
        })
    }

    /// The letters after `Loader` say how to read: `P` with `|` between cells, `C` only some of the columns, and `E` into
    /// the field `elem`.
    pub fn load(&mut self, name: &str, declared: &Type, arguments: Vec<Value<'p>>) -> Attempt<Value<'p>> {
        let letters = name.rsplit("Loader").next().unwrap_or_default();
        let is_known = ["", "C", "E", "P", "PC", "PE"].contains(&letters)
            && arguments.len() == 2 + usize::from(letters.contains('C'));
        let (paths, target, ty) = match &arguments[..] {
            [paths, Value::Data(Term::Place(target), ty @ Type::Collection(..)), ..] if is_known => (paths, target, ty),
            _ => return self.unsupported(format!("the loader `{name}`")),
        };
        // The declaration gives the order of the columns, since an argument's type may list its fields in another.
        let parameters = uncurried(declared, arguments.len()).0;
        let (element, is_wrapped) = (parameters[1].content(), letters.contains('E'));
        let row = match element.parts() {
            [only] if is_wrapped => &only.ty,
            _ => {
                if is_wrapped {
                    &Type::Unknown
                } else {
                    element
                }
            }
        };
        let whole = parameters.get(2).copied().unwrap_or(row);
        let is_column = |part: &Part| whole.part(&part.name).is_some_and(|column| column.ty == part.ty);
        let is_heading = |name: &str| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        let fits = |part: &Part| part.ty != Type::Bool && is_heading(&part.name) && is_column(part);
        if !matches!(row, Type::Record(_)) || !row.parts().iter().all(fits) {
            return self.unsupported(format!("loading elements of the type `{element}` by `{name}`"));
        }
        let column = |part: &Part| {
            if row.part(&part.name).is_some() { self.column(&part.name, part) } else { Ok(Term::string("_")) }
        };
        let columns = whole.parts().iter().map(column).collect::<Attempt<_>>()?;
        self.each_path(paths.clone(), |this, path| {
            this.repeat(this.table(path, columns, if letters.contains('P') { "|" } else { "," }), row, |this, read| {
                let read = Value::of(read, row);
                this.insert(target, ty, if is_wrapped { Value::Parts(vec![read], element.clone()) } else { read })
            })
        })?;
        Ok(Value::unit())
    }

    /// Runs `body` for each row of a source.
    pub fn read_source(
        &mut self,
        channel: &Channel<'p>,
        ty: &Type,
        scope: &Scope<'p>,
        body: impl FnOnce(&mut Self, Value<'p>) -> Attempt<()>,
    ) -> Attempt<()> {
        let read = |this: &mut Self, path: Term| {
            let (row, mut columns) = (this.temporary(ty), Vec::new());
            let value = this.cells_of(row, &Part::new("", ty.clone(), false), &mut columns)?;
            if columns.is_empty() {
                return this.unsupported(format!("reading a `{ty}` from a file"));
            }
            let (block, ()) = this.nested(|this| body(this, value))?;
            this.push(StatementKind::For(row, this.table(path, columns, channel.separator), block));
            Ok(())
        };
        match channel.operand.map(|operand| self.lower(operand, scope)).transpose()? {
            None => read(self, Term::string("/dev/stdin")),
            Some(path) if channel.word == "file" => self.term(path, &Type::String).and_then(|path| read(self, path)),
            Some(paths) => self.each_path(paths, read),
        }
    }

    /// The value that some cells of `row` make. Adds their columns.
    fn cells_of(&self, row: Var, part: &Part, columns: &mut Vec<Term>) -> Attempt<Value<'p>> {
        if let Type::Tuple(parts) | Type::Record(parts) = &part.ty {
            let mut values = vec![Value::unit(); parts.len()];
            for inner in part.ty.ordered_parts() {
                let index = parts.iter().take_while(|each| each.name != inner.name).count();
                values[index] = self.cells_of(row, inner, columns)?;
            }
            return Ok(Value::Parts(values, part.ty.clone()));
        }
        let name = if part.name.starts_with(|it: char| it.is_ascii_alphabetic()) { &part.name } else { "cell" };
        let name = format!("{}_{}", name.replace(|it: char| !it.is_ascii_alphanumeric(), "_"), columns.len() + 1);
        columns.push(self.column(&name, &Part { is_date: false, ..part.clone() })?);
        let cell = Term::from(Place::from(row).field(&name));
        Ok(Value::of(
            if part.ty == Type::Bool { self.operator("!=", [cell, Term::literal(0)]) } else { cell },
            &part.ty,
        ))
    }

    pub fn sink_path(&mut self, channel: &Channel<'p>, scope: &Scope<'p>) -> Attempt<Term> {
        channel.operand.map_or(Ok(Term::string(STANDARD_OUTPUT)), |path| self.lower_as(path, scope, &Type::String))
    }

    /// The texts of the cells that the value at `place` is written as.
    pub fn row(&mut self, place: &Place, ty: &Type, cells: &mut Vec<Term>) -> Attempt<()> {
        let whole = Term::from(place.clone());
        let cell = match ty {
            Type::Int | Type::Real | Type::String => self.builtin("text", [whole]),
            Type::Address => self.builtin("address_text", [whole]),
            Type::Bool => {
                let digit = |text| move |_: &mut Self| Ok(Value::of(Term::string(text), &Type::String));
                self.choose(whole, &Type::String, digit("1"), digit("0"))
                    .and_then(|digit| self.term(digit, &Type::String))?
            }
            Type::Tuple(_) | Type::Record(_) => {
                return ty
                    .ordered_parts()
                    .iter()
                    .try_for_each(|part| self.row(&place.field(&part.name), &part.ty, cells));
            }
            _ => return self.unsupported(format!("a column of the type `{ty}`")),
        };
        cells.push(cell);
        Ok(())
    }
}
