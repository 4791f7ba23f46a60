//! A copy of `tests/k3`, with `examples/k3` in its folder `examples`.

use std::path::Path;
use std::process::Command;

use crate::built::{WARNINGS, assert_says, finish};
use crate::sandbox::{Ran, Sandbox, files_in};

/// Keeps the ranks off the network, and ends a run that hangs.
const MPIRUN: &str = "--allow-run-as-root --oversubscribe --timeout 120 --mca pml ob1 --mca btl self,vader \
                      --mca odls_base_sigkill_timeout 0";

pub struct Project {
    pub sandbox: Sandbox,
    /// The paths of the files that were copied.
    pub paths: Vec<String>,
}

/// A way to run a program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Machine,
    CanonicalMachine,
    Threads,
    CanonicalThreads,
    Ranks(usize),
}

/// A program that is ready to run, in its own folder.
pub struct Runner<'a> {
    project: &'a Project,
    path: &'a str,
    way: Way,
}

impl Project {
    pub fn new() -> Project {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let examples = files_in(&root.join("examples/k3")).into_iter();
        let examples = examples.map(|(name, text)| (format!("examples/{name}"), text));
        let (sandbox, files) = (Sandbox::with(&[]), files_in(&root.join("tests/k3")).into_iter().chain(examples));
        let paths = files.inspect(|(path, text)| sandbox.write(path, text)).map(|(path, _)| path).collect();
        Project { sandbox, paths }
    }

    /// Gives `action` the file at `path`, from within its folder.
    pub fn sysm(&self, action: &str, path: &str) -> Command {
        let (folder, file) = path.split_once('/').expect("each program is in a folder");
        let mut command = self.sandbox.command("sysm", &format!("{action} {file} -I ../include -I ../examples"));
        command.current_dir(self.sandbox.path(folder));
        command
    }

    /// Compiles the program, if `way` needs that.
    pub fn prepare<'a>(&'a self, path: &'a str, way: Way) -> Runner<'a> {
        let runner = Runner { project: self, path, way };
        let build = match way {
            Way::Machine | Way::CanonicalMachine => return runner,
            Way::Threads => "build",
            Way::CanonicalThreads => "build --canonical",
            Way::Ranks(_) => "build --mpi",
        };
        let flags = std::env::var("CXXFLAGS").unwrap_or(format!("-O0 {WARNINGS}"));
        let mut command = self.sysm(build, path);
        assert_says(&finish(command.arg("-o").arg(runner.executable()).env("CXXFLAGS", flags)), 0, &[]);
        runner
    }
}

impl Runner<'_> {
    fn executable(&self) -> std::path::PathBuf {
        self.project.sandbox.path(&format!("{}.{:?}", self.path, self.way))
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        let executable = self.executable();
        let mut command = match self.way {
            Way::Machine => self.project.sysm("run", self.path),
            Way::CanonicalMachine => self.project.sysm("run --canonical", self.path),
            Way::Threads | Way::CanonicalThreads => Command::new(&executable),
            Way::Ranks(count) => {
                let mut mpirun = self.project.sandbox.command("mpirun", &format!("{MPIRUN} -n {count}"));
                mpirun.arg(&executable);
                mpirun
            }
        };
        finish(command.args(arguments).current_dir(executable.parent().unwrap()))
    }

    /// The run must end normally.
    #[track_caller]
    pub fn output(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!((ran.code, &*ran.stderr), (0, ""), "{} {arguments:?}, {:?}", self.path, self.way);
        ran.stdout
    }

    /// Runs it on the peers of `name.yaml`, if there is one, and holds it to `name.out`.
    #[track_caller]
    pub fn assert_prints(&self, name: &str) {
        let peers = self.project.sandbox.path(&format!("{name}.yaml"));
        let arguments = if peers.exists() { &["--peers", peers.to_str().unwrap()][..] } else { &[] };
        let (output, expected) = (self.output(arguments), self.project.sandbox.read(&format!("{name}.out")));
        let first = output.lines().zip(expected.lines()).find(|(line, wanted)| line != wanted);
        assert!(output == expected, "{name}, {:?}: the first difference is {first:?}, in\n{output}", self.way);
    }
}
