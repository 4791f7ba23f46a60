//! The queries of `examples/tpch` beside DuckDB and Polars, from the same files to the same answers.

pub mod answer;

use std::path::{Path, PathBuf};
use std::process::Command;

use answer::{Answer, QUERIES};
use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::measure::{Cost, Sysm, workspace};

const PEERS: [&str; 2] = ["duckdb", "polars"];

#[derive(Args)]
pub struct Options {
    /// [default: all]
    queries: Vec<i32>,
    /// At 1, the files take 1.1 GB, and the answers are also held to the published ones
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// A folder that has the .tbl files of that scale [default: they are generated]
    #[arg(long, value_name = "PATH")]
    data: Option<PathBuf>,
}

impl Options {
    /// Each chosen query, with the fields of its rows.
    pub fn queries(&self) -> impl Iterator<Item = (i32, &'static str)> {
        QUERIES.into_iter().filter(|(query, _)| self.queries.is_empty() || self.queries.contains(query))
    }

    /// The folder of tables.
    pub fn data(&self, sysm: &Sysm) -> Result<PathBuf> {
        self.data.clone().map_or_else(|| generate(sysm, self.scale), Ok)
    }

    pub fn published(&self, query: i32) -> Result<Option<Answer>> {
        (self.scale == 1.0).then(|| Answer::published(query)).transpose()
    }
}

/// Builds a query's System M, and gives the command that runs it on `data`.
pub fn compile(sysm: &Sysm, query: i32, data: &Path) -> Result<Command> {
    let source = workspace().join(format!("examples/tpch/q{query}.sysm"));
    let mut command = sysm.build(&source, &[])?;
    command.args(["--input", &format!("data={}", serde_json::to_string(data)?)]);
    Ok(command)
}

pub fn tables(sysm: &Sysm, options: Options, runs: u32) -> Result<()> {
    let data = options.data(sysm)?;
    let header =
        "| Query | sysm | DuckDB | Polars | Speed over DuckDB | Over Polars | sysm's memory | DuckDB's | Polars' |";
    let mut tables =
        ["One core", "All cores"].map(|cores| format!("{cores}:\n\n{header}\n|---|{}\n", "--:|".repeat(8)));
    for (query, fields) in options.queries() {
        eprintln!("Measuring query {query}");
        let (own, published) = (&compile(sysm, query, &data)?, options.published(query)?);
        for (table, one_core) in tables.iter_mut().zip([true, false]) {
            let bench = Bench { sysm, own, data: &data, query, fields, one_core, published: published.as_ref() };
            let costs = bench.quickest(runs)?;
            let times: String = costs.iter().map(|cost| format!(" {:.2} s |", cost.seconds)).collect();
            let ratios: String =
                costs[1..].iter().map(|peer| format!(" {:.1}× |", peer.seconds / costs[0].seconds)).collect();
            let memories: String = costs.iter().map(|cost| format!(" {:.0} MB |", cost.megabytes)).collect();
            *table += &format!("| {query} |{times}{ratios}{memories}\n");
        }
    }
    print!("{}", tables.join("\n"));
    Ok(())
}

fn generate(sysm: &Sysm, scale: f64) -> Result<PathBuf> {
    let folder = sysm.scratch("data");
    sysm.run_command(Command::new("tpchgen-cli").args(["-s", &scale.to_string(), "--output-dir"]).arg(&folder), 0)?;
    Ok(folder)
}

struct Bench<'a> {
    sysm: &'a Sysm,
    own: &'a Command,
    data: &'a Path,
    query: i32,
    fields: &'a str,
    one_core: bool,
    published: Option<&'a Answer>,
}

impl Bench<'_> {
    /// The quickest run of sysm and of each peer. They take turns, and all must give the same answer.
    fn quickest(&self, runs: u32) -> Result<[Cost; 3]> {
        let mut best = self.round()?;
        for _ in 1..runs {
            for (best, cost) in best.iter_mut().zip(self.round()?).filter(|(best, cost)| cost.seconds < best.seconds) {
                *best = cost;
            }
        }
        Ok(best)
    }

    fn round(&self) -> Result<[Cost; 3]> {
        let (sysm, query) = (self.sysm, self.query);
        let own = self.run(self.own)?;
        let answer = Answer::of_trace(&sysm.stdout()?, self.fields)?;
        ensure!(self.published.is_none_or(|published| answer == *published), "query {query} gives {answer:?}");
        let [duckdb, polars] = PEERS.map(|peer| {
            let script = workspace().join("benches/tpch-peers.py");
            let cost = self.run(Command::new(script).args([peer, &query.to_string()]).arg(self.data))?;
            let other = Answer::of_columns(&sysm.stdout()?);
            ensure!(answer.is_near(&other), "query {query} gives {answer:?}, but with {peer} {other:?}");
            Ok(Cost { seconds: sysm.stderr()?.trim().parse().context("the peer gave no time")?, ..cost })
        });
        Ok([own, duckdb?, polars?])
    }

    fn run(&self, command: &Command) -> Result<Cost> {
        let pinning = if self.one_core { &["taskset", "-c", "0"][..] } else { &[] };
        self.sysm.run_for_peak(pinning, command)
    }
}
