//! sysm against the Lean model, about which the theorems are. `make proof` builds the model and runs these.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use sysm_calculus::library;
use sysm_calculus::syntax::Bid;
use sysm_tests::export::{constants, export};
use sysm_tests::generate::Options;
use sysm_tests::grow::grow;
use sysm_tests::reference::Observed;

use crate::conformance::for_cases;
use crate::exhaustive::{families, for_short_programs, is_accepted};
use crate::rules::rules;
use crate::support::{
    ALIASES, ALIASES_AND_MOVES, COPIES, Case, RANDOM_BIDS, case_count, for_each_focus, for_programs, seed, setting,
};

const MODEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../proofs/.lake/build/bin/model");

/// A trace, an ending and the cells copied.
type Seen = (Vec<String>, String, u64);

fn seen(run: Observed) -> Seen {
    (run.trace, run.ending.into(), run.cells_copied)
}

/// The model's process, which ends when its input is closed.
struct Model {
    process: RefCell<Child>,
    answers: RefCell<BufReader<ChildStdout>>,
}

impl Model {
    fn start() -> Self {
        let started = Command::new(MODEL).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = started.expect("`make proof` builds the model");
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        Model { process: process.into(), answers: answers.into() }
    }

    fn answer(&self, line: &str) -> String {
        writeln!(self.process.borrow_mut().stdin.as_mut().expect("it is piped"), "{line}").unwrap();
        let mut answer = String::new();
        self.answers.borrow_mut().read_line(&mut answer).unwrap();
        let Some(call) = answer.strip_prefix('?') else { return answer };
        // The model asks what a file holds. An error prints nothing, so it gets no value.
        let found = Case::new(format!("rows = {call} rows?"), &[]);
        let trace = if found.program.parse_errors().is_empty() { found.on_machine(false).trace } else { Vec::new() };
        self.answer(&constants(&vec!["rows"; trace.len()], &trace))
    }

    fn assert_agrees(&self, case: &Case) {
        let exported = export(&case.program, &case.inputs);
        let (run, canonical, is_safe, mut moves): (Seen, Seen, bool, Vec<usize>) =
            serde_json::from_str(&self.answer(&exported.line)).unwrap_or_else(|_| panic!("no answer for {case:?}"));
        assert_eq!(seen(case.on_machine(false)), run, "the run of {case:?}");
        assert_eq!(seen(case.on_machine(true)), canonical, "the canonical run of {case:?}");
        assert_eq!(is_accepted(case), is_safe, "the verdict on {case:?}");
        if is_safe {
            moves.extend(exported.sites_with(Bid::Move));
            moves.sort_unstable();
            let inferred = case.inferred();
            assert_eq!(
                export(&inferred.program, &case.inputs).sites_with(Bid::Move),
                moves,
                "the moves in {inferred:?}"
            );
        }
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.process.get_mut().wait().expect("it was started");
    }
}

#[test]
fn agrees_on_the_conformance_cases() {
    let model = Model::start();
    for_cases(|_, case, _| model.assert_agrees(case));
}

#[test]
fn agrees_on_the_rules() {
    let model = Model::start();
    rules().filter(|(case, _)| case.is_short()).for_each(|(case, _)| model.assert_agrees(&case));
}

/// What the generators seldom or never write.
#[test]
fn agrees_on_rare_forms() {
    let model = Model::start();
    for text in [
        "a = [1]; b = [2]\nc = a // sysm: keep\nd = b",
        "a = [1]; while true { b = a; break; c = b }; d = b",
        "fn f(a) { while true { return a }; return a } f([1])",
        "f = fn me[c = [1]]() { while true { d = me; e = c; z = 1 / 0 } }; f()",
        "größe = \"\\u0001\\t\\\"é😀\"; größe.ß = len(größe); größe.Z = -9223372036854775808 % -1; größe?",
        "a = {f = [1], g = [2]}; a.f?; b = ref a; c = ref b.f; a.g = [3]; c?",
        "x = true; x.f = 1; y = x && x; y?; z = false || 1",
        "xs = [[1]]; for x in ref xs { xs[0][0] += 1; x? }",
        "xs = [1]; ys = ref xs; ys[0] = 2",
        "fn f(fwd xs) { xs[0] += 1; xs? } a = [1]; f(ref a); a?",
        "xs = [1]; xs[0] += len(pop(move xs))",
        "xs = [1]; xs[0] = xs; xs?; xs[0].tag = xs; xs?; xs[1].tag = 1",
        "f = fn[n = 0]() { n += 1; return n }; d = dict(); d[f()] = f(); d[1] *= f(); d[f] = 0; x = has(d, f); x?; d?",
        "a = put(put(dict(), 1, 2), 1.0, 3); b = put(put(dict(), 1.0, 3), 1, 2); x = [a == b, [a, 1] < [b, 2]]; x?",
        "fn has(a, b) { return 1 } find = 2; x = [group_by([1], fn(n) { return n }), contains([1], 1)]; x?",
    ] {
        model.assert_agrees(&Case::new(text, &[]));
    }
}

