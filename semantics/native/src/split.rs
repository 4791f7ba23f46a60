//! Cuts a long function into short ones, since a C++ compiler's time grows faster than a function's length.

use std::mem::discriminant;

use indexmap::IndexMap;

use crate::ir::*;

/// In [`weight`]: a function stays whole up to the first, and its parts are about as large as the second.
pub(crate) const LONGEST_FUNCTION: usize = 1500;
const LONGEST_PART: usize = 300;

/// It comes after ownership, and changes no move or alias.
pub(crate) fn split(unit: &mut Unit) {
    for id in 0..unit.functions.len() {
        if weight(&unit.functions[id].body) <= LONGEST_FUNCTION {
            continue;
        }
        let function = &mut unit.functions[id];
        let mut body = std::mem::take(&mut function.body);
        let runs_once = function.kind == FunctionKind::TopLevel;
        Splitter::new(unit, id, &body).block(&mut body, runs_once);
        unit.functions[id].body = body;
    }
}

/// How many statements and expressions it has.
pub(crate) fn weight(block: &[Stmt]) -> usize {
    let mut total = 0;
    walk(block, &mut |statement| total += own_weight(statement));
    total
}

fn own_weight(statement: &Stmt) -> usize {
    let mut total = 1;
    statement.exprs(&mut |_| total += 1);
    total
}

/// Groups neighbours while they fit one part.
fn runs<T>(weighted: impl IntoIterator<Item = (T, usize)>) -> Vec<Vec<T>> {
    let (mut runs, mut filled) = (Vec::<Vec<T>>::new(), 0);
    for (item, weight) in weighted {
        filled += weight;
        match runs.last_mut() {
            Some(run) if filled <= LONGEST_PART => run.push(item),
            _ => {
                runs.push(vec![item]);
                filled = weight;
            }
        }
    }
    runs
}

struct Splitter<'a, 'p> {
    unit: &'a mut Unit<'p>,
    id: FunctionId,
    /// For each variable, how often what is left of the function mentions it. A parameter has one mention more.
    mentions: Vec<usize>,
    /// For each alias, the variables that it is bound to.
    owners: Vec<Vec<Var>>,
}

/// What a part does with a variable.
#[derive(Default)]
struct Use {
    mentions: usize,
    changes: bool,
    is_shared: bool,
}

