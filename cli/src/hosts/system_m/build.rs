//! `sysm build`.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sysm_base::{AnyError, Diagnostic, FileError};
use sysm_native::toolchain::{READER, Toolchain};
use sysm_native::{Options, Translation, translate};
use sysm_workspace::interrupt::Uninterrupted;
use sysm_workspace::{describe_io, read, replace};

use super::load::load;
use crate::console::{self, Stream};
use crate::hosts::k3::args::IncludeArgs;
use crate::hosts::table::HOSTS;
use crate::outcome::Outcome;
use crate::output::render;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The program, or `-` for standard input
    #[arg(required_unless_present = "emit_reader")]
    pub(crate) file: Option<PathBuf>,

    /// Where to write [default: the file's stem, or `-`, standard output, for C++]
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true)]
    output: Option<PathBuf>,

    /// What to write
    #[arg(long, value_name = "KIND", default_value = "executable")]
    emit: Emit,

    /// Copy at every site, whatever its bid
    #[arg(long)]
    pub(crate) canonical: bool,

    /// Keep every list, and fuse no loops
    #[arg(long)]
    pub(crate) no_fusion: bool,

    /// Only write the object file that the C++ of a program that reads files is linked with
    #[arg(long, value_name = "OUT", conflicts_with_all = ["file", "output", "emit", "canonical", "no_fusion"])]
    emit_reader: Option<PathBuf>,

    /// Make each peer a rank under mpirun, instead of a thread
    #[arg(long, help_heading = "K3")]
    pub(crate) mpi: bool,

    #[command(flatten)]
    pub(crate) include: IncludeArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Emit {
    /// A program that stands alone, compiled by CXX with CXXFLAGS
    Executable,
    /// One C++17 source file
    Cpp,
}

#[derive(Debug, thiserror::Error)]
enum BuildError {
    #[error("only a K3 program has peers for --mpi to place")]
    NoPeers,
    #[error("name a file for the executable with -o")]
    Unnamed,
    #[error("not written, since that would overwrite a program's source; name another file with -o")]
    OverSource,
    #[error("not written, since it is a folder; name a file with -o")]
    OverFolder,
    #[error("can't use a temporary folder: {}", describe_io(.0))]
    Scratch(io::Error),
}

pub(crate) fn run(args: &Args) -> Result<Outcome, AnyError> {
    if let Some(path) = &args.emit_reader {
        replace::overwrite(writable(path, None)?, READER, 0o666)?;
    }
    args.file.as_ref().map_or(Ok(Outcome::Done), |file| build(args, file))
}

fn build(args: &Args, file: &Path) -> Result<Outcome, AnyError> {
    if args.mpi {
        return Err(BuildError::NoPeers.into());
    }
    let program = load(file)?;
    let output = args.destination(file)?;
    let refuse = |errors: &[Diagnostic]| {
        render::print_full(Args::stream(output), file, program.source(), errors);
        Ok(Outcome::of(errors))
    };
    let errors = sysm_system_m::check(&program).findings;
    if Outcome::of(&errors) != Outcome::Done {
        return refuse(&errors);
    }
    let options = Options { canonical: args.canonical, fusion: !args.no_fusion };
    match translate(&program, &console::printable(&read::name(file)), options) {
        Ok(translation) => args.write(output, &translation).map(|()| Outcome::Done),
        Err(errors) => refuse(&errors),
    }
}

impl Args {
    /// Where the program's errors go.
    pub(crate) fn stream(output: Option<&Path>) -> Stream {
        if output.is_some() { Stream::Stdout } else { Stream::Stderr }
    }

    pub(crate) fn write(&self, output: Option<&Path>, translation: &Translation) -> Result<(), AnyError> {
        match (output, self.emit) {
            (None, _) => console::print_source(translation.cpp().as_bytes()),
            (Some(path), Emit::Cpp) => replace::overwrite(path, translation.cpp().as_bytes(), 0o666)?,
            (Some(path), Emit::Executable) => replace::overwrite(path, &compile(translation)?, 0o777)?,
        }
        Ok(())
    }

    /// The file to write, or `None` for standard output.
    pub(crate) fn destination<'a>(&'a self, file: &'a Path) -> Result<Option<&'a Path>, AnyError> {
        let stem = file.file_stem().filter(|_| self.emit == Emit::Executable).map(Path::new);
        let input = if read::is_stdin(file) { Path::new("/dev/stdin") } else { file };
        match self.output.as_deref().or(stem) {
            Some(path) if !read::is_stdin(path) => writable(path, Some(input)).map(Some),
            _ if self.emit == Emit::Cpp => Ok(None),
            _ => Err(BuildError::Unnamed.into()),
        }
    }
}

/// Refuses a folder, a source, and the file `input`.
fn writable<'a>(path: &'a Path, input: Option<&Path>) -> Result<&'a Path, AnyError> {
    let identity = |path: &Path| path.metadata().ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()));
    let input = input.and_then(identity);
    if path.is_dir() {
        Err(FileError::new(path, BuildError::OverFolder).into())
    } else if path
        .canonicalize()
        .is_ok_and(|real| HOSTS.all.iter().any(|host| !host.has_projects() && host.owns(&real)))
        || (input.is_some() && input == identity(path))
    {
        Err(FileError::new(path, BuildError::OverSource).into())
    } else {
        Ok(path)
    }
}

fn compile(translation: &Translation) -> Result<Vec<u8>, AnyError> {
    let scratch = tempfile::Builder::new().prefix("sysm-build-").tempdir().map_err(BuildError::Scratch)?;
    let folder = scratch.path().to_owned();
    Uninterrupted::begin().undo_on_signal(|_| drop(fs::remove_dir_all(folder)));
    let executable = Toolchain::from_environment()?.compile(&translation.cpp(), translation.needs(), scratch.path())?;
    Ok(fs::read(executable).map_err(BuildError::Scratch)?)
}
