//! A scratch folder in which to run the binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use tempfile::TempDir;

/// A program with one copy that can be a move, and what `infer` makes of it.
pub const MOVABLE: &str = "x = [1]\ny = x\ny?\n";
pub const MOVED: &str = "x = [1]\ny = move x\ny?\n";
pub const USE_AFTER_MOVE: &str = "x = [1]\ny = move x\nx?\n";
/// A list of four cells, copied once for a later use and once needlessly.
#[allow(dead_code, reason = "only the tests of profiles use it")]
pub const TWO_COPIES: &str = "xs = range(3)\nys = xs\nzs = xs\nys?\nzs?\n";

pub const CLANG: &str = "clang++-19";

/// Whether sysm is to find libclang and parse each header by itself, as it does for a user.
pub fn is_plain() -> bool {
    std::env::var_os("LIBCLANG_PATH").is_some() || std::env::var_os("SYSM_PLAIN").is_some() || LIBCLANG.is_none()
}

/// The folder of the libclang that reads what [`CLANG`] precompiles. A search for it takes as long as a small parse.
static LIBCLANG: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let resources = Command::new(CLANG).arg("-print-resource-dir").output().ok()?.stdout;
    Some(Path::new(str::from_utf8(&resources).ok()?.trim()).ancestors().nth(2)?.into())
});

/// The text files below `folder`, each by its path from there.
pub fn files_in(folder: &Path) -> Vec<(String, String)> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    let file =
        |path: PathBuf| Some((path.strip_prefix(folder).ok()?.to_str()?.to_owned(), fs::read_to_string(&path).ok()?));
    entries.filter_map(|entry| file(entry.unwrap().into_path())).collect()
}

pub struct Sandbox {
    folder: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().expect("no signal ends the process");
        Ran { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox { folder: TempDir::new().unwrap() };
        for (name, text) in files {
            sandbox.write(name, text);
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[allow(dead_code, reason = "only the tests of C++ use it")]
    pub fn files(&self) -> Vec<(String, String)> {
        files_in(self.folder.path())
    }

    /// `program`, to be run here with the space-separated `arguments`.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(if program == "sysm" { env!("CARGO_BIN_EXE_sysm") } else { program });
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.envs(LIBCLANG.iter().filter(|_| !is_plain()).map(|folder| ("LIBCLANG_PATH", folder)));
        command
    }

    pub fn pipe(&self, program: &str, arguments: &str, stdin: &str) -> Ran {
        assert_cmd::Command::from_std(self.command(program, arguments)).write_stdin(stdin).output().unwrap().into()
    }

    pub fn sysm(&self, arguments: &str) -> Ran {
        self.pipe("sysm", arguments, "")
    }
}