/// A call of each built-in function, on each choice of arguments from a few of every kind.
#[test]
fn agrees_on_built_in_functions() {
    const VALUES: &str =
        r#"0; 2; -2.5; ""; "b"; " Ab-é b"; true; [2, 0, 2]; ["b", "a"]; put(dict(), "b", [2]); fn(x) { return -x }"#;
    let model = Model::start();
    for (name, arity) in library::arities() {
        let longer = |lists: Vec<String>, _| {
            lists.iter().flat_map(|list| VALUES.split(';').map(move |value| format!("{list}{value},"))).collect()
        };
        for arguments in (0..arity).fold(vec![String::new()], longer) {
            model.assert_agrees(&Case::new(format!("x = {name}({arguments}); x?"), &[]));
        }
    }
}

#[test]
fn agrees_on_the_digits_of_reals() {
    let (model, mut random) = (Model::start(), fastrand::Rng::with_seed(seed()));
    let edges = [0.0, 5e-324, f64::MIN_POSITIVE, f64::MAX, 1e-5, 1e16, 1e23, 2f64.powi(-44), 2f64.powi(63)];
    let edges = edges.into_iter().flat_map(|x| [x.next_down(), x, x.next_up()]);
    let others = (0..case_count(50)).flat_map(|_| [f64::from_bits(random.u64(..)), random.f64() * 1e6]);
    for x in edges.chain(others).filter(|x| x.is_finite()) {
        let text =
            format!("x = [{x:e}, real(\"{x:.3E}\"), real(\"{x:.30}\")]; x?; n = int(x[0]); n?; y = real(n + 1); y?");
        model.assert_agrees(&Case::new(text, &[]));
    }
    for text in [
        "-0",
        "007",
        "+1",
        "1.",
        ".5",
        "1e",
        "1e+2",
        "1e+-2",
        "1_0",
        "-",
        "1e999",
        "1e-99999999999",
        "9223372036854775808",
    ] {
        for conversion in ["int", "real"] {
            model.assert_agrees(&Case::new(format!("x = {conversion}(\"{text}\"); x?"), &[]));
        }
    }
}

#[test]
fn agrees_on_files() {
    let (model, folder) = (Model::start(), tempfile::tempdir().unwrap());
    let path = folder.path().join("prices.csv");
    std::fs::write(&path, "name,price,day\npear,-0.5,2024-02-29\nfig,3,2024-03-01\n").unwrap();
    for (columns, ending) in [(r#""price:real", "name:text", "day:date""#, "ok"), (r#""name:int""#, "error")] {
        let text = format!("supply p; l = read_lines(p); l?; t = read_table(p, {{columns = [{columns}]}}); u = t; u?");
        let case = Case::new(text, &[format!("p = {path:?}")]);
        assert_eq!(case.on_machine(false).ending, ending);
        model.assert_agrees(&case);
    }
}

#[test]
fn agrees_on_short_programs() {
    let model = Model::start();
    let stride = if setting("SYSM_CASES").is_some() { 1 } else { 8 };
    for_short_programs(&families(false), stride, |case| model.assert_agrees(case));
}

#[test]
fn agrees_at_the_edge_of_safety() {
    const ATTEMPTS: usize = 40;
    let (model, mut random) = (Model::start(), fastrand::Rng::with_seed(seed()));
    let (mut safe, mut refused) = (0, 0);
    while safe + refused < case_count(2000) {
        grow(random.u64(..), ATTEMPTS, |text| {
            let case = Case::new(text, &[]);
            if !case.program.lower().errors.is_empty() || !case.is_short() {
                return false;
            }
            model.assert_agrees(&case);
            *if case.is_safe() { &mut safe } else { &mut refused } += 1;
            case.is_safe() && case.on_machine(false).ending == "ok"
        });
    }
    println!("{safe} safe programs and {refused} refused ones");
    assert!(refused > safe / 10 && safe > refused / 10);
}

fn agrees_on_generated(options: Options) {
    let model = Model::start();
    let compared = Cell::new(0);
    for_programs(400, options, |case| {
        if case.is_short() {
            model.assert_agrees(case);
            compared.set(compared.get() + 1);
        }
    });
    println!("{} generated programs", compared.get());
}

#[test]
fn agrees_on_copies() {
    agrees_on_generated(COPIES);
}

#[test]
fn agrees_on_random_bids() {
    agrees_on_generated(RANDOM_BIDS);
}

#[test]
fn agrees_on_aliases() {
    agrees_on_generated(ALIASES);
}

#[test]
fn agrees_on_aliases_and_moves() {
    agrees_on_generated(ALIASES_AND_MOVES);
}

#[test]
fn agrees_on_each_focus() {
    let model = Model::start();
    for_each_focus(50, |case| model.assert_agrees(case));
}