impl<'a, 'p> Splitter<'a, 'p> {
    fn new(unit: &'a mut Unit<'p>, id: FunctionId, body: &[Stmt<'p>]) -> Self {
        let Function { variables, parameters, .. } = &unit.functions[id];
        let mentions = (0..variables.len()).map(|variable| usize::from(variable < *parameters)).collect();
        let mut owners = vec![Vec::new(); variables.len()];
        walk(body, &mut |statement| {
            let (target, source) = match &statement.kind {
                StmtKind::Assign(target, value) => (target, value.place()),
                StmtKind::Each(target, list, _) => (target, Some(list)),
                _ => return,
            };
            if variables[target.root].holding == Holding::Alias {
                owners[target.root].extend(source.map(|source| source.root));
            }
        });
        let mut splitter = Splitter { unit, id, mentions, owners };
        splitter.count(body);
        splitter
    }

    fn count(&mut self, block: &[Stmt<'p>]) {
        self.mentions.resize(self.unit.functions[self.id].variables.len(), 0);
        walk(block, &mut |statement| statement.places(&mut |place| self.mentions[place.root] += 1));
    }

    /// Gives the weight that is left, in which a part counts as one.
    fn block(&mut self, block: &mut Block<'p>, runs_once: bool) -> usize {
        let weights = Vec::from_iter(block.iter_mut().map(|statement| {
            let (own, runs_once) = (own_weight(statement), runs_once && !statement.is_loop());
            own + statement.blocks_mut().map(|inner| self.block(inner, runs_once)).sum::<usize>()
        }));
        let total = weights.iter().sum();
        if total <= LONGEST_PART {
            return total;
        }
        let runs = runs(block.drain(..).zip(weights));
        let count = runs.len();
        block.extend(runs.into_iter().flat_map(|run| self.part(run, runs_once)));
        count
    }

    /// Makes a function of `body`, and gives the statements that stand for it.
    fn part(&mut self, mut body: Block<'p>, runs_once: bool) -> Block<'p> {
        let (at, goes_on) = (body[0].at, falls_through(&body));
        let mut uses = self.uses(&body);
        let whole = &mut self.unit.functions[self.id];
        let mut exits = Exits { function: whole, taken: Vec::new(), result: None };
        exits.redirect(&mut body, false);
        uses.extend(exits.result.map(|result| (result, Use { mentions: 0, changes: true, is_shared: true })));
        let (exit, after) = exits.follow(goes_on, at);
        if exit.is_some() && goes_on {
            body.push(StmtKind::Return(Some(ExprKind::Integer(0).at(at))).at(at));
        }

        uses.sort_by_key(|_, used| !used.is_shared);
        let mut variables = Vec::from_iter(uses.keys().map(|&variable| whole.variables[variable]));
        let mut arguments = Vec::new();
        for ((&variable, used), parameter) in uses.iter().zip(&mut variables).filter(|((_, used), _)| used.is_shared) {
            parameter.holding = match parameter.holding {
                Holding::Alias => Holding::Alias,
                _ if used.changes => Holding::Updated,
                _ if self.unit.shapes.is_heavy(parameter.shape) => Holding::Alias,
                _ => Holding::Owned,
            };
            arguments.push(Expr::variable(variable, if used.changes { Access::Update } else { Access::Read }, at));
        }
        let mut has_loop = false;
        walk_mut(&mut body, &mut |statement| {
            has_loop |= statement.is_loop();
            statement.places_mut(&mut |place| place.root = uses.get_index_of(&place.root).expect("all have a use"));
        });
        let part = Function {
            name: whole.name,
            kind: FunctionKind::Part { repeats: has_loop || !runs_once },
            routine: whole.routine,
            parameters: arguments.len(),
            variables,
            result: exit.map(|_| Shape::Integer),
            body,
        };
        let target = exit.map(|exit| Place::whole(exit, Access::Write));
        let mut block = vec![StmtKind::Call(target, Callee::Function(self.unit.functions.len()), arguments).at(at)];
        block.extend(after);
        self.unit.functions.push(part);
        self.count(&block);
        block
    }

    /// Takes the mentions in `body` from those of the function.
    fn uses(&mut self, body: &[Stmt<'p>]) -> IndexMap<Var, Use> {
        let mut uses = IndexMap::<Var, Use>::new();
        walk(body, &mut |statement| {
            statement.places(&mut |place| {
                let used = uses.entry(place.root).or_default();
                used.mentions += 1;
                used.changes |= place.access.changes() || place.access == Access::Move;
            });
        });
        uses.iter().for_each(|(&variable, used)| self.mentions[variable] -= used.mentions);
        let mut shared = Vec::from_iter(uses.keys().copied().filter(|&variable| self.mentions[variable] > 0));
        while let Some(variable) = shared.pop() {
            if let Some(used) = uses.get_mut(&variable).filter(|used| !used.is_shared) {
                used.is_shared = true;
                // What an alias is bound to must last as long as the alias.
                shared.extend(self.owners.get(variable).filter(|_| used.changes).into_iter().flatten());
            }
        }
        uses
    }
}

/// The jumps that leave a part. It returns the number of the one that its caller is to take, or 0.
struct Exits<'a, 'p> {
    function: &'a mut Function<'p>,
    taken: Vec<StmtKind<'p>>,
    /// Where it leaves the function's result.
    result: Option<Var>,
}

impl<'p> Exits<'_, 'p> {
    fn redirect(&mut self, block: &mut Block<'p>, is_in_loop: bool) {
        for mut statement in std::mem::take(block) {
            let (at, is_loop) = (statement.at, statement.is_loop());
            statement.blocks_mut().for_each(|inner| self.redirect(inner, is_in_loop || is_loop));
            let jump = match statement.kind {
                StmtKind::Return(Some(value)) => {
                    let shape = self.function.result.unwrap_or(Shape::Never);
                    let result = *self.result.get_or_insert_with(|| self.function.temporary("result", shape));
                    block.push(Stmt::assign(result, value));
                    StmtKind::Return(Some(Expr::variable(result, Access::Move, at)))
                }
                jump @ StmtKind::Return(None) => jump,
                jump @ (StmtKind::Break | StmtKind::Continue) if !is_in_loop => jump,
                other => {
                    block.push(other.at(at));
                    continue;
                }
            };
            let known = self.taken.iter().position(|taken| discriminant(taken) == discriminant(&jump));
            let number = known.unwrap_or(self.taken.len()) + 1;
            self.taken.extend(known.is_none().then_some(jump));
            block.push(StmtKind::Return(Some(ExprKind::Integer(number as i64).at(at))).at(at));
        }
    }

    /// The variable for the part's number, and the statements that take the jump.
    fn follow(mut self, goes_on: bool, at: At) -> (Option<Var>, Block<'p>) {
        let exit = (!self.taken.is_empty()).then(|| self.function.temporary("exit", Shape::Integer));
        // C++ must see that nothing follows a part that never reaches its end.
        let last = (!goes_on).then(|| self.taken.pop().unwrap_or(StmtKind::Loop(Vec::new())));
        let tested = (1..).zip(self.taken).filter_map(|(number, jump)| {
            let (exit, number) = (Expr::variable(exit?, Access::Read, at), ExprKind::Integer(number).at(at));
            Some(StmtKind::If(Expr::binary(BinaryOp::Equal, exit, number, at), vec![jump.at(at)], Vec::new()))
        });
        (exit, tested.chain(last).map(|kind| kind.at(at)).collect())
    }
}
