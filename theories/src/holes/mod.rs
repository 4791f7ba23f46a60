//! The cheap proof: with every path taken as possible, no demand meets a hole left by a new move.
//!
//! If that holds, the body with the new moves and the body without them take the same steps, and
//! their stores differ only in cells that neither reads. z3 is asked for an inductive invariant that
//! shows it, so the proof covers any number of rounds.

mod batch;
mod encode;
mod terms;

use std::cell::RefCell;

pub use batch::{Obligation, prove_all};
use encode::Query;
use sysm_base::flow::{Bid, Effect, Graph, SiteId};
use z3::ast::Bool;
use z3::{SatResult, Solver};

use crate::solver::{Transcript, guarded, parameters};
use crate::unproved::Unproved;

/// Which of some proposed moves were proved.
#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// These can all be made together.
    pub proved: Vec<SiteId>,
    /// The others, each with the reason.
    pub unproved: Vec<(SiteId, Unproved)>,
}

/// After this many refusals in one body, the rest of its moves are given up too.
const MOST_REFUSALS: usize = 256;

/// Proves that making `moves` at those sites of `graph` changes nothing that can be observed.
pub fn prove_moves(graph: &Graph, moves: &[SiteId]) -> Proof {
    if moves.is_empty() {
        return Proof::default();
    }
    let query = Query::new(graph, moves, false);
    let answer = refusals(&query, &Transcript::new(false), MOST_REFUSALS);
    let mut proof = Proof::default();
    for &site in moves {
        match &answer {
            _ if graph.site(site).is_alias => proof.unproved.push((site, Unproved::MayBeAlias)),
            Ok(refused) if !refused.contains(&Some(site)) => proof.proved.push(site),
            Ok(_) => proof.unproved.push((site, Unproved::LaterUse)),
            Err(reason) => proof.unproved.push((site, reason.clone())),
        }
    }
    proof
}

/// Proves that the moves and aliases that `graph` has change nothing that can be observed.
pub fn prove_bids(graph: &Graph) -> bool {
    prove_bids_into(graph, &Transcript::new(false))
}

pub(crate) fn prove_bids_into(graph: &Graph, transcript: &Transcript) -> bool {
    let moves: Vec<_> = graph.site_ids().filter(|(_, site)| site.bid == Bid::Move).map(|(id, _)| id).collect();
    let has = |effect: Effect| graph.ops().iter().any(|op| op.effect == effect);
    let is_proved = || is_safe(&Query::new(graph, &moves, true), transcript);
    !has(Effect::Misuse) && ((moves.is_empty() && !has(Effect::Sever)) || is_proved())
}

fn refusals(query: &Query, transcript: &Transcript, most: usize) -> Result<Vec<Option<SiteId>>, Unproved> {
    guarded(|| SESSION.with_borrow_mut(|session| session.refusals(query, transcript, most))).flatten()
}

fn is_safe(query: &Query, transcript: &Transcript) -> bool {
    refusals(query, transcript, 0).is_ok_and(|refused| refused.is_empty())
}

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(Session::new());
}

/// A solver and its variables, which cost far more to make than a small query does to answer.
struct Session {
    solver: Option<Solver>,
    /// Each variable with its negation.
    variables: Vec<(Bool, Bool)>,
}

impl Session {
    fn new() -> Self {
        let solver = Solver::new_for_logic("QF_FD").inspect(|solver| solver.set_params(&parameters(0)));
        Session { solver, variables: Vec::new() }
    }

    /// The moves that have to be left out before an invariant exists, if there are no more than `most`.
    fn refusals(
        &mut self,
        query: &Query,
        transcript: &Transcript,
        most: usize,
    ) -> Result<Vec<Option<SiteId>>, Unproved> {
        let solver = self.solver.as_ref().ok_or(Unproved::NoFiniteDomainSolver)?;
        for index in self.variables.len() as u32..query.variables {
            let variable = Bool::new_const(index);
            self.variables.push((variable.clone(), variable.not()));
        }
        let holds = |variable: u32| self.variables[variable as usize].0.clone();
        let fails = |variable: u32| self.variables[variable as usize].1.clone();
        let implications = query.implications.iter().map(|&(from, to)| Bool::or(&[fails(from), holds(to)]));
        let clauses: Vec<Bool> = implications.chain(query.demands.iter().map(|&demand| fails(demand))).collect();
        solver.push();
        solver.assert(Bool::and(&clauses));
        let mut assumed: Vec<(Option<SiteId>, Bool)> =
            query.moves.iter().map(|&(site, bid)| (site, holds(bid))).collect();
        transcript.record("every-path", || query.to_smt());
        let mut refused = Vec::new();
        let result = loop {
            let bids: Vec<Bool> = assumed.iter().map(|(_, bid)| bid.clone()).collect();
            let core = match solver.check_assumptions(&bids) {
                SatResult::Sat => break Ok(refused),
                SatResult::Unsat => solver.get_unsat_core(),
                SatResult::Unknown => {
                    break Err(Unproved::GaveUp(solver.get_reason_unknown().unwrap_or_default()));
                }
            };
            if core.is_empty() || refused.len() >= most {
                break Err(Unproved::NoInvariantForBody);
            }
            refused.extend(assumed.extract_if(.., |(_, bid)| core.contains(bid)).map(|(site, _)| site));
        };
        solver.pop(1);
        result
    }
}
