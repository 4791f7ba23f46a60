//! Random programs that are valid by construction.
//!
//! Without [`Options::random_bids`] and [`Options::aliases`] a program has no static error and is partition-safe. Loops and
//! recursion are bounded, and a few statements fail at run time on purpose.

mod alias;
mod body;
mod data;
mod expression;
mod files;
mod form;
mod grammar;
mod library;
mod loops;
mod numbers;
mod pipeline;
pub(crate) mod random;
mod shapes;
mod sharing;
mod statement;
mod topic;
mod updates;

use body::{Body, Place, RECURSION_BUDGET, Signature, Type};
use random::Random;

/// What kind of program to make.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// About how many statements.
    pub size: usize,
    /// No branch, loop or early return, in any body.
    pub straight_line: bool,
    /// Some sites move and some nulls are not refilled, safe or not.
    pub random_bids: bool,
    /// Some sites are `ref` and some parameters ask for `ref` or `fwd`, safe or not.
    pub aliases: bool,
    /// Makes a program of copies about one thing. Of the other options only `size` then counts.
    pub focus: Option<Focus>,
}

/// What a compiler is likely to get wrong.
#[derive(Clone, Copy, Debug)]
pub enum Focus {
    /// Stages that pass lists on, with prints, faults and shared state.
    Pipelines,
    /// Values whose kind or fields vary.
    Shapes,
    /// Updates that may or may not be made in place.
    Updates,
    /// Variables that hold parts of each other's values.
    Sharing,
    /// Loops that fill and read lists, among other statements.
    Loops,
    /// Integers near the limits of each width.
    Numbers,
    /// Parts of lists, dicts and strings, read and changed by index.
    Indices,
    /// Dicts with every kind of key.
    Dicts,
    /// Strings, reals, conversions and comparisons.
    Scalars,
    /// The library's functions.
    Library,
    /// The same, where the program has functions with the names of built-ins.
    Hiding,
    /// Tables and lines from files.
    Files,
}

/// A program, with values for its `supply` names.
#[derive(Clone, Debug)]
pub struct Generated {
    /// Its text.
    pub text: String,
    /// One `name = value` for each supplied name.
    pub inputs: Vec<String>,
}

/// The program that `seed` stands for.
pub fn generate(seed: u64, options: Options) -> Generated {
    let random = Random(seed);
    let (text, inputs) = match options.focus {
        None => return Generator::new(random, options).program(),
        Some(Focus::Pipelines) => pipeline::program(random, options.size),
        Some(Focus::Shapes) => topic::program(random, options.size, &shapes::SHAPES),
        Some(Focus::Updates) => topic::program(random, options.size, &updates::UPDATES),
        Some(Focus::Sharing) => topic::program(random, options.size, &sharing::SHARING),
        Some(Focus::Loops) => topic::program(random, options.size, &loops::LOOPS),
        Some(Focus::Numbers) => topic::program(random, options.size, &numbers::NUMBERS),
        Some(Focus::Indices) => topic::program(random, options.size, &data::INDICES),
        Some(Focus::Dicts) => topic::program(random, options.size, &data::DICTS),
        Some(Focus::Scalars) => topic::program(random, options.size, &data::SCALARS),
        Some(Focus::Library) => topic::program(random, options.size, &library::LIBRARY),
        Some(Focus::Hiding) => topic::program(random, options.size, &library::HIDING),
        Some(Focus::Files) => topic::program(random, options.size, &files::FILES),
    };
    Generated { text, inputs }
}

struct Generator {
    random: Random,
    options: Options,
    move_percent: usize,
    alias_percent: usize,
    body: Body,
    /// The top-level functions that are complete. Calling only these keeps recursion bounded.
    functions: Vec<Signature>,
    statements_left: usize,
    /// How many loop counters have been named.
    counters: usize,
}

