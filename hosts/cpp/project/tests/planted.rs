//! Faults planted in the pointer analysis. Each makes it propose a wrong edit, and the checker must refuse them all.

use std::collections::BTreeSet;

use sysm_cpp_extract::{Command, Request};
use sysm_cpp_project::{Prover, Wishes};
use sysm_facts::{
    Certificate, Effect, FunctionId, Level, Locations, Memo, Node, Object, Path, Pointer, Premises, Program, SiteId,
    Solution, Step,
};
use sysm_loans::{Analysis, Tampering};
use sysm_theories::Checker;

enum Fault {
    /// The solver skips these steps.
    Skips(fn(Step) -> bool),
    /// Summaries leave these effects out.
    Omits(fn(Effect) -> bool),
    /// Each solution is spoiled afterwards.
    Spoils(fn(&mut Solution)),
    Forgets(fn(&mut Certificate)),
}

fn is_argument(node: Node) -> bool {
    matches!(node, Node::Argument(..))
}

fn keep_one(set: &mut Locations) {
    *set = set.iter().take(1).collect();
}

const FAULTS: &[(&str, Fault)] = &[
    ("drops flows", Fault::Skips(|step| matches!(step, Step::Flow { path: Path::Same, .. }))),
    ("drops pointers into parts", Fault::Skips(|step| matches!(step, Step::Flow { path: Path::Inside, .. }))),
    ("drops casts to the whole", Fault::Skips(|step| matches!(step, Step::Flow { path: Path::Around, .. }))),
    ("lets calls reach nothing", Fault::Skips(|step| matches!(step, Step::Flow { path: Path::Reach, .. }))),
    ("drops loads", Fault::Skips(|step| matches!(step, Step::Load { .. }))),
    ("drops stores", Fault::Skips(|step| matches!(step, Step::Store { .. }))),
    ("loses moved elements", Fault::Skips(|step| matches!(step, Step::Inherit { .. }))),
    ("has no world", Fault::Skips(|step| matches!(step, Step::Borrow { object: Object::WORLD, .. }))),
    ("has no unseen code", Fault::Skips(|step| matches!(step, Step::Borrow { object: Object::UNSEEN, .. }))),
    ("summarises no change", Fault::Skips(|step| matches!(step, Step::Change { .. }))),
    ("omits escapes", Fault::Omits(|effect| matches!(effect, Effect::Store { at: Node::World, .. }))),
    (
        "omits stores in arguments",
        Fault::Omits(|effect| matches!(effect, Effect::Store { at: Node::Argument(1.., _), .. })),
    ),
    ("omits results", Fault::Omits(|effect| matches!(effect, Effect::Store { at: Node::Argument(0, _), .. }))),
    (
        "omits deep stores",
        Fault::Omits(|effect| matches!(effect, Effect::Store { at: Node::Argument(_, Level::Next), .. })),
    ),
    ("omits allocations", Fault::Omits(|effect| matches!(effect, Effect::Store { at: Node::Fresh, .. }))),
    ("omits trades", Fault::Omits(|effect| matches!(effect, Effect::Move { .. }))),
    ("omits global writes", Fault::Omits(|effect| matches!(effect, Effect::Write { at: Node::World, .. }))),
    ("omits writes to arguments", Fault::Omits(|effect| matches!(effect, Effect::Write { at, .. } if is_argument(at)))),
    ("omits comparisons", Fault::Omits(|effect| matches!(effect, Effect::Identify(_)))),
    ("omits casts", Fault::Omits(|effect| matches!(effect, Effect::Widen(_)))),
    ("forgets escapes", Fault::Spoils(|solution| solution.holds[Object::WORLD.index()] = Locations::default())),
    ("forgets doubts", Fault::Spoils(|solution| solution.holds[Object::UNSEEN.index()] = Locations::default())),
    ("keeps one target of each pointer", Fault::Spoils(|solution| solution.pointers.iter_mut().for_each(keep_one))),
    ("keeps one escape", Fault::Spoils(|solution| keep_one(&mut solution.holds[Object::WORLD.index()]))),
    ("forgets callers", Fault::Forgets(|certificate| certificate.shared = Memo::default().table("none"))),
];

fn program() -> Program {
    let request = Request::new(Command::alone(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/planted.cpp").as_ref(), &[]));

    let mut program = Program::new(Premises { is_complete: true, ..Premises::default() }, Memo::default());
    program.add(sysm_cpp_extract::extract(&request).unwrap().facts);
    program
}

fn analyse<'p>(program: &'p Program, fault: &Fault) -> Analysis<'p> {
    let nothing = Step::Flow { into: Pointer(0), from: Pointer(0), path: Path::Same };
    let mut analysis = Analysis::tampered(
        program,
        Tampering {
            steps: &|steps| {
                steps
                    .iter_mut()
                    .filter(|step| matches!(fault, Fault::Skips(skips) if skips(**step)))
                    .for_each(|step| *step = nothing)
            },
            summary: &|summary| {
                summary.effects.retain(|&effect| !matches!(fault, Fault::Omits(omits) if omits(effect)))
            },
        },
    );
    match fault {
        Fault::Spoils(spoil) => {
            analysis.certificate.solutions.iter_mut().flat_map(|it| it.get_mut()).flatten().for_each(spoil)
        }
        Fault::Forgets(forget) => forget(&mut analysis.certificate),
        Fault::Skips(_) | Fault::Omits(_) => {}
    }
    analysis
}

type Sites = BTreeSet<(FunctionId, SiteId)>;

/// The edits that are made, and those that end as unproved.
fn edits(program: &Program, analysis: &Analysis<'_>) -> (Sites, Sites) {
    let (checker, mut made, mut unproved) = (Checker::new(program, &analysis.certificate), Sites::new(), Sites::new());
    for id in program.ids() {
        let edits = Prover { analysis, checker: Some(&checker) }.edits(id, &Wishes::default());
        made.extend(edits.moves.into_iter().chain(edits.references).map(|site| (id, site)));
        unproved.extend(edits.unproved.into_keys().map(|site| (id, site)));
    }
    (made, unproved)
}

#[test]
fn each_fault_ends_in_unproved_and_never_in_an_edit() {
    let program = program();
    let (right, unproved) = edits(&program, &Analysis::of(&program));
    let names: BTreeSet<&str> = right.iter().map(|&(id, _)| &*program.function(id).name).collect();
    assert!(
        names.contains("free_to_go") && names.contains("free_by_condition") && unproved.is_empty(),
        "{names:?} {unproved:?}"
    );
    for (name, fault) in FAULTS {
        let (made, unproved) = edits(&program, &analyse(&program, fault));
        assert!(made.is_subset(&right), "an analysis that {name} got a wrong edit through");
        assert!(!unproved.is_subset(&right), "an analysis that {name} proposed nothing wrong");
    }
}

#[test]
fn each_edit_that_the_analysis_declines_is_refused_by_the_checker_too() {
    let program = program();
    let analysis = Analysis::of(&program);
    let ((right, _), checker, mut refused) =
        (edits(&program, &analysis), Checker::new(&program, &analysis.certificate), 0);
    for id in program.ids() {
        let function = program.function(id);
        let made = Vec::from_iter(right.iter().filter(|edit| edit.0 == id).map(|edit| edit.1));
        for site in (0..function.sites.len() as u32).map(SiteId).filter(|site| !made.contains(site)) {
            assert!(
                !checker.refusals(id, &[&made[..], &[site]].concat(), &[]).is_empty(),
                "{}: {site:?}",
                function.name
            );
            refused += 1;
        }
    }
    assert!(refused > 20, "only {refused} sites");
}
