//! Calls of built-in functions, but for those that change a list.

use sysm_calculus::builtin::Access as Need;
use sysm_calculus::resolved as tree;

use super::builder::Builder;
use super::expression::Later;
use crate::ir::*;

impl<'p> Builder<'_, 'p> {
    pub fn builtin(&mut self, builtin: Builtin, expr: &tree::Expr<'p>, operands: &[tree::Expr<'p>]) -> Expr<'p> {
        let at = At(expr.span);
        if let Builtin::Append | Builtin::Concat | Builtin::Put = builtin {
            return Expr::variable(self.update(expr), Access::Read, at);
        }
        let mut operands = self.builtin_operands(builtin, operands, at);
        match builtin {
            Builtin::Len => {
                // A dict's length changes with its elements.
                operands[0].set_access(if self.has_dicts { Access::Read } else { Access::Probe });
                Expr::unary(UnaryOp::Len, operands.remove(0), at)
            }
            Builtin::Range => ExprKind::Range(Shape::Never, operands).at(at),
            Builtin::Service(service) if service != Service::Duplicate => self.service(service, operands, at),
            Builtin::Get => self.get(operands, at),
            Builtin::ReadLines => self.read(Source::Lines, operands, at),
            Builtin::ReadTable => self.read(Source::Rows(Shape::Never, Vec::new()), operands, at),
            // Fusion looks for a variable of its own.
            Builtin::Entries => self.settle(ExprKind::Builtin(Shape::Never, builtin, operands).at(at), "entries"),
            _ => ExprKind::Builtin(Shape::Never, builtin, operands).at(at),
        }
    }

    /// A `range` gets its start, if it has none.
    pub fn builtin_operands(&mut self, builtin: Builtin, operands: &[tree::Expr<'p>], at: At) -> Vec<Expr<'p>> {
        let mut lowered = match operands {
            [only] => vec![self.operand(only)],
            _ => self.arguments(operands, Later::ending_at(at.0)),
        };
        for (operand, &need) in lowered.iter_mut().zip(builtin.parameters()) {
            operand.set_access(if need == Need::Take { Access::Copy } else { Access::Read });
        }
        if builtin == Builtin::Range && lowered.len() == 1 {
            lowered.insert(0, ExprKind::Integer(0).at(at));
        }
        lowered
    }

    fn service(&mut self, service: Service, arguments: Vec<Expr<'p>>, at: At) -> Expr<'p> {
        let list = match service {
            Service::Post | Service::Receive => Shape::List(services::MESSAGES),
            Service::Settings => Shape::List(services::SETTINGS),
            _ => Shape::Never,
        };
        let result = services::result(service, list).map(|_| self.temporary(service.name()));
        let target = result.map(|result| Place::whole(result, Access::Write));
        self.push(StmtKind::Call(target, Callee::Service(service, list), arguments), at.0);
        let nothing = ExprKind::Record(Shape::Never, Code::default(), Vec::new()).at(at);
        result.map_or(nothing, |result| Expr::variable(result, Access::Read, at))
    }

    /// A test and an index, so that the value can be referred to like any element.
    fn get(&mut self, operands: Vec<Expr<'p>>, at: At) -> Expr<'p> {
        let [dict, key, default] = operands.try_into().expect("it has its arity");
        let mut place = self.as_place(dict, "dict");
        let key = self.respelled(key);
        let key = if key.place().is_some() { key } else { self.settle(key, "key") };
        let default = kept(self.settle(default, "default"));
        let has = vec![ExprKind::Place(place.clone()).at(at), key.clone()];
        place.steps.push((Step::Element(key), at));
        let value = self.temporary("value");
        let [found, missing] = [kept(ExprKind::Place(place).at(at)), default].map(|it| vec![Stmt::assign(value, it)]);
        self.push(StmtKind::If(ExprKind::Builtin(Shape::Never, Builtin::Has, has).at(at), found, missing), at.0);
        Expr::variable(value, Access::Read, at)
    }

    /// A loop that fills a list, which fusion can remove like any other.
    fn read(&mut self, source: Source<'p>, operands: Vec<Expr<'p>>, at: At) -> Expr<'p> {
        let names = if source == Source::Lines { ["read_lines", "line"] } else { ["read_table", "row"] };
        let [list, element] = names.map(|name| self.temporary(name));
        self.block.push(Stmt::assign(list, ExprKind::List(Shape::Never, Vec::new()).at(at)));
        let append = StmtKind::Append(Place::whole(list, Access::Update), Expr::variable(element, Access::Copy, at));
        let series = Series { source, operands };
        self.push(StmtKind::Generate(Place::whole(element, Access::Write), series, vec![append.at(at)]), at.0);
        Expr::variable(list, Access::Read, at)
    }
}
