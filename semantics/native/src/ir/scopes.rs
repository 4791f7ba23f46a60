//! Where each variable is declared: in the innermost block that has all its mentions.

use rustc_hash::FxHashMap;

use super::tree::{Function, Stmt, Var};

/// Statements are numbered in the order of [`walk`](super::walk).
pub(crate) struct Scopes {
    /// The variables to declare just before a statement, or with it.
    before: FxHashMap<usize, Vec<Var>>,
    /// For each variable, whether it is that of one loop and is mentioned nowhere outside its body.
    pub is_loop_local: Vec<bool>,
    depths: Vec<usize>,
}

/// The statements that enclose a mention, outermost first, each with a number for its block.
type Path = Vec<(usize, usize)>;

#[derive(Default)]
struct Finder {
    path: Path,
    statements: usize,
    blocks: usize,
    /// The path to each variable's first mention, cut where it parts from a later one's.
    homes: Vec<Path>,
    /// The loop that first mentions it, by assigning it, while it has been seen only there.
    loops: Vec<Option<usize>>,
}

impl Scopes {
    pub fn of(function: &Function) -> Self {
        let count = function.variables.len();
        let mut finder = Finder { homes: vec![Path::new(); count], loops: vec![None; count], ..Finder::default() };
        finder.block(&function.body);
        let mut before = FxHashMap::<usize, Vec<Var>>::default();
        for (variable, home) in finder.homes.iter().enumerate().skip(function.parameters) {
            if let Some(&(_, statement)) = home.last() {
                before.entry(statement).or_default().push(variable);
            }
        }
        let is_local = |(variable, found): (Var, &Option<usize>)| variable >= function.parameters && found.is_some();
        let mut depths = Vec::from_iter(finder.homes.iter().map(Path::len));
        depths[..function.parameters].fill(0);
        Scopes { before, is_loop_local: finder.loops.iter().enumerate().map(is_local).collect(), depths }
    }

    /// Of two variables that one statement mentions, the deeper ends first.
    pub fn depth(&self, variable: Var) -> usize {
        self.depths[variable] + usize::from(self.is_loop_local[variable])
    }

    pub fn declared_at(&self, statement: usize) -> &[Var] {
        self.before.get(&statement).map_or(&[], Vec::as_slice)
    }
}

impl Finder {
    fn block(&mut self, block: &[Stmt]) {
        self.blocks += 1;
        let number = self.blocks;
        for statement in block {
            let this = self.statements;
            self.path.push((number, this));
            self.statements += 1;
            statement.places(&mut |place| {
                let home = &mut self.homes[place.root];
                if home.is_empty() {
                    home.clone_from(&self.path);
                    self.loops[place.root] = (statement.is_loop() && place.access.changes()).then_some(this);
                } else {
                    let shared = home.iter().zip(&self.path).take_while(|(one, other)| one.0 == other.0).count();
                    home.truncate(shared);
                    self.loops[place.root].take_if(|first| self.path[shared - 1].1 != *first);
                }
            });
            statement.blocks().for_each(|inner| self.block(inner));
            self.path.pop();
        }
    }
}
