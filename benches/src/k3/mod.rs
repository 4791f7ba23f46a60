//! The queries of `examples/k3` beside those of `examples/tpch`, and without fusion or moves.

mod peers;

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::{Cost, Sysm, memory_load, workspace};
use crate::tpch::answer::Answer;
use crate::tpch::{Options, compile};

const QUERIES: [i32; 2] = [1, 6];

const ONE_CORE: &str = "taskset -c 0";
const TWO_CORES: &str = "taskset -c 0,1";
const TWO_RANKS: &str = "taskset -c 0,1 mpirun -n 2 --allow-run-as-root --oversubscribe --bind-to none \
                         --mca pml ob1 --mca btl self,vader";

/// In MiB. A build without fusion holds its tables.
const MAX_MEMORY: &str = "1000000";

const SPEED: &str = "\
| Query | One core: System M | K3, one peer | K3 ÷ System M | Two cores: K3, two peers | Speed over one peer \
| With `--mpi` | Speed over one peer | System M | K3, one peer |
|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|
";
const MEMORY: &str = "| Query | Build, on two peers | Time | Peak memory | Memory load |\n|---|---|--:|--:|--:|\n";

pub fn tables(sysm: &Sysm, options: Options, runs: u32) -> Result<()> {
    let queries = Vec::from_iter(options.queries().filter(|(query, _)| QUERIES.contains(query)));
    ensure!(!queries.is_empty(), "only the queries {QUERIES:?} are written in K3");
    let data = options.data(sysm)?;
    let [one, two] = peers::one_and_two(sysm, &data.join("lineitem.tbl"))?;
    let (mut speed, mut memory) = (String::from(SPEED), String::from(MEMORY));
    for (query, fields) in queries {
        eprintln!("Measuring query {query}");
        let system_m = compile(sysm, query, &data)?;
        sysm.run_for_peak(&[], &system_m)?;
        let answer = Answer::of_trace(&sysm.stdout()?, fields)?;
        ensure!(options.published(query)?.is_none_or(|it| it == answer), "query {query} gives {answer:?}");

        let build = |flags: &[&str]| sysm.build(&workspace().join(format!("examples/k3/q{query}.k3")), flags);
        let default = build(&[])?;
        let (alone, paired, ranks) = (on(&default, &one), on(&default, &two), on(&build(&["--mpi"])?, &two));
        let (unfused, canonical) = (on(&build(&["--no-fusion"])?, &two), on(&build(&["--canonical"])?, &two));
        let bench = Bench { sysm, system_m: &system_m, fields, answer, runs };

        let [base, k3, threads, mpi, wide_base, wide_k3] = bench
            .quickest([
                (ONE_CORE, &system_m),
                (ONE_CORE, &alone),
                (TWO_CORES, &paired),
                (TWO_RANKS, &ranks),
                (TWO_CORES, &system_m),
                (TWO_CORES, &alone),
            ])?
            .map(|cost| cost.seconds);
        let (slowdown, by_threads, by_mpi) = (k3 / base, k3 / threads, k3 / mpi);
        speed += &format!(
            "| {query} | {base:.3} s | {k3:.3} s | {slowdown:.2} | {threads:.3} s | {by_threads:.2}× \
             | {mpi:.3} s | {by_mpi:.2}× | {wide_base:.3} s | {wide_k3:.3} s |\n"
        );

        let builds = [("default", &paired), ("`--no-fusion`", &unfused), ("`--canonical`", &canonical)];
        let costs = bench.quickest(builds.map(|(_, command)| (TWO_CORES, command)))?;
        for ((name, command), Cost { seconds, megabytes, .. }) in builds.into_iter().zip(costs) {
            let least = |least: f64, _| memory_load(&words(TWO_CORES), command).map(|load| load.min(least));
            let load = (0..runs).try_fold(f64::INFINITY, least)?;
            memory += &format!("| {query} | {name} | {seconds:.3} s | {megabytes:.0} MB | {load:.2} MB·s |\n");
        }
    }
    print!("{speed}\n{memory}");
    Ok(())
}

fn on(built: &Command, peers: &Path) -> Command {
    let mut command = Command::new(built.get_program());
    command.args(["--max-memory", MAX_MEMORY, "--peers"]).arg(peers);
    command
}

fn words(launcher: &str) -> Vec<&str> {
    launcher.split(' ').collect()
}

struct Bench<'a> {
    sysm: &'a Sysm,
    system_m: &'a Command,
    fields: &'a str,
    answer: Answer,
    runs: u32,
}

impl Bench<'_> {
    /// The quickest run of each command under its launcher. They take turns, and all must give the answer.
    fn quickest<const N: usize>(&self, commands: [(&str, &Command); N]) -> Result<[Cost; N]> {
        let mut costs = [Cost::UNMEASURED; N];
        for _ in 0..self.runs {
            for ((launcher, command), best) in commands.into_iter().zip(&mut costs) {
                let cost = self.sysm.run_for_peak(&words(launcher), command)?;
                let answer = self.printed_by(command)?;
                ensure!(self.answer.is_near(&answer), "{command:?} gives {answer:?}, not {:?}", self.answer);
                if cost.seconds < best.seconds {
                    *best = cost;
                }
            }
        }
        Ok(costs)
    }

    fn printed_by(&self, command: &Command) -> Result<Answer> {
        let output = self.sysm.stdout()?;
        if command.get_program() == self.system_m.get_program() {
            return Answer::of_trace(&output, self.fields);
        }
        // Each peer prints its own rows.
        let mut rows = Vec::from_iter(output.lines());
        rows.sort_unstable();
        Ok(Answer::of_columns(&rows.join("\n")))
    }
}
