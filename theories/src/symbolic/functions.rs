//! The functions of the programs being compared, and which can call which.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sysm_base::Span;
use sysm_calculus::Program;
use sysm_calculus::resolved::{Builtin, Callee, ExprKind, FunctionId, Resolved, Routine, RoutineKind};
use sysm_calculus::token::Tokens;

/// Codes start high, so that a program's own integers aren't taken for them.
const FIRST_CODE: i128 = 1 << 50;

/// The tokens of some text, which leaves out its layout and comments.
pub(crate) fn token_texts(program: &Program, span: Span) -> Vec<&str> {
    let text = program.text(span);
    Tokens::of(text).spans.iter().map(|span| &text[span.range()]).collect()
}

pub(crate) struct Functions<'p> {
    pub program: &'p Program,
    resolved: Arc<Resolved<'p>>,
    codes: Vec<i128>,
    by_code: FxHashMap<i128, usize>,
    /// The routines that are known to print nothing and always end, at worst in an error.
    is_quiet: Vec<bool>,
}

impl<'p> Functions<'p> {
    /// Functions with the same text get the same code in both programs, in turn, since `==` tells apart two within one
    /// program. Copies of a library function are never values, and share a code. `None` if either has an error.
    pub fn of(programs: [&'p Program; 2]) -> Option<[Self; 2]> {
        let mut known = FxHashMap::default();
        let [one, other] = programs.map(|program| {
            let resolved = program.resolve().ok()?;
            let mut counts = FxHashMap::<_, usize>::default();
            let code = |routine: &Routine<'_>| {
                let text = (routine.kind == RoutineKind::Closure, token_texts(program, routine.span));
                let count = counts.entry(text.clone()).or_default();
                *count += usize::from(!routine.is_library);
                let fresh = FIRST_CODE + known.len() as i128;
                *known.entry((text, *count)).or_insert(fresh)
            };
            let codes: Vec<i128> = std::iter::once(0).chain(resolved.routines[1..].iter().map(code)).collect();
            Some(Functions::new(program, Arc::new(resolved), codes, Vec::new()))
        });
        Some([one?, other?])
    }

    fn new(program: &'p Program, resolved: Arc<Resolved<'p>>, codes: Vec<i128>, is_quiet: Vec<bool>) -> Self {
        let by_code = codes.iter().copied().zip(0..).skip(1).collect();
        Functions { program, resolved, codes, by_code, is_quiet }
    }

    /// The same functions, of which only `pairs` and copies of one library function share a code.
    pub fn paired<'a>(
        both: &[Self; 2],
        pairs: impl Iterator<Item = &'a [usize; 2]>,
        is_quiet: [&[bool]; 2],
    ) -> [Self; 2] {
        let beyond_library = FIRST_CODE + both.iter().map(|functions| functions.codes.len() as i128).sum::<i128>();
        let mut codes = [0, 1].map(|side| {
            let code = |(index, routine): (usize, &Routine<'_>)| {
                if routine.is_library { both[side].codes[index] } else { beyond_library + (2 * index + side) as i128 }
            };
            Vec::from_iter(both[side].routines().iter().enumerate().map(code))
        });
        let mut is_quiet = is_quiet.map(<[bool]>::to_vec);
        for &[one, other] in pairs {
            codes[1][other] = codes[0][one];
            is_quiet[0][one] &= is_quiet[1][other];
            is_quiet[1][other] = is_quiet[0][one];
        }
        [0, 1].map(|side| {
            let (codes, is_quiet) = (std::mem::take(&mut codes[side]), std::mem::take(&mut is_quiet[side]));
            Functions::new(both[side].program, both[side].resolved.clone(), codes, is_quiet)
        })
    }

    pub fn resolved(&self) -> &Resolved<'p> {
        &self.resolved
    }

    pub fn is_quiet(&self, index: usize) -> bool {
        self.is_quiet.get(index) == Some(&true)
    }

    pub fn routines(&self) -> &[Routine<'p>] {
        &self.resolved.routines
    }

    /// Whether the two programs have the same functions, so that a call means the same in both.
    pub fn match_those_of(&self, other: &Self) -> bool {
        self.by_code.len() == other.by_code.len() && self.by_code.keys().all(|code| other.by_code.contains_key(code))
    }

    pub fn read_files(&self) -> bool {
        self.resolved().calls(Builtin::reads_file)
    }

    /// The index of each body that the program's own text has, in source order.
    pub fn own(&self) -> impl Iterator<Item = usize> {
        (0..self.codes.len()).filter(|&index| !self.routines()[index].is_library)
    }

    pub fn code_of(&self, function: FunctionId) -> i128 {
        self.codes[self.resolved.index_of(function)]
    }

    pub fn code(&self, index: usize) -> i128 {
        self.codes[index]
    }

    pub fn with_code(&self, code: i128) -> Option<usize> {
        self.by_code.get(&code).copied()
    }

    /// The bodies that a call of `callee` may run. Any may, if it is unknown or calls a value.
    pub fn reachable_from(&self, callee: Option<usize>) -> Vec<usize> {
        let every = || (1..self.codes.len()).collect();
        let Some(callee) = callee else { return every() };
        let mut seen = vec![false; self.codes.len()];
        let (mut pending, mut calls_a_value) = (vec![callee], false);
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut seen[index], true) {
                continue;
            }
            self.routines()[index].walk(&mut |statement| {
                statement.walk_expressions(&mut |expr| {
                    let ExprKind::Call(call) = &expr.kind else { return };
                    match &call.callee {
                        &Callee::Function(function, _) => pending.push(self.resolved.index_of(function)),
                        Callee::Place(place) => calls_a_value |= !place.is_whole_closure(),
                    }
                });
            });
        }
        if calls_a_value { every() } else { (0..seen.len()).filter(|&index| seen[index]).collect() }
    }
}
