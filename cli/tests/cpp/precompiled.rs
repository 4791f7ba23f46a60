//! Precompiled standard headers, since parsing those is most of what a small case costs.
//!
//! A case only gets the headers that each of its files begins by including anyway, made with its own flags. The
//! standard lets them come in any order, so it means what it did.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use crate::sandbox::{CLANG, Ran, Sandbox, is_plain};

/// Each further one makes for more sets, which fewer cases share.
const COMMON: [&str; 5] = ["functional", "iostream", "memory", "string", "vector"];

/// As [`Sandbox::sysm`], and quicker where it can be.
pub fn sysm(sandbox: &Sandbox, arguments: &str) -> Ran {
    let (own, flags) = arguments.split_once(" -- ").unwrap_or((arguments, ""));
    let listed = fs::read_to_string(sandbox.path("compile_flags.txt")).unwrap_or("-std=gnu++20".into());
    let has_database = sandbox.files().iter().any(|(name, _)| name.ends_with("compile_commands.json"));
    match header(sandbox, CLANG, &format!("{listed} {flags}")).filter(|_| !has_database) {
        Some(header) => {
            let mut command = sandbox.command("sysm", &format!("{own} -- {flags} -include-pch"));
            command.arg(format!("{header}.gch")).output().unwrap().into()
        }
        None => sandbox.sysm(arguments),
    }
}

/// A header for `compiler` to include ahead of the sandbox's sources, with its precompiled form beside it.
pub fn header(sandbox: &Sandbox, compiler: &str, flags: &str) -> Option<String> {
    let files = sandbox.files();
    let (mut words, mut kept, mut forced) = (flags.split_whitespace(), Vec::new(), String::new());
    while let Some(word) = words.next() {
        match word {
            "-include" => forced += &format!("#include \"{}\"\n", words.next()?),
            "-isystem" => drop(words.next()),
            _ if ["-I", "-W", "-w", "-O0"].iter().any(|start| word.starts_with(start)) => {}
            _ if word.starts_with("-std=") => {
                kept.retain(|earlier: &&str| !earlier.starts_with("-std="));
                kept.push(word);
            }
            _ if word.starts_with("-stdlib=") || word.starts_with("-fsanitize=") => kept.push(word),
            _ => return None,
        }
    }
    let mut headers = BTreeSet::from(COMMON);
    for (_, text) in files.iter().filter(|(name, _)| !name.ends_with(".txt") && !name.ends_with(".toml")) {
        let (text, mut leading) = (format!("{forced}{text}"), BTreeSet::new());
        add_leading(&text, &files, &mut leading);
        headers.retain(|header| leading.contains(header));
    }
    (!headers.is_empty() && !is_plain()).then(|| precompile(compiler, &kept, &headers))
}

/// Adds the standard headers that `text` includes before it does anything else, and says if that is all of it.
fn add_leading<'t>(text: &'t str, files: &'t [(String, String)], leading: &mut BTreeSet<&'t str>) -> bool {
    let matters = |line: &&str| !line.is_empty() && !line.starts_with("//") && *line != "#pragma once";
    text.lines().filter(matters).all(|line| {
        let Some(name) = line.strip_prefix("#include ").and_then(|rest| rest.split(['<', '>', '"']).nth(1)) else {
            return false;
        };
        match Vec::from_iter(files.iter().filter(|(path, _)| Path::new(path).ends_with(name)))[..] {
            [] if name.chars().all(|c| c.is_ascii_lowercase() || c == '_') => {
                leading.insert(name);
                true
            }
            [(_, own)] => add_leading(own, files, leading),
            _ => false,
        }
    })
}

/// Makes each once in a run of the tests, so that none is older than the compiler.
fn precompile(compiler: &str, flags: &[&str], headers: &BTreeSet<&str>) -> String {
    static MADE: LazyLock<Mutex<HashMap<String, Arc<OnceLock<()>>>>> = LazyLock::new(Mutex::default);
    let mut hasher = DefaultHasher::new();
    (compiler, flags, headers).hash(&mut hasher);
    let path = format!("{}/standard-{:x}.h", env!("CARGO_TARGET_TMPDIR"), hasher.finish());
    let once = MADE.lock().unwrap().entry(path.clone()).or_default().clone();
    once.get_or_init(|| {
        // Another run may be reading both files, and clang refuses a header that is newer than its precompiled form.
        let text = String::from_iter(headers.iter().map(|header| format!("#include <{header}>\n")));
        if fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            fs::write(&path, text).unwrap();
        }
        let fresh = format!("{path}.{}", std::process::id());
        let made = Command::new(compiler).args(flags).args(["-xc++-header", &path, "-o", &fresh]).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        fs::rename(fresh, format!("{path}.gch")).unwrap();
    });
    path
}

#[test]
fn a_header_is_not_moved_ahead_of_a_macro_or_into_a_file_without_it() {
    for other in ["#define _GLIBCXX_DEBUG\n#include <string>\n", "#include \"own.h\"\n#include <string>\n", ""] {
        let own = "#include <vector>\n#define NAME\n#include <string>\n";
        let sandbox = Sandbox::with(&[("a.cpp", "#include <string>\n"), ("b.cpp", other), ("own.h", own)]);
        assert_eq!(header(&sandbox, CLANG, ""), None, "{other}");
    }
}

#[test]
fn sysm_sees_the_same_program_with_and_without_them() {
    let sandbox = Sandbox::with(&[("a.cpp", include_str!("../../../tests/cpp-cases/hidden-pointers.cpp"))]);
    for library in ["libstdc++", "libc++"] {
        let flags = format!("-stdlib={library}");
        assert!(is_plain() || header(&sandbox, CLANG, &format!("-std=gnu++20 {flags}")).is_some());
        let arguments = format!("explain --lowered --signatures a.cpp -- {flags}");
        let plain = Ran::from(sandbox.command("sysm", &arguments).env_remove("LIBCLANG_PATH").output().unwrap());
        assert!(plain.code == 0 && plain.stdout.contains("can be a move"), "{plain:?}");
        assert_eq!(sysm(&sandbox, &arguments).stdout, plain.stdout);
    }
}