impl Generator {
    fn new(mut random: Random, options: Options) -> Self {
        // Only a program with few moves is likely to be safe.
        let few = 1 + 24 / (2 + options.size);
        let move_percent = if options.random_bids { random.pick(&[few, few, few, 10, 30]) } else { 0 };
        let alias_percent = if options.aliases { random.pick(&[5, 20, 60]) } else { 0 };
        Generator {
            random,
            options,
            move_percent,
            alias_percent,
            body: Body::default(),
            functions: Vec::new(),
            statements_left: 0,
            counters: 0,
        }
    }

    fn program(mut self) -> Generated {
        let (mut before, mut after) = (String::new(), String::new());
        let supplied: Vec<_> = Type::DATA.iter().filter(|_| self.random.percent(20)).collect();
        let inputs = supplied.iter().map(|&&of| format!("{} = {}", of.variables()[0], self.literal(of, 0))).collect();
        for &of in supplied {
            before += &format!("supply {}\n", of.variables()[0]);
            self.body.define(Place::variable(of.variables()[0], of));
        }
        for name in ["first", "second", "third"].into_iter().take(self.options.size.div_ceil(8)) {
            if self.random.percent(70) {
                let function = self.top_level_function(name);
                let part = if self.random.percent(70) { &mut before } else { &mut after };
                *part += &function;
            }
        }
        self.body.shadowed = self.name_to_shadow();
        self.statements_left = self.options.size;
        let statements = self.statements(usize::MAX);
        for _ in 0..self.random.below(3) {
            if let Some(place) = self.place(|_| true) {
                let part = if self.random.percent(50) { &mut before } else { &mut after };
                *part += &format!("demand {}\n", place.name);
            }
        }
        Generated { text: before + &statements + &after, inputs }
    }

    fn top_level_function(&mut self, name: &'static str) -> String {
        use Type::*;
        let parameter = self.random.pick(&[List, List, List, Pair, Nest, Closure, Text]);
        let result = self.random.pick(&[List, List, List, Pair, Integer, Closure, Unit]);
        let signature = Signature { name, parameter, result };
        self.statements_left = 1 + self.options.size / 4;
        let rest = self.function(Body { itself: Some(signature), ..Body::default() }, parameter, result, 1);
        self.functions.push(signature);
        format!("fn {name}{rest}\n")
    }

    /// A function's parameters and block. `body` holds its captures and self name.
    fn function(&mut self, mut body: Body, parameter: Type, result: Type, depth: usize) -> String {
        let name = parameter.variables()[0];
        body.define(Place::read_only(RECURSION_BUDGET, Type::Integer));
        body.define(Place::variable(name, parameter));
        body.result = Some(result);
        body.shadowed = self.name_to_shadow();
        let outer = std::mem::replace(&mut self.body, body);
        let count = self.random.below(5);
        let statements = self.statements(count);
        let last = if result == Type::Unit { String::new() } else { format!("return {}\n", self.take(result, depth)) };
        self.body = outer;
        let ask = self.ask();
        format!("({RECURSION_BUDGET}, {ask}{name}) {{\n{statements}{last}}}")
    }

    fn name_to_shadow(&mut self) -> Option<&'static str> {
        let names = self.functions.iter().map(|function| function.name).chain(["map", "text"]);
        self.random.any(names).filter(|_| self.random.percent(20))
    }

    /// An intact place that `suits`, if there is one.
    fn place(&mut self, suits: impl Fn(&Place) -> bool) -> Option<Place> {
        self.random.any(self.body.intact().filter(|place| suits(place))).cloned()
    }

    fn any_type(&mut self) -> Type {
        use Type::*;
        let common = [(9, List), (5, Pair), (3, Nest), (3, Integer), (3, Closure), (2, Text)];
        let rare = [Boolean, Table, Function, Object];
        if self.random.percent(25) {
            return self.random.pick(&[Real, Real, Table, Grid, Words, Counts, Groups]);
        }
        if self.random.percent(85) { self.random.weighted(&common) } else { self.random.pick(&rare) }
    }
}
