//! The queries of `examples/tpch` beside DuckDB and Polars, from the same files to the same answers.

mod answer;

use std::path::{Path, PathBuf};
use std::process::Command;

use answer::{Answer, QUERIES};
use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::measure::{Cost, Sysm, workspace};

const PEERS: [&str; 2] = ["duckdb", "polars"];

#[derive(Args)]
pub struct Options {
    /// [default: all six]
    queries: Vec<i32>,
    /// At 1, the files take 1.1 GB, and the answers are also held to the published ones
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// A folder that has the .tbl files of that scale [default: they are generated]
    #[arg(long, value_name = "PATH")]
    data: Option<PathBuf>,
}

pub fn tables(sysm: &Sysm, Options { queries, scale, data }: Options, runs: u32) -> Result<()> {
    let data = data.map_or_else(|| generate(sysm, scale), Ok)?;
    let header =
        "| Query | sysm | DuckDB | Polars | Speed over DuckDB | Over Polars | sysm's memory | DuckDB's | Polars' |";
    let mut tables =
        ["One core", "All cores"].map(|cores| format!("{cores}:\n\n{header}\n|---|{}\n", "--:|".repeat(8)));
    for (query, fields) in QUERIES.into_iter().filter(|(query, _)| queries.is_empty() || queries.contains(query)) {
        eprintln!("Measuring query {query}");
        let source = workspace().join(format!("examples/tpch/q{query}.sysm"));
        sysm.run_command(sysm.command(&["build"], &source).arg("-o").arg(sysm.scratch("query")), 0)?;
        let published = (scale == 1.0).then(|| Answer::published(query)).transpose()?;
        for (table, one_core) in tables.iter_mut().zip([true, false]) {
            let bench = Bench { sysm, data: &data, query, fields, one_core, published: published.as_ref() };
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
        let input = format!("data={}", serde_json::to_string(self.data)?);
        let own = self.run(Command::new(sysm.scratch("query")).args(["--input", &input]))?;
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
