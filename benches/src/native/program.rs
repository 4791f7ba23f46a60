//! A benchmark's folder, and the ways to build it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::measure::Sysm;

/// Lists that aren't fused outgrow the default limit.
const MAX_MEMORY_MIB: &str = "8192";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Variant {
    Sysm,
    Cpp,
    Nim,
    NoFusion,
    Canonical,
}

impl Variant {
    pub fn title(self) -> &'static str {
        match self {
            Variant::Sysm => "sysm",
            Variant::Cpp => "C++",
            Variant::Nim => "Nim",
            Variant::NoFusion => "`--no-fusion`",
            Variant::Canonical => "`--canonical`",
        }
    }

    /// What a program that was built this way takes.
    pub fn arguments(self, size: u32) -> Vec<String> {
        match self {
            Variant::Cpp | Variant::Nim => vec![size.to_string()],
            _ => ["--input", &format!("size={size}"), "--max-memory", MAX_MEMORY_MIB].map(String::from).into(),
        }
    }
}

pub struct Program {
    pub name: String,
    pub full_size: u32,
    /// One at which keeping every copy is bearable.
    pub small_size: u32,
    folder: PathBuf,
}

impl Program {
    /// The programs of these names, or all in `parent` if there are none.
    pub fn find(parent: &Path, mut names: Vec<String>) -> Result<Vec<Program>> {
        if names.is_empty() {
            for entry in fs::read_dir(parent).with_context(|| format!("can't list {}", parent.display()))? {
                let entry = entry?;
                if entry.path().join("plain.sysm").exists() {
                    names.push(entry.file_name().display().to_string());
                }
            }
            ensure!(!names.is_empty(), "no folder in {} has a plain.sysm", parent.display());
            names.sort();
        }
        names.into_iter().map(|name| Program::read(parent.join(&name), name)).collect()
    }

    fn read(folder: PathBuf, name: String) -> Result<Program> {
        let path = folder.join("plain.sysm");
        let text = fs::read_to_string(&path).with_context(|| format!("can't read {}", path.display()))?;
        let size = |prefix: &str| {
            let size = text.lines().find_map(|line| line.strip_prefix(prefix)?.parse().ok());
            size.with_context(|| format!("{} has no line `{prefix}NUMBER`", path.display()))
        };
        Ok(Program { full_size: size("// full size: ")?, small_size: size("// small size: ")?, name, folder })
    }

    /// Every variant goes through the same GCC, so that none gains by its back end.
    pub fn build_command(&self, sysm: &Sysm, variant: Variant, executable: &Path) -> Command {
        let build = |flags: &[&str]| {
            let mut command = sysm.command(&["build"], &self.folder.join("plain.sysm"));
            command.args(flags).arg("-o").arg(executable).env("CXX", "g++");
            command
        };
        match variant {
            Variant::Sysm => build(&[]),
            Variant::NoFusion => build(&["--no-fusion"]),
            Variant::Canonical => build(&["--canonical"]),
            Variant::Cpp => {
                let mut command = Command::new("g++");
                command.args(["-std=c++17", "-O2", "-o"]).arg(executable).arg(self.folder.join("tuned.cpp"));
                command
            }
            Variant::Nim => {
                let mut command = Command::new("nim");
                command.args(["c", "-d:release", "--mm:orc", "--hints:off", "--gcc.exe:gcc", "--gcc.linkerexe:gcc"]);
                command.arg(format!("--nimcache:{}", executable.with_extension("cache").display()));
                command.arg(format!("--out:{}", executable.display())).arg(self.folder.join("plain.nim"));
                command
            }
        }
    }
}
