//! Compiled System M beside tuned C++ and plain Nim, and beside itself with every list or every copy kept.

mod program;
mod table;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;
use program::{Program, Variant};
use table::{Row, Table};

use crate::measure::{Cost, Sysm, workspace};

#[derive(Args)]
pub struct Options {
    /// [default: all]
    programs: Vec<String>,
    /// A folder with a folder for each program [default: benches/native]
    #[arg(long, value_name = "PATH")]
    folder: Option<PathBuf>,
    /// What to compare sysm with
    #[arg(long, value_delimiter = ',', default_value = "cpp,nim,no-fusion,canonical")]
    columns: Vec<Variant>,
    /// Fails if a run takes more processor time than this
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    time_limit: u32,
}

pub fn tables(sysm: &Sysm, options: Options, runs: u32, shrink: u32) -> Result<()> {
    let Options { programs, folder, columns, time_limit } = options;
    let programs = Program::find(&folder.unwrap_or_else(|| workspace().join("benches/native")), programs)?;
    let table = |others: &[Variant]| {
        let others = others.iter().copied().filter(|variant| columns.contains(variant));
        Table { variants: [Variant::Sysm].into_iter().chain(others).collect(), rows: Vec::new() }
    };
    let mut full = table(&[Variant::Cpp, Variant::Nim, Variant::NoFusion]);
    let mut small = columns.contains(&Variant::Canonical).then(|| table(&[Variant::NoFusion, Variant::Canonical]));
    let mut builds = String::from("| Program | `sysm build` |\n|---|--:|\n");
    for program in &programs {
        eprintln!("Measuring {}", program.name);
        let bench = Bench { sysm, program, runs, time_limit };
        builds += &format!("| {} | {:.2} s |\n", program.name, bench.build(Variant::Sysm)?.seconds);
        for &variant in columns.iter().filter(|&&variant| variant != Variant::Sysm) {
            bench.build(variant)?;
        }
        full.rows.push(bench.compare(&full.variants, program.full_size.div_ceil(shrink))?);
        if let Some(small) = &mut small {
            small.rows.push(bench.compare(&small.variants, program.small_size.div_ceil(shrink))?);
        }
    }
    for table in [full].into_iter().chain(small) {
        println!("{}", table.markdown());
    }
    print!("{builds}");
    Ok(())
}

struct Bench<'a> {
    sysm: &'a Sysm,
    program: &'a Program,
    runs: u32,
    time_limit: u32,
}

impl Bench<'_> {
    fn executable(&self, variant: Variant) -> PathBuf {
        self.sysm.scratch(&format!("{}-{}", self.program.name, variant as u8))
    }

    fn build(&self, variant: Variant) -> Result<Cost> {
        self.sysm.run_command(&mut self.program.build_command(self.sysm, variant, &self.executable(variant)), 0)
    }

    /// The quickest run of each variant. They take turns, and all must print the same.
    fn compare(&self, variants: &[Variant], size: u32) -> Result<Row> {
        let name = &self.program.name;
        let mut costs = vec![Cost::UNMEASURED; variants.len()];
        let mut first_trace = None;
        for _ in 0..self.runs {
            for (&variant, best) in variants.iter().zip(&mut costs) {
                let which = format!("{name} ({}, size {size})", variant.title());
                let failed = || format!("{which} failed, or reached the limit of {} s", self.time_limit);
                let cost = self.run(variant, size).with_context(failed)?;
                let trace = self.sysm.stdout()?;
                let first = first_trace.get_or_insert_with(|| trace.clone());
                ensure!(!trace.is_empty(), "{which} prints nothing");
                ensure!(trace == *first, "{which} prints\n{trace}but sysm's build prints\n{first}");
                if cost.seconds < best.seconds {
                    *best = cost;
                }
            }
        }
        Ok(Row { program: name.clone(), size, costs })
    }

    fn run(&self, variant: Variant, size: u32) -> Result<Cost> {
        let limited = ["sh", "-c", r#"ulimit -t "$0" && exec "$@""#, &self.time_limit.to_string()];
        self.sysm.run_for_peak(&limited, Command::new(self.executable(variant)).args(variant.arguments(size)))
    }
}
