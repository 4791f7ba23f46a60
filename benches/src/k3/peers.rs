//! The files that tell one peer, or two, which items to load.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use crate::measure::Sysm;

pub fn one_and_two(sysm: &Sysm, items: &Path) -> Result<[PathBuf; 2]> {
    let halves = ["front.tbl", "back.tbl"].map(|name| sysm.scratch(name));
    split(items, &halves).with_context(|| format!("can't split {}", items.display()))?;
    Ok([describe(sysm.scratch("one.yaml"), &[items.into()])?, describe(sysm.scratch("two.yaml"), &halves)?])
}

/// Cuts at the end of the line in the middle. The halves are on the disk before anything is timed.
fn split(table: &Path, [front, back]: &[PathBuf; 2]) -> io::Result<()> {
    let (mut rows, mut line) = (BufReader::new(File::open(table)?), Vec::new());
    let (mut front, mut back) = (File::create(front)?, File::create(back)?);
    io::copy(&mut rows.by_ref().take(table.metadata()?.len() / 2), &mut front)?;
    rows.read_until(b'\n', &mut line)?;
    front.write_all(&line)?;
    io::copy(&mut rows, &mut back)?;
    front.sync_all().and(back.sync_all())
}

fn describe(path: PathBuf, tables: &[PathBuf]) -> Result<PathBuf> {
    let peer =
        |(table, port): (_, u16)| json!({"me": ["127.0.0.1", port], "role": "start", "files": [{"path": table}]});
    fs::write(&path, String::from_iter(tables.iter().zip(40000..).map(peer).map(|peer| format!("---\n{peer}\n"))))?;
    Ok(path)
}
