//! Splits each variable into *webs*: sets of assignments that share a use. Each web can then have its own shape and bid.

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;

use crate::ir::*;

/// An assignment, or a meeting of several where paths join. The first stand for the variables' values on entry.
type Value = usize;

struct Splitter {
    /// Each value's variable, and the values that meet in it, until a use ties them to it.
    values: Vec<(Var, Vec<Value>)>,
    current: Vec<Value>,
    /// The values that assignments have replaced, oldest first.
    replaced: Vec<(Var, Value)>,
    ties: Vec<(Value, Value)>,
}

type Changes = IndexMap<Var, Value, FxBuildHasher>;

pub(super) fn split(function: &mut Function) {
    let count = function.variables.len();
    let values = (0..count).map(|variable| (variable, Vec::new())).collect();
    let mut splitter = Splitter { values, current: (0..count).collect(), replaced: Vec::new(), ties: Vec::new() };
    splitter.block(&mut function.body);
    let mut webs = UnionFind::new(splitter.values.len());
    for &(one, other) in &splitter.ties {
        webs.union(one, other);
    }
    let mut variables = IndexMap::<Value, Variable, FxBuildHasher>::default();
    let mut variable_of = |value: Value| {
        let entry = variables.entry(webs.find_mut(value));
        let index = entry.index();
        entry.or_insert(function.variables[splitter.values[value].0]);
        index
    };
    (0..function.parameters).for_each(|parameter| _ = variable_of(parameter));
    walk_mut(&mut function.body, &mut |statement| {
        statement.places_mut(&mut |place| place.root = variable_of(place.root))
    });
    function.variables = variables.into_values().collect();
}

fn assigned(place: &Place) -> Option<Var> {
    place.variable().filter(|_| place.access == Access::Write)
}

impl Splitter {
    /// Replaces the root of each place by the value that it has.
    fn block(&mut self, block: &mut Block) {
        for statement in block {
            let is_loop = statement.is_loop();
            let mut loop_variable = None;
            statement.places_mut(&mut |place| match assigned(place) {
                Some(variable) if is_loop => loop_variable = Some(variable),
                Some(variable) => place.root = self.assign(variable, Vec::new()),
                None => place.root = self.read(place.root),
            });
            match &mut statement.kind {
                StmtKind::If(_, then, otherwise) => self.branches([then, otherwise]),
                StmtKind::Loop(body) => self.repeat(body, None),
                StmtKind::Generate(target, _, body) | StmtKind::Each(target, _, body) => {
                    self.repeat(body, loop_variable.map(|_| target));
                }
                _ => {}
            }
        }
    }

    fn assign(&mut self, variable: Var, sources: Vec<Value>) -> Value {
        self.values.push((variable, sources));
        self.replaced.push((variable, std::mem::replace(&mut self.current[variable], self.values.len() - 1)));
        self.values.len() - 1
    }

    fn read(&mut self, variable: Var) -> Value {
        let mut pending = vec![self.current[variable]];
        while let Some(value) = pending.pop() {
            for source in std::mem::take(&mut self.values[value].1) {
                self.ties.push((value, source));
                pending.push(source);
            }
        }
        self.current[variable]
    }

    /// Undoes the assignments since `mark`, and gives the values that they left.
    fn undo(&mut self, mark: usize) -> Changes {
        let changes = self.replaced[mark..].iter().map(|&(variable, _)| (variable, self.current[variable])).collect();
        self.replaced.drain(mark..).rev().for_each(|(variable, value)| self.current[variable] = value);
        changes
    }

    fn branches(&mut self, blocks: [&mut Block; 2]) {
        let mut ends = Vec::new();
        for block in blocks {
            let mark = self.replaced.len();
            self.block(block);
            ends.extend(Some(self.undo(mark)).filter(|_| falls_through(block)));
        }
        let changed: Changes = ends.iter().flatten().map(|(&variable, &value)| (variable, value)).collect();
        for variable in changed.into_keys() {
            let sources = ends.iter().map(|end| end.get(&variable).copied().unwrap_or(self.current[variable]));
            self.assign(variable, sources.collect());
        }
    }

    /// Takes any assignment in the loop to reach both its head and its exit.
    fn repeat(&mut self, body: &mut Block, target: Option<&mut Place>) {
        let mut heads = Changes::from_iter(target.as_ref().map(|target| (target.root, 0)));
        walk(body, &mut |statement| statement.places(&mut |place| heads.extend(assigned(place).zip(Some(0)))));
        for (&variable, head) in &mut heads {
            *head = self.assign(variable, vec![self.current[variable]]);
        }
        let (mark, first) = (self.replaced.len(), self.values.len());
        if let Some(target) = target {
            target.root = self.assign(target.root, Vec::new());
        }
        self.block(body);
        self.undo(mark);
        for value in first..self.values.len() {
            let variable = self.values[value].0;
            self.values[heads[&variable]].1.push(value);
        }
        // A head that was read has lost its first source, and its new ones are tied as well.
        for (&variable, &head) in &heads {
            if self.values[head].1.first().is_none_or(|&source| source >= first) {
                self.read(variable);
            }
        }
    }
}
