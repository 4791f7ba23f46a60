//! Calls of whatever a place holds become calls of known functions.

use rustc_hash::FxHashMap;

use super::infer::Targets;
use crate::ir::*;

/// The shapes of a call's closure and arguments, and of the place for its result.
type Signature = (Vec<Shape>, Option<Shape>);

struct Resolver<'a, 'p> {
    targets: &'a Targets,
    arities: &'a [usize],
    kinds: Vec<FunctionKind>,
    known: FxHashMap<Signature, FunctionId>,
    dispatchers: Vec<Function<'p>>,
}

pub(super) fn resolve(unit: &mut Unit, targets: &Targets) {
    let kinds = unit.functions.iter().map(|function| function.kind).collect();
    let mut resolver =
        Resolver { targets, arities: &unit.arities, kinds, known: FxHashMap::default(), dispatchers: Vec::new() };
    for function in &mut unit.functions {
        let typing = Typing { shapes: &unit.shapes, variables: &function.variables };
        walk_blocks(&mut function.body, &mut |block| {
            for statement in std::mem::take(block) {
                match statement.kind {
                    StmtKind::Call(target, Callee::Held, arguments) => {
                        resolver.call(typing, target, arguments, statement.at, block);
                    }
                    _ => block.push(statement),
                }
            }
        });
    }
    unit.functions.extend(resolver.dispatchers);
}

impl<'p> Resolver<'_, 'p> {
    fn call(
        &mut self,
        typing: Typing<'_, 'p>,
        target: Option<Place<'p>>,
        arguments: Vec<Expr<'p>>,
        at: At,
        block: &mut Block<'p>,
    ) {
        let held = arguments[0].place().expect("a callee is a place").with(Access::Probe);
        let (shape, arity) = (typing.place(&held), arguments.len() - 1);
        let mut targets = self.targets.get(&shape).cloned().unwrap_or_default();
        targets.retain(|&(routine, _)| self.arities[routine] == arity);
        if !matches!(shape, Shape::Record(record) if typing.shapes.records[record].routines.len() == targets.len()) {
            block.push(StmtKind::Callable(held.with(Access::Read), arity).at(at));
        } else if matches!(targets[..], [(_, only)] if self.kinds[only] == FunctionKind::Function) {
            block.push(StmtKind::Check(ExprKind::Place(held).at(at)).at(at));
        }
        let signature = (
            arguments.iter().map(|argument| typing.expr(argument)).collect(),
            target.as_ref().map(|target| typing.place(target)),
        );
        match targets[..] {
            [] => {
                block.extend(target.map(|target| StmtKind::Assign(target, ExprKind::Blank(Shape::Never).at(at)).at(at)))
            }
            [(_, only)] => block.push(self.direct(target, only, arguments).at(at)),
            _ => {
                let dispatcher = self.dispatcher(signature, &targets, at);
                block.push(StmtKind::Call(target, Callee::Function(dispatcher), arguments).at(at));
            }
        }
    }

    fn direct(&self, target: Option<Place<'p>>, function: FunctionId, mut arguments: Vec<Expr<'p>>) -> StmtKind<'p> {
        if self.kinds[function] == FunctionKind::Function {
            arguments.remove(0);
        }
        StmtKind::Call(target, Callee::Function(function), arguments)
    }

    fn dispatcher(&mut self, signature: Signature, targets: &[(Routine, FunctionId)], at: At) -> FunctionId {
        if let Some(&known) = self.known.get(&signature) {
            return known;
        }
        let (shapes, result) = &signature;
        let names = std::iter::once("callee").chain(std::iter::repeat("argument"));
        let parameter = |(name, &shape)| Variable { name, shape, holding: Holding::Owned, is_temporary: true };
        let mut function = Function {
            name: "call",
            kind: FunctionKind::Dispatcher,
            routine: 0,
            parameters: shapes.len(),
            variables: names.zip(shapes).map(parameter).collect(),
            result: *result,
            body: Block::new(),
        };
        let access = |parameter| if parameter == 0 { Access::Update } else { Access::Copy };
        let arguments: Vec<_> = (0..shapes.len()).map(|given| Expr::variable(given, access(given), at)).collect();
        for (position, &(routine, target)) in targets.iter().enumerate() {
            let result = result.map(|shape| function.temporary("result", shape));
            let call = self.direct(result.map(|result| Place::whole(result, Access::Write)), target, arguments.clone());
            let leave = StmtKind::Return(result.map(|result| Expr::variable(result, Access::Copy, at)));
            let arm = vec![call.at(at), leave.at(at)];
            if position + 1 == targets.len() {
                function.body.extend(arm);
            } else {
                let held = Expr::unary(UnaryOp::Routine, Expr::variable(0, Access::Read, at), at);
                let is_target = Expr::binary(BinaryOp::Equal, held, ExprKind::Integer(routine as i64).at(at), at);
                function.body.push(StmtKind::If(is_target, arm, Block::new()).at(at));
            }
        }
        self.dispatchers.push(function);
        *self.known.entry(signature).or_insert(self.kinds.len() + self.dispatchers.len() - 1)
    }
}

/// Finds the closures that change their captures. Calling any other only reads it.
pub(super) fn find_updates(unit: &mut Unit) {
    let is_held = |function: &Function| matches!(function.kind, FunctionKind::Closure | FunctionKind::Dispatcher);
    let mut writes = vec![false; unit.functions.len()];
    let mut passed_to = vec![Vec::new(); unit.functions.len()];
    for (caller, function) in unit.functions.iter().enumerate().filter(|(_, function)| is_held(function)) {
        walk(&function.body, &mut |statement| {
            writes[caller] |=
                statement.parts().1.into_iter().flatten().any(|place| place.root == 0 && place.access.changes());
            if let StmtKind::Call(_, Callee::Function(callee), arguments) = &statement.kind
                && arguments.first().and_then(Expr::place).is_some_and(|held| held.root == 0 && held.access.changes())
            {
                passed_to[caller].push(*callee);
            }
        });
    }
    let updates = CallGraph::new(passed_to).reaches(|function| writes[function]);
    for (function, &is_updated) in unit.functions.iter_mut().zip(&updates) {
        if is_updated {
            function.variables[0].holding = Holding::Updated;
        }
        walk_mut(&mut function.body, &mut |statement| {
            if let StmtKind::Call(_, Callee::Function(callee), arguments) = &mut statement.kind
                && let Some(held) = arguments.first_mut().and_then(Expr::place_mut)
                && !updates[*callee]
            {
                held.access = Access::Copy;
            }
        });
    }
}
