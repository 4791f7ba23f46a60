//! Runs a command under valgrind's callgrind, which counts instructions.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::Command;

use sysm_cpp_profile::{Recording, read_callgrind};
use tempfile::TempDir;

use super::error::RecordError;

const OPTIONS: &[&str] = &[
    "--tool=callgrind",
    "--command-line-only=yes",
    "--quiet",
    "--vgdb=no",
    "--trace-children=yes",
    "--dump-instr=yes",
    "--dump-line=no",
    "--separate-recs=1",
];

/// One run, with the folder that each of its processes writes to.
pub(crate) struct Callgrind {
    valgrind: PathBuf,
    folder: TempDir,
}

impl Callgrind {
    pub fn new() -> Result<Self, RecordError> {
        let valgrind = on_path("valgrind").ok_or(RecordError::NoValgrind)?;
        Ok(Callgrind { valgrind, folder: tempfile::tempdir()? })
    }

    pub fn command(&self, script: &str) -> Command {
        // In these names, valgrind replaces `%q{…}` with a variable and `%p` with the process.
        let files = ["--callgrind-out-file=%q{SYSM_COUNTS}/%p.out", "--log-file=%q{SYSM_COUNTS}/%p.log"];
        let mut command = Command::new(&self.valgrind);
        command.args(OPTIONS).args(files).env("SYSM_COUNTS", self.folder.path());
        // With a trap, the shell waits until an interrupted program has written its counts.
        command.args(["/bin/sh", "-c", &format!("trap 'exit 130' INT; {script}")]);
        // Valgrind would download the system's debug information.
        command.env_remove("DEBUGINFOD_URLS");
        command
    }

    /// The processes that ran no code of the `sources` are left out, unless none did.
    pub fn read(&self, sources: &[PathBuf]) -> Result<Recording, RecordError> {
        if let Some(complaint) = self.complaint()? {
            return Err(RecordError::Valgrind(complaint));
        }
        let dumps = self.files("out")?.into_iter().map(|path| File::open(path).map(BufReader::new));
        read_callgrind(dumps.collect::<Result<Vec<_>, _>>()?, sources).map_err(|_| RecordError::NothingCounted)
    }

    /// Why valgrind gave up on a process, if it did.
    fn complaint(&self) -> io::Result<Option<String>> {
        let logs = self.files("log")?.into_iter().filter_map(|path| fs::read(path).ok());
        let log = String::from_utf8_lossy(&logs.collect::<Vec<_>>().concat()).into_owned();
        let is_fatal = |line: &&str| line.to_lowercase().contains("valgrind: ");
        let words = log
            .lines()
            .filter(is_fatal)
            .take(3)
            .flat_map(|line| line.split_once("algrind: "))
            .map(|(_, rest)| rest.trim());
        Ok(Some(Vec::from_iter(words).join(" ")).filter(|complaint| !complaint.is_empty()))
    }

    /// Those that aren't empty.
    fn files(&self, extension: &str) -> io::Result<Vec<PathBuf>> {
        let mut paths = fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| {
            path.extension().is_some_and(|it| it == extension) && path.metadata().is_ok_and(|it| it.len() > 0)
        });
        Ok(paths)
    }
}

pub(super) fn on_path(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}
