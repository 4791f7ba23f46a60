//! The file that `SYSM_PASSED` names. It lists the translations that have agreed with the machine, which later runs skip.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::sync::LazyLock;

use sysm_base::fingerprint;
use sysm_native::{Translation, runtime};

use super::batch::Build;
use crate::support::Case;

struct Passed {
    runtime: u64,
    earlier: BTreeSet<String>,
    file: File,
}

static PASSED: LazyLock<Option<Passed>> = LazyLock::new(|| {
    let path = std::env::var_os("SYSM_PASSED")?;
    let file = File::options().create(true).append(true).open(&path).unwrap();
    let earlier = fs::read_to_string(path).unwrap().split_inclusive('\n').map(String::from).collect();
    Some(Passed { runtime: fingerprint((runtime::before() + &runtime::after()).as_bytes()), earlier, file })
});

impl Passed {
    fn line(&self, case: &Case, build: Build, translation: &Translation) -> String {
        let all = format!("{} {build:?} {:?} {} {}", self.runtime, case.inputs, case.text(), translation.code);
        format!("{:016x}\n", fingerprint(all.as_bytes()))
    }
}

pub fn has(case: &Case, build: Build, translation: &Translation) -> bool {
    PASSED.as_ref().is_some_and(|passed| passed.earlier.contains(&passed.line(case, build, translation)))
}

pub fn add(case: &Case, build: Build, translation: &Translation) {
    if let Some(passed) = &*PASSED {
        (&passed.file).write_all(passed.line(case, build, translation).as_bytes()).unwrap();
    }
}
