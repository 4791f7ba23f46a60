//! Loops.

use super::body::Body;
use super::expression::is_tagged;
use super::{reserve, tagged};
use crate::ir::*;
use crate::split::weight;

/// The largest loop over a literal whose rounds are compiled one by one, in [`weight`].
const MOST_UNROLLED: usize = 200;

impl<'p> Body<'_, 'p> {
    pub fn repeat(&mut self, mut body: &[Stmt<'p>]) {
        let mut condition = "true".into();
        if let [Stmt { kind: StmtKind::If(leaves, then, otherwise), .. }, rest @ ..] = body
            && let (ExprKind::Unary(UnaryOp::Not, stays), [Stmt { kind: StmtKind::Break, .. }], []) =
                (&leaves.kind, &then[..], &otherwise[..])
            && self.scopes.declared_at(self.statements).is_empty()
        {
            (condition, body) = (self.condition(stays), rest);
            self.statements += 2;
        }
        self.write(&format!("while ({condition}) {{"));
        self.write("    m::tick();");
        self.block(body);
        self.write("}");
    }

    pub fn generate(&mut self, target: &Place<'p>, series: &Series<'p>, body: &[Stmt<'p>], at: At) {
        if series.source == Source::Range {
            return self.count(target, series, body, at);
        }
        let (file, path) = (self.names.fresh("file"), self.text(&series.operands[0], "a path must be a string", at));
        let options: String = series.operands[1..].iter().map(|options| self.tagged(options) + ", ").collect();
        self.write(&format!("for (m::File {file}{{{path}, {options}{}}}; {file}.next();) {{", self.line(at)));
        let (value, shape) = match series.source {
            Source::Rows(Shape::Record(row), ref columns) => (self.row(&file, row, columns, at), Shape::Record(row)),
            Source::Rows(..) => (format!("{file}.row()"), Shape::Tagged),
            _ => (format!("{file}.text(0)"), Shape::Text),
        };
        self.begin_round(target, value, shape, at);
        self.block(body);
        self.write("}");
    }

    /// The record may lack some of the columns.
    fn row(&self, file: &str, record: usize, columns: &[(&'p str, Shape)], at: At) -> String {
        let field = |(column, &(name, shape)): (usize, &(&'p str, Shape))| {
            let wanted = self.typing.shapes.records[record].field(name)?.shape;
            Some((name, self.convert(format!("{file}.{}({column})", tagged::method(shape)), shape, wanted, at)))
        };
        self.record(record, 0, columns.iter().enumerate().filter_map(field).collect(), at)
    }

    fn count(&mut self, target: &Place<'p>, series: &Series<'p>, body: &[Stmt<'p>], at: At) {
        let ([start, mut end], limit) = (self.bounds(&series.operands, at), self.names.fresh("end"));
        if series.count().is_some() {
            end = self.filled(target, body).iter().fold(end, |end, list| format!("{list}.hint({end})"));
        }
        let own = self.own_variable(target, Shape::Integer).filter(|&variable| self.locals[variable].changes == 1);
        let counter = own.map_or_else(|| self.names.fresh("count"), |variable| self.locals[variable].name.clone());
        self.write(&format!(
            "for (m::Integer {counter} = {start}, {limit} = {end}; {counter} < {limit}; ++{counter}) {{"
        ));
        if own.is_none() {
            self.begin_round(target, counter, Shape::Integer, at);
        }
        self.block(body);
        self.write("}");
    }

    pub fn each(&mut self, target: &Place<'p>, list: &Place<'p>, body: &[Stmt<'p>], at: At) {
        let (shapes, shape) = (self.typing.shapes, self.typing.place(list));
        let (element, is_owned) = (shapes.element(shape), list.access == Access::Move);
        let mut items = self.place(list);
        if is_tagged(shape) {
            items = format!("{items}.list(\"`for` needs a list\", {})", self.line(at));
        }
        for list in self.filled(target, body) {
            self.write(&format!("{list}.hint({items}.len());"));
        }
        self.rounds(target, &items, element, is_owned, body, at);
    }

    /// Writes `first` and `next` if they make a literal and loop over it, which needs no list. Says whether they do.
    pub fn each_of_literal(&mut self, first: &Stmt<'p>, next: &Stmt<'p>) -> bool {
        let (StmtKind::Assign(_, Expr { kind: ExprKind::List(shape, values), .. }), StmtKind::Each(target, list, body)) =
            (&first.kind, &next.kind)
        else {
            return false;
        };
        let is_own = self.initialised(first) == Some(list.root) && self.locals[list.root].mentions == 2;
        if !is_own || values.is_empty() || self.typing.place(list) != *shape {
            return false;
        }
        self.declare(first);
        let (element, items) = (self.typing.shapes.element(*shape), self.place(list));
        let array = Vec::from_iter(values.iter().map(|value| self.value(value, element))).join(", ");
        self.write(&format!("{} {items}[] = {{{array}}};", self.type_name(element)));
        self.declare(next);
        let mut loops = 0;
        walk(body, &mut |statement| loops += usize::from(statement.is_loop()));
        if loops <= 1 && values.len() * weight(body) <= MOST_UNROLLED {
            self.write(&format!("SYSM_UNROLLED({})", values.len()));
        }
        self.rounds(target, &items, element, list.access == Access::Move, body, next.at);
        true
    }

    fn rounds(&mut self, target: &Place<'p>, items: &str, element: Shape, is_owned: bool, body: &[Stmt<'p>], at: At) {
        let shapes = self.typing.shapes;
        if let Some(variable) = self.own_variable(target, element).filter(|&variable| !self.locals[variable].is_pointer)
        {
            let mut declarator = self.declarator(variable);
            // An element of a list that the loop owns can be changed and moved where it lies.
            if is_owned && shapes.is_heavy(element) {
                declarator.insert(declarator.rfind(' ').unwrap_or_default(), '&');
            }
            self.write(&format!("for ({declarator} : {items}) {{"));
        } else {
            let name = self.names.fresh("element");
            self.write(&format!("for (auto& {name} : {items}) {{"));
            let value = match self.function.variables[target.root].holding {
                _ if is_owned => format!("m::take({name})"),
                Holding::Alias => name,
                _ => format!("m::copy({name}, {})", self.line(at)),
            };
            self.begin_round(target, value, element, at);
        }
        self.block(body);
        self.write("}");
    }

    /// The lists that grow in each round of the loop that is being written.
    fn filled(&self, target: &Place<'p>, body: &[Stmt<'p>]) -> Vec<String> {
        let is_outer = |list: &Place<'p>| {
            self.locals[list.root].is_declared
                && list.root != target.root
                && self.typing.always_exists(list)
                && matches!(self.typing.place(list), Shape::List(_))
        };
        reserve::filled(body, is_outer).into_iter().map(|list| self.place(list)).collect()
    }

    /// The target, if it is a variable of this shape that the loop alone uses.
    fn own_variable(&self, target: &Place<'p>, shape: Shape) -> Option<Var> {
        target
            .variable()
            .filter(|&variable| self.is_loop_local(variable) && self.function.variables[variable].shape == shape)
    }

    /// Whether the loop that is being written declares the variable.
    fn is_loop_local(&self, variable: Var) -> bool {
        self.scopes.is_loop_local[variable] && self.scopes.declared_at(self.statements - 1).contains(&variable)
    }

    fn begin_round(&mut self, target: &Place<'p>, value: String, shape: Shape, at: At) {
        let value = self.convert(value, shape, self.typing.place(target), at);
        let assignment = self.assignment(target, value, self.is_loop_local(target.root));
        self.write(&format!("    {assignment};"));
    }
}
