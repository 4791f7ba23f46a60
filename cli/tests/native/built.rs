//! A program that has been built, beside its source.

use std::process::Command;

use crate::sandbox::{CLANG, Ran, Sandbox};

pub const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Werror";

pub struct Built {
    sandbox: Sandbox,
    file: String,
}

impl Built {
    pub fn of(program: &str) -> Built {
        Built::with("a.sysm", program, "")
    }

    /// Any warning of g++ fails the build.
    pub fn with(file: &str, program: &str, flags: &str) -> Built {
        let sandbox = Sandbox::with(&[(file, program)]);
        let mut command = sandbox.command("sysm", &format!("build -o program {flags} --"));
        let ran = finish(command.arg(file).env("CXX", "g++").env("CXXFLAGS", WARNINGS));
        assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "", ""), "{file}");
        Built { sandbox, file: file.into() }
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.sandbox.path("program"));
        command.args(arguments).env_clear();
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        finish(&mut self.command(arguments))
    }

    /// Runs it, and holds it to the machine's trace and exit status.
    #[track_caller]
    pub fn run_as_the_machine(&self, arguments: &[&str]) -> Ran {
        let machine = finish(self.sandbox.command("sysm", "run").arg(&self.file).args(arguments));
        let ran = self.run(arguments);
        assert_eq!((ran.code, &ran.stdout), (machine.code, &machine.stdout), "{arguments:?}: {}", ran.stderr);
        ran
    }

    pub fn cpp(&self) -> String {
        let emitted = finish(self.sandbox.command("sysm", "build --emit cpp --").arg(&self.file));
        assert_eq!(emitted.code, 0, "{emitted:?}");
        emitted.stdout
    }

    /// Has the other compiler and the other standard look at its C++.
    pub fn assert_no_warnings(&self) {
        self.sandbox.write("a.cpp", self.cpp());
        for (compiler, standard) in [(CLANG, 17), (CLANG, 20), ("g++", 20)] {
            let ran =
                self.sandbox.pipe(compiler, &format!("-std=c++{standard} {WARNINGS} -O2 -fsyntax-only a.cpp"), "");
            assert_eq!((ran.code, &*ran.stderr), (0, ""), "{}: {compiler}, C++{standard}", self.file);
        }
    }

    pub fn assert_no_warnings_unoptimised(&self) {
        self.sandbox.write("a.cpp", self.cpp());
        let ran = self.sandbox.pipe("g++", &format!("-std=c++17 {WARNINGS} -O0 -S a.cpp"), "");
        assert_eq!((ran.code, &*ran.stderr), (0, ""), "{}", self.file);
    }
}

pub fn finish(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

#[track_caller]
pub fn assert_says(ran: &Ran, code: i32, parts: &[&str]) {
    assert!(ran.code == code && parts.iter().all(|part| ran.stderr.contains(part)), "{parts:?}: {ran:?}");
}
