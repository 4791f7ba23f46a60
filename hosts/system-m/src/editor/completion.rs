//! The names that may stand at a cursor. The text there seldom parses, so tokens say what is being typed.

use sysm_base::Span;
use sysm_base::host::bids::touches;
use sysm_base::host::navigation::{Category, Completion};
use sysm_calculus::scope::{Role, Scope};
use sysm_calculus::syntax::{Expr, ExprKind, Name, StmtKind, walk_statements};
use sysm_calculus::token::{Kind, Tokens};
use sysm_calculus::{Body, library};

use super::Document;
use super::highlight::category_of;
use super::occurrence::Symbol;

impl Document {
    /// What may be typed at `offset`, sorted by name: fields after a dot, and otherwise what is in scope.
    pub fn completions(&self, offset: u32) -> Vec<Completion> {
        let Some(path) = self.path_before(offset) else { return Vec::new() };
        let inside = |body: &Body<'_>| body.function.is_none_or(|each| each.body.span.covers(Span::at(offset)));
        let Some(body) = self.program.bodies().into_iter().rfind(inside) else { return Vec::new() };
        let names = if path.is_empty() { self.in_scope(body) } else { self.fields(body, &path, offset) };
        let mut found: Vec<_> =
            names.into_iter().map(|(name, category)| Completion { name: name.into(), category }).collect();
        // The sort is stable, so of two equal names the one that shadows the other is kept.
        found.sort_by(|one, other| one.name.cmp(&other.name));
        found.dedup_by(|later, earlier| later.name == earlier.name);
        found
    }

    /// `a` and `b` for a cursor in `a.b.c`; none in a comment or a literal. A path that starts at an index or a call
    /// begins with `""`, which no name is under.
    fn path_before(&self, offset: u32) -> Option<Vec<&str>> {
        let tokens = Tokens::of(self.program.source().text());
        if tokens.comments.iter().any(|comment| comment.start < offset && offset <= comment.end) {
            return None;
        }
        let mut count = tokens.spans.partition_point(|span| span.start < offset);
        if let Some(last) = count.checked_sub(1).filter(|&last| offset <= tokens.spans[last].end) {
            match tokens.kinds[last] {
                Kind::String | Kind::BadString | Kind::OpenString | Kind::Integer | Kind::Real => return None,
                kind if kind == Kind::Ident || kind.is_reserved() => count = last,
                _ => {}
            }
        }
        let mut path = Vec::new();
        while let [.., Kind::Ident, Kind::Dot] = tokens.kinds[..count] {
            count -= 2;
            path.push(self.program.text(tokens.spans[count]));
        }
        match tokens.kinds[..count] {
            [.., Kind::CloseBracket | Kind::CloseParen, Kind::Dot] => path.push(""),
            [.., Kind::Dot] => return None,
            _ => {}
        }
        path.reverse();
        Some(path)
    }

    /// From the innermost scope to the outermost.
    fn in_scope(&self, body: Body<'_>) -> Vec<(&str, Category)> {
        let variables = Scope::of(body).variables.into_iter().map(|each| (each.span, category_of(each.role)));
        let declared = variables.chain(self.program.function_names().map(|name| (name, Category::Function)));
        let builtins = library::arities().map(|(name, _)| (name, Category::Builtin));
        let keywords = Kind::WORDS.iter().filter_map(|word| Some((word.spelling()?, Category::Keyword)));
        declared.map(|(name, category)| (self.program.text(name), category)).chain(builtins).chain(keywords).collect()
    }

    /// The fields that `body` gives to `path` or uses under it; failing any, every field of the file.
    fn fields(&self, body: Body<'_>, path: &[&str], offset: u32) -> Vec<(&str, Category)> {
        let mut found = Vec::new();
        let scope = Scope::of(body);
        if scope.variables.iter().any(|each| each.role == Role::SelfName && path == [self.program.text(each.span)]) {
            found.extend(scope.variables.iter().filter(|each| each.role == Role::Capture).map(|each| each.span));
        }
        walk_statements(body.statements(), &mut |statement| {
            match &statement.kind {
                StmtKind::Assign(target, value) => {
                    found.extend(self.field_after(path, target));
                    if let Some(rest) = self.path_below(path, target) {
                        self.literal_fields(value, rest, &mut found);
                    }
                }
                StmtKind::Null(name) => found.extend(self.field_after(path, name)),
                StmtKind::Update(update) => found.extend(self.field_after(path, &update.name)),
                StmtKind::Call(call) => found.extend(self.field_after(path, &call.callee)),
                _ => {}
            }
            statement.walk_expressions(&mut |expr| match &expr.kind {
                ExprKind::Name(_, name) => found.extend(self.field_after(path, name)),
                ExprKind::Call(call) => found.extend(self.field_after(path, &call.callee)),
                _ => {}
            });
        });
        // After a trailing dot the parser takes the next word for the field, even from the next line.
        let rest = &self.program.source().text()[offset as usize..];
        let typed = Span::new(offset, offset + (rest.len() - rest.trim_start().len()) as u32);
        found.retain(|&field| !touches(field, typed));
        if found.is_empty() {
            let fields = self.occurrences().iter().filter(|each| each.symbol == Symbol::Field);
            found.extend(fields.map(|each| each.span).filter(|&field| !touches(field, typed)));
        }
        found.into_iter().map(|field| (self.program.text(field), Category::Field)).collect()
    }

    /// The segment of `name` that follows `path`.
    fn field_after(&self, path: &[&str], name: &Name) -> Option<Span> {
        let mut segments = name.segments();
        let is_under = path.iter().all(|&part| segments.next().is_some_and(|each| self.program.text(each) == part));
        if is_under { segments.next() } else { None }
    }

    /// What is left of `path` after `name`.
    fn path_below<'a>(&self, path: &'a [&'a str], name: &Name) -> Option<&'a [&'a str]> {
        let (head, rest) = path.split_at_checked(name.fields.len() + 1)?;
        name.segments().map(|segment| self.program.text(segment)).eq(head.iter().copied()).then_some(rest)
    }

    fn literal_fields(&self, value: &Expr, path: &[&str], found: &mut Vec<Span>) {
        let fields = match &value.without_parens().kind {
            ExprKind::Record(fields) => fields,
            ExprKind::Closure(closure) => &closure.captures,
            _ => return,
        };
        for field in fields {
            match path {
                [] => found.push(field.name),
                [next, rest @ ..] if *next == self.program.text(field.name) => {
                    self.literal_fields(&field.value, rest, found);
                }
                _ => {}
            }
        }
    }
}
