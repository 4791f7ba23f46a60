//! Measures the `sysm` binary, and prints Markdown tables.

mod build_time;
mod examples;
mod k3;
mod lsp;
mod measure;
mod native;
mod peers;
mod scaling;
mod shapes;
mod tpch;

use std::path::PathBuf;

use anyhow::{Context, Result};
use build_time::Form;
use clap::{Parser, Subcommand, ValueEnum, value_parser};
use measure::Sysm;
use shapes::Shape;

/// Measures the sysm binary. With no subcommand, prints the tables of `scaling` and `examples`.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    task: Option<Task>,
    /// The binary to measure [default: a release build of this checkout]
    #[arg(long, global = true, value_name = "PATH")]
    sysm: Option<PathBuf>,
    /// Runs each command this often, and reports the run of median time, or for `native`, `tpch` and `k3` the quickest
    #[arg(long, global = true, default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    runs: u32,
    /// Divides the size of every shape or program by this
    #[arg(long, global = true, default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    shrink: u32,
}

#[derive(Subcommand)]
enum Task {
    /// Time and memory of `check` and `infer` on each shape, at two sizes
    Scaling {
        /// [default: all]
        shapes: Vec<Shape>,
    },
    /// The time of `infer`, `check` and `run` beside clang-tidy, rustc and CPython, which must be on the PATH
    Peers,
    /// Cells copied and running time of each example, before and after `infer`
    Examples,
    /// Time and memory of compiled System M beside tuned C++ and plain Nim; g++, GNU time and nim must be installed
    Native(native::Options),
    /// Time and memory of examples/tpch beside DuckDB and Polars, which must be installed for python3, as must tpchgen-cli
    Tpch(tpch::Options),
    /// Time and memory of examples/k3 beside examples/tpch; tpchgen-cli and OpenMPI must be installed
    K3(tpch::Options),
    /// Processor time of `build` on each form of program, at three sizes
    BuildTime {
        /// [default: all]
        forms: Vec<Form>,
    },
    /// The language server's time from a keystroke to hints, and its memory over many edits
    Lsp,
    /// Times the language server on C++ sources, each with a compilation database above it
    LspCpp {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// What to compare with
        #[arg(long, default_value = "clang++-19")]
        compiler: String,
        /// Only watches the memory
        #[arg(long)]
        only_memory: bool,
    },
    /// Writes a shape to a file, or `files` to a folder
    Write { shape: Shape, path: PathBuf },
}

fn main() -> Result<()> {
    let Arguments { task, sysm, runs, shrink } = Arguments::parse();
    let sysm = || Sysm::new(sysm.clone(), runs);
    let all = Shape::value_variants();
    match task {
        Some(Task::Scaling { shapes }) => {
            scaling::table(&sysm()?, if shapes.is_empty() { all } else { &shapes }, shrink)
        }
        Some(Task::Peers) => peers::table(&sysm()?, shrink),
        Some(Task::Examples) => examples::table(&sysm()?),
        Some(Task::Native(options)) => native::tables(&sysm()?, options, runs, shrink),
        Some(Task::Tpch(options)) => tpch::tables(&sysm()?, options, runs),
        Some(Task::K3(options)) => k3::tables(&sysm()?, options, runs),
        Some(Task::BuildTime { forms }) => {
            build_time::table(&sysm()?, if forms.is_empty() { Form::value_variants() } else { &forms }, shrink)
        }
        Some(Task::Lsp) => lsp::tables(&sysm()?, shrink),
        Some(Task::LspCpp { files, compiler, only_memory }) => {
            let (sysm, files) = (sysm()?, files.iter().map(std::fs::canonicalize).collect::<Result<Vec<_>, _>>()?);
            if !only_memory {
                lsp::cpp::speed_table(&sysm, &compiler, &files)?;
            }
            lsp::cpp::memory_table(&sysm, &files, shrink)
        }
        Some(Task::Write { shape, path }) => {
            shape.write(shape.size(shrink), &path).with_context(|| format!("can't write {}", path.display()))
        }
        None => {
            let sysm = sysm()?;
            scaling::table(&sysm, all, shrink)?;
            println!();
            examples::table(&sysm)
        }
    }
}
