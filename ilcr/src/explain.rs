//! A flow graph in words: its market, each statement's balance, and why each copy stays.

use std::fmt::Write;
use std::ops::Range;

use sysm_analysis::{Balance, Keeper, name_of, shared_loop};
use sysm_base::flow::{Bid, Effect, Graph, Need, SiteId};
use sysm_base::{Source, Span, spell};

use crate::Choice;

/// A statement or a list is cut after this much, so that the text stays linear in the program.
const LONGEST_EXCERPT: usize = 72;
const LONGEST_LIST: usize = 24;

pub fn body(source: &Source, graph: &Graph, choices: &[Choice], is_safe: bool) -> String {
    let places = graph.places();
    let supplied = list(graph.supplied().iter().map(|&place| places.name(place)));
    let mut text = format!("{} (line {})\n", graph.name(), source.line(graph.span().start));
    let _ = writeln!(text, "  market: supply {supplied}; demand {}", market_demand(graph));
    if !is_safe {
        text += "  not partition-safe, so `infer` leaves this body alone\n";
    }
    for (span, ops) in graph.statements().filter(|(span, _)| span.start < span.end) {
        let _ = writeln!(text, "  {:>4} | {}", source.line(span.start), excerpt(source, span));
        if !ops.is_empty() {
            let _ = writeln!(text, "       |     {}", balance(graph, &Balance::of(graph, ops.clone())));
        }
        for op in &graph.ops()[ops] {
            if let Effect::Take(site) = op.effect {
                let column = source.position(op.span.start).column;
                let verdict = verdict(source, graph, site, choices[site.index()]);
                let _ = writeln!(text, "       |     `{}` (column {column}) {verdict}", spell(source, op.span));
            }
        }
    }
    text
}

pub fn market_demand(graph: &Graph) -> String {
    let demands = graph.ops().iter().filter(|op| matches!(op.effect, Effect::Demand(Need::Market | Need::Closure)));
    list(demands.map(|op| graph.places().name(op.place)))
}

/// What becomes of a site and why, as the rest of a sentence that begins with its name.
pub fn verdict(source: &Source, graph: &Graph, id: SiteId, choice: Choice) -> String {
    let (op, site) = (graph.op_of(id), graph.site(id));
    match choice {
        Choice::Move => "can be a move: it is not used again".into(),
        Choice::Kept(keeper) => format!("stays a copy: {}", keeping_use(source, graph, op, keeper)),
        Choice::Pinned => format!("stays a copy: {}", site.pinned.as_deref().unwrap_or_default()),
        Choice::OfAlias => "stays a copy: it may be an alias, which nothing can be moved from".into(),
        Choice::Unreachable => "stays a copy: no path reaches it".into(),
        Choice::AsWritten if site.bid == Bid::Ref => "is aliased, as written".into(),
        Choice::AsWritten => "is moved, as written".into(),
    }
}

pub fn keeping_use(source: &Source, graph: &Graph, site_op: usize, keeper: Keeper) -> String {
    let op = &graph.ops()[keeper.op];
    let (name, at) = (name_of(source, graph, op), source.position(op.span.start));
    let round = if keeper.goes_round && shared_loop(graph, site_op, keeper.op).is_some() {
        ", in the next round of the loop"
    } else {
        ""
    };
    match op.effect {
        Effect::Demand(Need::Closure) => {
            format!("the closure must be whole when the function returns on line {}", at.line)
        }
        // All that lies outside the function is one place, which has no name.
        Effect::Demand(Need::Possible | Need::Read) if name.is_empty() => {
            format!("other code may read it on line {}, column {}{round}", at.line, at.column)
        }
        Effect::Demand(Need::Market) => format!("`{name}` is demanded by the market on line {}", at.line),
        Effect::Demand(Need::Possible) if name != graph.places().name(op.place) => {
            format!("`{name}` may reach it on line {}, column {}{round}", at.line, at.column)
        }
        Effect::Demand(Need::Destructor) => format!("a destructor may read it, for the object on line {}", at.line),
        Effect::Demand(Need::Alive) => format!("what it shares could be released or counted on line {}", at.line),
        Effect::Demand(Need::Update) => {
            format!(
                "`{name}` is changed by index on line {}, column {}{round}, and needs its other parts",
                at.line, at.column
            )
        }
        Effect::DemandCell => format!("`{name}` is written on line {}, column {}{round}", at.line, at.column),
        _ => format!("`{name}` is used on line {}, column {}{round}", at.line, at.column),
    }
}

fn balance(graph: &Graph, balance: &Balance) -> String {
    let (supply, demand) = (names(graph, balance.supply()), names(graph, balance.demand()));
    format!("supply {supply}; demand {demand}; consumption {}", names(graph, balance.consumption()))
}

/// The fewest places that make up some runs of cells.
fn names(graph: &Graph, runs: impl Iterator<Item = Range<u32>>) -> String {
    let places = graph.places();
    // A global is a field of the place that has no name.
    let name = |place| match places.name(place).trim_start_matches('.') {
        "" => "<outside>".to_owned(),
        name => name.to_owned(),
    };
    list(runs.flat_map(|mut run| {
        std::iter::from_fn(move || {
            let place = places.at_cell(run.next()?);
            if places.cells(place).end > run.end {
                return Some(format!("{} (its own cell)", name(place)));
            }
            run.start = places.cells(place).end;
            Some(name(place))
        })
    }))
}

pub fn list(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<String> = names.take(LONGEST_LIST + 1).collect();
    if let Some(excess) = names.get_mut(LONGEST_LIST) {
        *excess = "…".into();
    }
    format!("{{{}}}", names.join(", "))
}

fn excerpt(source: &Source, span: Span) -> String {
    let text = source.slice(span);
    let shown: String = text.chars().take(LONGEST_EXCERPT).take_while(|c| !matches!(c, '\n' | '\r')).collect();
    let ellipsis = if shown.len() < text.len() { " …" } else { "" };
    shown.replace(char::is_control, " ") + ellipsis
}
