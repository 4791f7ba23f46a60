//! The properties mean something only if the generated programs reach what they are about.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use sysm_base::flow::{Bid, Graph};
use sysm_calculus::builtin::Builtin;
use sysm_calculus::library;
use sysm_ilcr::relax;
use sysm_tests::generate::{Focus, Options};

use crate::equations::STRAIGHT_LINE;
use crate::relaxation::{MAX_BRUTE_FORCE_SITES, SMALL, candidates};
use crate::support::{ALIASES, COPIES, Case, FOCUSED, RANDOM_BIDS, for_programs, is_safe};

/// Sizes are spread as they are for the properties.
fn sample(options: Options) -> Vec<Case> {
    (0..if options.focus.is_some() { 300 } else { 1500 })
        .map(|seed| Case::generated(seed as u64, Options { size: 1 + seed % options.size, ..options }))
        .collect()
}

#[track_caller]
fn assert_percent<T>(what: impl Debug, items: &[T], expected: RangeInclusive<usize>, counts: impl Fn(&T) -> bool) {
    let percent = 100 * items.iter().filter(|item| counts(item)).count() / items.len();
    println!("{what:?}: {percent}%");
    assert!(expected.contains(&percent), "{what:?}: {percent}% is outside {expected:?}");
}

fn moves_some_and_keeps_some(graph: &Graph) -> bool {
    (1..candidates(graph).len()).contains(&relax(graph).len())
}

#[test]
fn programs_without_random_bids_are_safe() {
    for_programs(2500, COPIES, |case| {
        assert!(case.is_safe());
        assert_ne!(case.on_reference(false).ending, "hole");
    });
}

#[test]
fn most_programs_end_normally_and_observe_something() {
    let runs: Vec<_> = sample(COPIES).iter().map(|case| case.on_reference(false)).collect();
    assert_percent("end normally", &runs, 85..=98, |run| run.ending == "ok");
    assert_percent("end in an error", &runs, 2..=15, |run| run.ending == "error");
    assert_percent("meet a limit", &runs, 0..=1, |run| run.ending == "limit");
    assert_percent("observe something", &runs, 80..=100, |run| !run.trace.is_empty());
}

#[test]
fn many_sites_move_and_many_do_not() {
    let graphs: Vec<_> = sample(COPIES).iter().flat_map(Case::graphs).collect();
    let moved = |graph| {
        let moves = relax(graph);
        candidates(graph).into_iter().map(move |site| moves.contains(&site))
    };
    assert_percent("sites that move", &graphs.iter().flat_map(moved).collect::<Vec<_>>(), 30..=70, |&moved| moved);
}

#[test]
fn random_bids_give_safe_moves_and_holes() {
    let cases = sample(RANDOM_BIDS);
    let has_move = |case: &Case| case.graphs().iter().flat_map(Graph::sites).any(|site| site.bid == Bid::Move);
    assert_percent("safe with a move", &cases, 10..=60, |case| has_move(case) && case.is_safe());
    assert_percent("unsafe", &cases, 25..=75, |case| !case.is_safe());
    assert_percent("fault on a hole", &cases, 15..=60, |case| case.on_reference(false).ending == "hole");
}

#[test]
fn random_aliases_are_often_safe_and_often_not() {
    let cases = sample(ALIASES);
    let spares = |case: &Case| case.on_reference(false).cells_copied < case.on_reference(true).cells_copied;
    assert_percent("safe and sparing a copy", &cases, 15..=70, |case| case.is_safe() && spares(case));
    assert_percent("fault on an alias", &cases, 10..=50, |case| case.on_reference(false).ending == "hole");
    for construct in [" in ref ", "(k, ref ", "(k, fwd ", "(0, ref ", "= ref cursor", "= ref view"] {
        assert_percent(construct, &cases, 1..=100, |case| case.text().contains(construct) && case.is_safe());
    }
}

