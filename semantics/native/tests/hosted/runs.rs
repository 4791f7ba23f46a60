//! What the executables do.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use sysm_native::toolchain::Toolchain;
use tempfile::TempDir;

struct Executable {
    folder: TempDir,
    path: PathBuf,
    mpi: bool,
}

struct Run {
    status: i32,
    output: String,
    errors: String,
    table: String,
}

impl Executable {
    fn new(messages: &str, mpi: bool) -> Self {
        let translation = super::translation(&[messages, include_str!("tasks.sysm")].concat(), mpi);
        let folder = tempfile::tempdir().unwrap();
        let flags = std::env::var("CXXFLAGS").unwrap_or("-O0 -Wall -Wextra -Werror".into());
        let path = Toolchain::new("", flags).unwrap().compile(&translation.cpp(), translation.needs(), folder.path());
        Executable { path: path.unwrap(), folder, mpi }
    }

    fn run(&self, task: &str, peers: usize, flags: &[&str]) -> Run {
        self.run_on(peers, task, peers, flags)
    }

    fn run_on(&self, ranks: usize, task: &str, peers: usize, flags: &[&str]) -> Run {
        let [settings, table] = ["peers.yaml", "table"].map(|name| self.folder.path().join(name));
        let document = |peer| format!("---\nme: [127.0.0.1, {}]\npath: table\n", 40000 + peer);
        fs::write(settings, String::from_iter((0..peers).map(document))).unwrap();
        fs::write(&table, "stale\n").unwrap();
        let mut command = Command::new(if self.mpi { "mpirun".as_ref() } else { self.path.as_os_str() });
        if self.mpi {
            command.args(["--allow-run-as-root", "--oversubscribe", "--timeout", "120", "--mca", "pml", "ob1"]);
            command.args(["--mca", "btl", "self,vader", "--mca", "odls_base_sigkill_timeout", "0"]);
            command.args(["-n", &ranks.to_string()]).arg(&self.path);
        }
        command.args(["--peers", "peers.yaml", "--input", &format!("task={task}")]).args(flags);
        let done = command.current_dir(self.folder.path()).output().unwrap();
        let [output, errors] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: done.status.code().unwrap(), output, errors, table: fs::read_to_string(table).unwrap() }
    }
}

impl Run {
    #[track_caller]
    fn prints(&self, output: &str) {
        assert_eq!((self.status, &*self.output, &*self.errors), (0, output, ""));
    }

    /// A launcher adds lines of its own.
    #[track_caller]
    fn fails(&self, status: i32, message: &str) {
        assert_eq!((self.status, self.errors.matches(message).count()), (status, 1), "{}", self.errors);
    }
}

fn sorted(text: &str) -> Vec<&str> {
    let mut lines = Vec::from_iter(text.lines());
    lines.sort_unstable();
    lines
}

fn check_messages(program: &Executable) {
    program.run("ring", 3, &[]).prints("1000 at 1\n");
    program.run("all", 3, &[]).prints("9000\n9000\n9000\n");
    program.run("large", 2, &[]).prints("20971520\n20971520\n");
    program.run("unheard", 2, &[]).prints("");
}

fn check_output(program: &Executable) {
    let run = program.run("write", 3, &[]);
    let lines = (0..3).map(|peer| format!("{}\n", peer.to_string().repeat(512)).repeat(500) + "\"a,b\",c\n");
    assert_eq!((run.status, sorted(&run.output)), (0, sorted(&String::from_iter(lines))));
    let rows = (0..3).flat_map(|peer| (0..500).map(move |row| format!("{peer}|{row}\n")));
    assert_eq!(sorted(&run.table), sorted(&String::from_iter(rows)));
}

fn check_endings(program: &Executable) {
    let run = program.run("fault", 3, &[]);
    run.fails(1, "error[fault]: 100% wrong\n  at doubled(fail(\"100% wrong\"), 1)\n");
    assert_eq!((&*run.output, &*run.table), ("kept line\n", "kept|row\n"));
    program.run("descend", 2, &["--max-depth", "1000000000", "--max-memory", "1"]).fails(1, "with `--max-memory`");
    program.run("ring", 2, &["--input", "colour=red"]).fails(2, "the program has no global `colour`");
}

#[test]
fn peers_are_threads() {
    let program = Executable::new(include_str!("records.sysm"), false);
    check_messages(&program);
    check_output(&program);
    check_endings(&program);
    program.run("ring", 1, &[]).prints("1000 at 0\n");
    program.run("stream", 2, &["--max-memory", "16"]).prints("76800000\n");
    program.run("indexes", 2, &[]).prints("a\n€\n");
    program.run("dict", 2, &[]).prints("5929000000000\n");
    program.run("tree", 2, &[]).prints("9850\n9850\n");
    program.run("order", 1, &[]).prints("1\n2\n3\n4\n4\n5\n5\n6\n6\n4 true\n");
    program.run("stray", 2, &[]).fails(1, "there is no peer 2 among 2\n  at post(to, {number = number})\n");
    program.run("descend", 2, &["--max-depth", "100"]).fails(1, "with `--max-depth`");
    program.run("grow", 2, &["--max-memory", "8"]).fails(1, "the limit of 8 MiB\n  at for n in range(times)");
    program.run("ring", 1, &["--peers", "again"]).fails(2, "'--peers' cannot be used multiple times");
    assert!(program.run("ring", 1, &["--help"]).output.contains("--peers <FILE>"));
}

#[test]
fn peers_are_ranks() {
    let program = Executable::new(include_str!("strings.sysm"), true);
    check_messages(&program);
    check_output(&program);
    check_endings(&program);
    program.run_on(2, "ring", 3, &[]).fails(2, "the number of peers is 3 and that of ranks 2");
}
