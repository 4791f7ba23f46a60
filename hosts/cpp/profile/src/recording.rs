//! What one run cost: its allocations by stack, or its instructions by function and call.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sysm_base::Cost;

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error(
        "it isn't a recording of heaptrack's or callgrind's, or is cut short; a compressed one must end in .zst or .gz"
    )]
    NotOne,
    #[error("sysm can't read heaptrack's format {0}")]
    UnknownFormat(u64),
    #[error("it has no stacks; if it was made with --raw, interpret it first")]
    NoStacks,
    #[error("it has no addresses of instructions; record it with `valgrind --tool=callgrind --dump-instr=yes`")]
    NoAddresses,
}

/// Why a recording ends early.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("its last lines are missing")]
    CutShort,
    #[error("line {0} is damaged")]
    Line(u64),
    #[error(transparent)]
    Io(std::io::Error),
}

/// A function that is running, or that was inlined into one. The numbers index [`Recording::strings`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Frame {
    pub function: usize,
    pub file: usize,
    pub line: u32,
}

#[derive(Debug, Default)]
pub(super) struct Address {
    /// The program itself is 1.
    pub module: usize,
    /// Innermost first.
    pub frames: Vec<Frame>,
}

#[derive(Debug, Default)]
pub(super) struct Stack {
    pub address: usize,
    pub caller: usize,
    pub cost: Cost,
}

/// A function of the machine code, with all that was inlined into it.
#[derive(Debug, Default)]
pub(super) struct Function {
    /// An index into [`Recording::strings`].
    pub name: usize,
    pub steps: Vec<Step>,
    /// The sum of its steps.
    pub instructions: f64,
    /// Each step that calls it, by its function and its index there.
    pub callers: Vec<(usize, usize)>,
}

/// Instructions that have the same frames, or their calls of another function with all that those ran.
#[derive(Debug)]
pub(super) struct Step {
    pub address: usize,
    pub callee: Option<usize>,
    pub instructions: f64,
}

/// Its size doesn't grow with the length of the run. It has either stacks or functions.
#[derive(Debug)]
pub struct Recording {
    pub damage: Option<Damage>,
    /// These two are only counted along with functions.
    pub instructions: u64,
    pub allocations: u64,
    pub(super) strings: Vec<String>,
    pub(super) addresses: Vec<Address>,
    pub(super) stacks: Vec<Stack>,
    pub(super) functions: Vec<Function>,
}

impl Default for Recording {
    /// The first entry of each table stands for none.
    fn default() -> Self {
        let (strings, addresses, stacks) = (vec![String::new()], vec![Address::default()], vec![Stack::default()]);
        Recording { damage: None, instructions: 0, allocations: 0, strings, addresses, stacks, functions: Vec::new() }
    }
}

impl Recording {
    pub fn counts_instructions(&self) -> bool {
        !self.functions.is_empty()
    }

    /// The program that ran, as its machine named it.
    pub fn program(&self) -> &str {
        self.strings.get(1).map_or("", String::as_str)
    }

    /// Whether the program itself is in some stack, and none of its frames has a line.
    pub fn lacks_debug_information(&self) -> bool {
        let mut own = self.addresses.iter().filter(|address| address.module == 1).peekable();
        own.peek().is_some() && own.flat_map(|address| &address.frames).all(|frame| frame.line == 0)
    }

    /// Whether any frame, as in a shared library, is in a file with the name of one of these.
    pub fn has_lines_in(&self, files: &[PathBuf]) -> bool {
        let names = BTreeSet::from_iter(files.iter().filter_map(|path| path.file_name()));
        self.frames()
            .any(|frame| Path::new(&self.strings[frame.file]).file_name().is_some_and(|name| names.contains(name)))
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.addresses.iter().flat_map(|address| &address.frames)
    }

    /// The frames at these addresses. Both are outermost first.
    pub(super) fn frames_of(&self, addresses: &[usize]) -> Vec<Frame> {
        addresses.iter().flat_map(|&address| self.addresses[address].frames.iter().rev()).copied().collect()
    }

    /// The addresses of each stack that allocated, outermost first.
    pub(super) fn stacks(&self) -> impl Iterator<Item = (Vec<usize>, Cost)> {
        let allocating = self.stacks.iter().enumerate().filter(|(_, stack)| stack.cost.allocations > 0);
        allocating.map(|(index, stack)| {
            let callers = std::iter::successors(Some(index), |&index| Some(self.stacks[index].caller));
            let mut addresses =
                Vec::from_iter(callers.take_while(|&index| index != 0).map(|index| self.stacks[index].address));
            addresses.reverse();
            (addresses, stack.cost)
        })
    }

    /// For each of its strings, as a path: its index in `files`, which are canonical.
    pub(super) fn locate(&self, files: &[&Path]) -> Vec<Option<usize>> {
        let used = BTreeSet::from_iter(self.frames().map(|frame| frame.file));
        let recorded =
            self.strings.iter().enumerate().map(|(index, it)| if used.contains(&index) { &**it } else { "" });
        crate::paths::locate(&Vec::from_iter(recorded), files)
    }

    /// Each step that calls `function`, with the index of its own.
    pub(super) fn calls_of(&self, function: &Function) -> impl Iterator<Item = (usize, &Step)> {
        function.callers.iter().map(|&(caller, step)| (caller, &self.functions[caller].steps[step]))
    }

    /// A share for each function that follows from those of its neighbours. All start at 1, and only fall.
    pub(super) fn shares(&self, share: impl Fn(&Function, &[f64]) -> f64) -> Vec<f64> {
        const MOST_PASSES: usize = 200;
        let mut shares = vec![1.0; self.functions.len()];
        for _ in 0..MOST_PASSES {
            let mut is_settled = true;
            for (index, function) in self.functions.iter().enumerate().filter(|(_, it)| it.instructions > 0.0) {
                let new = share(function, &shares);
                is_settled &= shares[index] - new < 1e-9;
                shares[index] = new;
            }
            if is_settled {
                break;
            }
        }
        shares
    }
}