#[test]
fn brute_force_and_the_equations_get_bodies_with_a_real_choice() {
    assert_percent("small enough", &sample(SMALL), 30..=100, |case| {
        let is_small = |graph| candidates(graph).len() <= MAX_BRUTE_FORCE_SITES;
        case.graphs().iter().any(|graph| is_small(graph) && moves_some_and_keeps_some(graph))
    });
    assert_percent("straight and safe", &sample(STRAIGHT_LINE), 30..=100, |case| {
        case.graphs().iter().any(|graph| is_safe(graph) && moves_some_and_keeps_some(graph))
    });
}

#[test]
fn every_construct_appears() {
    let cases = sample(COPIES);
    let control = ["else if", "while true", "while i", "for ", "break;", "continue;", "return;"];
    let functions =
        ["fn me[", "me(k - 1", "first(k - 1", "twin = me", "me.c", "\nc = ", ".f(", "\nmap = ", "\nfirst = "];
    let data = ["r.p.a = ", " = null", ".tag", "supply ", "demand ", ") * 0)", "// sysm: keep", "größe"];
    let parts = [
        "[0][0] = ",
        "[0].a = ",
        "[0].a?",
        " += ",
        " -= ",
        " *= ",
        " /= ",
        " %= ",
        "] += len(f(",
        "= part",
        "supply x",
    ];
    let names = Builtin::ALL.iter().map(|builtin| builtin.name()).filter(|name| !name.starts_with("read_"));
    let functions_of_library = library::program().bodies().into_iter().filter_map(|body| body.function?.name);
    let calls = names.chain(functions_of_library.map(|name| library::program().text(name)));
    assert_occur(&cases, control.iter().chain(&functions).chain(&data).chain(&parts));
    assert_occur(&cases, calls.map(|name| format!("{name}(")));
}

#[track_caller]
fn assert_occur(cases: &[Case], constructs: impl IntoIterator<Item = impl AsRef<str> + Debug>) {
    for construct in constructs {
        let count = cases.iter().filter(|case| case.text().contains(construct.as_ref())).count();
        assert!(count >= 3, "only {count} programs have {construct:?}");
    }
}

/// A statement of these programs stays only if it runs, so one with a mistake in its pattern would never be seen.
fn idioms(focus: Focus) -> &'static [&'static str] {
    match focus {
        Focus::Pipelines => {
            &["group_by(", "in entries(", "map(entries(", "= append(get(", "sort_by(", "read_table(", "fn map("]
        }
        Focus::Indices => &["[say(", "()] = push(", "].n += ", "].items[0]", "either(", "\"aé日\"", "%= ", "remove("],
        Focus::Dicts => {
            &[", 0) + 1", "= append(get(", "= put(", "[constant(", "[{k = ", "-0.0", "chr(97)", ".count += 1"]
        }
        Focus::Scalars => &["e308", "pow(", "round(", "split(", "slice(", "😀", "int(", "chr(", "[a] ", "min("],
        Focus::Library => &["sort_by(", "map(entries(group_by(", "fn(ref e)", "n += 1; n?", "6 / (", "fn[map = say]"],
        Focus::Hiding => &["fn append(", "fn reverse(", "fn entries(", "fn find("],
        Focus::Files => &["late_", "saved.csv", "load(", "load_with(", "typed", "read_lines(", "header = false"],
        Focus::Shapes | Focus::Updates | Focus::Sharing | Focus::Loops | Focus::Numbers => &[],
    }
}

#[test]
fn programs_with_a_focus_are_safe_and_often_fault() {
    for options in FOCUSED {
        let cases = sample(options);
        cases.iter().for_each(|case| assert!(case.is_safe(), "{case:?}"));
        assert_occur(&cases, options.focus.map(idioms).unwrap_or_default());
        let runs: Vec<_> = cases.iter().map(|case| case.on_machine(false)).collect();
        assert_percent((options.focus, "end normally"), &runs, 50..=90, |run| run.ending == "ok");
        assert_percent((options.focus, "end in an error"), &runs, 10..=50, |run| run.ending == "error");
        assert_percent((options.focus, "observe something"), &runs, 60..=100, |run| !run.trace.is_empty());
    }
}
