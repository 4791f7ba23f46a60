//! What `infer` saves each example when it runs.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::measure::{Sysm, grouped, workspace};

struct Run {
    trace: String,
    cells_copied: u64,
    seconds: f64,
}

pub fn table(sysm: &Sysm) -> Result<()> {
    let folder = fs::read_dir(workspace().join("examples")).context("can't list the examples")?;
    let mut paths = folder.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "sysm"));
    paths.sort();
    println!("| Example | Cells copied | After `infer` | With `--refs` | Time | After `infer` | Speed-up |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for path in paths {
        let name = path.file_stem().unwrap_or_default().display();
        let run_after = |command: &[&str]| {
            let inferred = sysm.scratch("inferred.sysm");
            fs::copy(&path, &inferred)?;
            sysm.run(command, &inferred, 0)?;
            run(sysm, &inferred)
        };
        let before = run(sysm, &path)?;
        let (after, with_refs) = (run_after(&["infer", "--write"])?, run_after(&["infer", "--write", "--refs"])?);
        ensure!(before.trace == after.trace && before.trace == with_refs.trace, "{name} prints something else");
        println!(
            "| {name} | {} | {} | {} | {:.3} s | {:.3} s | {:.1}× |",
            grouped(before.cells_copied),
            grouped(after.cells_copied),
            grouped(with_refs.cells_copied),
            before.seconds,
            after.seconds,
            before.seconds / after.seconds,
        );
    }
    Ok(())
}

fn run(sysm: &Sysm, path: &Path) -> Result<Run> {
    let text = fs::read_to_string(path)?;
    let inputs = text.lines().filter_map(|line| line.strip_prefix("// input: ")).flat_map(|input| ["--input", input]);
    let arguments: Vec<_> = ["run", "--stats"].into_iter().chain(inputs).collect();
    let seconds = sysm.measure(&arguments, path, 0)?.seconds;
    sysm.run(&arguments, path, 0)?;
    let stats: serde_json::Value = serde_json::from_str(sysm.stderr()?.lines().last().unwrap_or_default())?;
    let cells_copied = stats["cells_copied"].as_u64().context("`--stats` gave no `cells_copied`")?;
    Ok(Run { trace: sysm.stdout()?, cells_copied, seconds })
}
