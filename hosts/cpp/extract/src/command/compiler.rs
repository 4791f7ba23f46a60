//! What the compiler that a database names implies: its target, its system headers and its default standard.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::error::CommandError;
use super::flags::{names_file_as_target, takes_value};
use super::paths::Language;

/// Programs that run the compiler which is named after them.
const LAUNCHERS: &[&str] = &["ccache", "sccache", "distcc", "icecc", "buildcache", "gomacc", "env"];

/// The flags that change which system headers a compiler uses, by how they begin. No other flag from a database is
/// passed to a compiler that is run.
const HEADER_SEARCH_FLAGS: &[&str] =
    &["--sysroot=", "-isysroot", "--target=", "--gcc-toolchain=", "-stdlib=", "-nostdinc", "-m32", "-m64"];

/// The compilers of a build. One is run only if the user allows it, since a database may name any program.
#[derive(Debug, Default)]
pub struct Compilers {
    allowed: GlobSet,
    known: BTreeMap<(PathBuf, Vec<String>, Language), Result<Implied, CommandError>>,
}

/// The flags that make clang act as another compiler does by itself.
#[derive(Clone, Debug, Default)]
pub(super) struct Implied {
    /// These go first, so that the command's own flags override them.
    pub defaults: Vec<String>,
    /// These go last, as system folders do.
    pub folders: Vec<String>,
}

/// A compiler's file name, such as `aarch64-linux-gnu-g++-12`.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Name<'n> {
    target: Option<&'n str>,
    driver: &'n str,
    version: Option<u32>,
}

impl<'n> Name<'n> {
    pub fn of(program: &'n Path) -> Self {
        let name = program.file_name().and_then(|name| name.to_str()).unwrap_or_default().trim_end_matches(".exe");
        let parts = Vec::from_iter(name.split('-'));
        let is_driver = |part: &&str| matches!(*part, "gcc" | "g++" | "cc" | "c++" | "clang" | "clang++" | "cl");
        let Some(at) = parts.iter().rposition(is_driver) else { return Name::default() };
        let is_target = at > 0 && parts[0].parse::<target_lexicon::Architecture>().is_ok();
        Name {
            target: is_target.then(|| &name[..parts[..at].join("-").len()]),
            driver: parts[at],
            version: parts[at + 1..].iter().find_map(|part| part.split('.').next()?.parse().ok()),
        }
    }

    pub fn is_msvc(&self) -> bool {
        self.driver == "cl"
    }

    /// Such a driver compiles a `.c` file as C++.
    pub fn is_for_cpp(&self) -> bool {
        self.driver.ends_with("++")
    }

    fn default_standard(&self) -> Option<u32> {
        let first_with_17 = match self.driver {
            "gcc" | "g++" => 11,
            "clang" | "clang++" => 16,
            _ => return None,
        };
        self.version.map(|version| match version {
            ..6 => 98,
            16.. if first_with_17 == 11 => 20,
            _ if version < first_with_17 => 14,
            _ => 17,
        })
    }
}

/// How many of `words` come before the compiler's name.
pub(super) fn count_launchers(words: &[String]) -> usize {
    let is_launcher = |word: &String| {
        let stem = Path::new(word).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        LAUNCHERS.contains(&stem) || (word.contains('=') && !word.starts_with(['-', '/']))
    };
    // A launcher may also stand in for the compiler.
    words.windows(2).take_while(|pair| is_launcher(&pair[0]) && !pair[1].starts_with('-')).count()
}

impl Compilers {
    /// Allows running the compilers whose absolute paths match one of `globs`.
    pub fn allowing(globs: &[String]) -> Result<Self, CommandError> {
        let mut allowed = GlobSetBuilder::new();
        for glob in globs {
            if !glob.starts_with('/') && !glob.starts_with("**") {
                return Err(CommandError::RelativeGlob(glob.clone()));
            }
            allowed.add(GlobBuilder::new(glob).literal_separator(true).build()?);
        }
        Ok(Compilers { allowed: allowed.build()?, known: BTreeMap::new() })
    }

    pub(super) fn implied(
        &mut self,
        word: &str,
        directory: &Path,
        flags: &[String],
        language: Language,
    ) -> Result<Implied, CommandError> {
        let program = if word.contains('/') { directory.join(word) } else { word.into() };
        let key = (program, search_flags(flags), language);
        let find = |(program, search_flags, _): &(PathBuf, Vec<String>, Language)| {
            let found = which::which(program).ok();
            // `/usr/bin/../../tmp/x` must not pass for something in `/usr/bin`.
            let plain =
                found.as_ref().and_then(|path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)));
            let is_direct = |path: &&PathBuf| path.components().all(|part| part != std::path::Component::ParentDir);
            match plain.iter().chain(found.iter().filter(is_direct)).find(|path| self.allowed.is_match(path)) {
                Some(path) => ask(path, directory, search_flags, language),
                None => Ok(from_name(found.as_ref().unwrap_or(program), search_flags)),
            }
        };
        self.known.entry(key).or_insert_with_key(find).clone()
    }
}

/// Each is one word, so that no compiler takes a value for a flag or a response file.
fn search_flags(flags: &[String]) -> Vec<String> {
    let (mut words, mut found) = (flags.iter(), Vec::new());
    while let Some(word) = words.next() {
        let value = if takes_value(word) { words.next() } else { None };
        found.push(match (word.as_str(), value) {
            ("--sysroot", Some(value)) => format!("--sysroot={value}"),
            ("-target", Some(value)) => format!("--target={value}"),
            ("-isysroot", Some(value)) if !value.is_empty() && !value.starts_with('@') => format!("-isysroot{value}"),
            (_, None) if !word.starts_with("-isysroot@") => word.clone(),
            _ => continue,
        });
    }
    found.retain(|flag| HEADER_SEARCH_FLAGS.iter().any(|start| flag.starts_with(start)) && !names_file_as_target(flag));
    found
}

/// What can be told without running it. `c++` is usually a link to a name that says more.
fn from_name(program: &Path, search_flags: &[String]) -> Implied {
    let real = program.canonicalize().unwrap_or_else(|_| program.into());
    let (given, linked) = (Name::of(program), Name::of(&real));
    let name = if given.version.is_none() && !linked.driver.is_empty() { &linked } else { &given };
    // Debian has the version of clang in the name of its folder.
    let folder_version = real.iter().find_map(|part| part.to_str()?.strip_prefix("llvm-")?.parse().ok());
    let name = Name { target: given.target.or(name.target), version: name.version.or(folder_version), ..*name };
    let mut defaults = Vec::from_iter(name.default_standard().map(|year| format!("-std=gnu++{year}")));
    defaults.extend(name.target.map(|target| format!("--target={target}")));
    if real.is_absolute()
        && search_flags.is_empty()
        && matches!(name.driver, "gcc" | "g++")
        && let Some(prefix) = real.parent().and_then(Path::parent)
    {
        let installation = |folder: &str| Some(prefix.join(folder).join(name.target?).join(name.version?.to_string()));
        match ["lib/gcc", "lib/gcc-cross"]
            .into_iter()
            .filter_map(installation)
            .find(|it| it.join("crtbegin.o").exists())
        {
            Some(installation) => defaults.push(format!("--gcc-install-dir={}", installation.display())),
            None if prefix.join("lib/gcc").is_dir() => defaults.push(format!("--gcc-toolchain={}", prefix.display())),
            None => {}
        }
    }
    Implied { defaults, folders: Vec::new() }
}

fn ask(program: &Path, directory: &Path, search_flags: &[String], language: Language) -> Result<Implied, CommandError> {
    let run = |arguments: &[&str]| {
        let mut command = std::process::Command::new(program);
        command.args(search_flags).args(arguments).current_dir(directory).env("LC_ALL", "C").stdin(Stdio::null());
        let output = command.output().map_err(|error| CommandError::NoCompiler(program.into(), error.into()))?;
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if output.status.success() { Ok(texts) } else { Err(CommandError::CompilerFailed(program.into())) }
    };
    let [macros, stderr] = run(&["-E", "-dM", "-v", "-x", language.name(), "-"])?;
    let built_in =
        run(&["-print-file-name=include"]).ok().and_then(|[folder, _]| Path::new(folder.trim()).canonicalize().ok());
    let target = stderr.lines().find_map(|line| line.strip_prefix("Target: "));
    let mut implied =
        Implied { defaults: Vec::from_iter(target.map(|it| format!("--target={it}"))), folders: Vec::new() };
    if let Some(date) = macros.lines().find_map(|line| line.strip_prefix("#define __cplusplus ")) {
        let years = [("202303", 26), ("2021", 23), ("201704", 20), ("201403", 17), ("201104", 14), ("2011", 11)];
        let year = years.iter().find(|(first, _)| date >= *first && date.len() > 1).map_or(98, |&(_, year)| year);
        let dialect = if macros.contains("#define __STRICT_ANSI__") { "c" } else { "gnu" };
        implied.defaults.push(format!("-std={dialect}++{year}"));
    }
    let listed = stderr.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
    for folder in listed.take_while(|line| line.starts_with(' ')).map(str::trim) {
        // Another compiler's `stddef.h` and intrinsics are only for what clang's own lack.
        let is_built_in = built_in.is_some() && Path::new(folder).canonicalize().ok() == built_in;
        let (flag, folder) = match folder.strip_suffix(" (framework directory)") {
            Some(framework) => ("-iframework", framework),
            None => (if is_built_in { "-idirafter" } else { "-isystem" }, folder),
        };
        implied.folders.extend([flag, folder].map(String::from));
    }
    if !implied.folders.is_empty() {
        implied.defaults.push("-nostdlibinc".into());
    }
    Ok(implied)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compiler_that_is_run_gets_nothing_that_leads_to_more_flags() {
        let line = "-target -specs=x --sysroot @x -isysroot @x -isysroot sdk --target=./evil -D -m32 -Bbin -m64";
        let flags = search_flags(&shlex::split(line).unwrap());
        assert_eq!(flags, ["--target=-specs=x", "--sysroot=@x", "-isysrootsdk", "-m64"]);
    }

    #[test]
    fn a_name_gives_the_target_and_the_standard() {
        let defaults = |name: &str| from_name(&Path::new("/nowhere/bin").join(name), &[]).defaults.join(" ");
        assert_eq!(defaults("aarch64-linux-gnu-g++-9"), "-std=gnu++14 --target=aarch64-linux-gnu");
        assert_eq!(defaults("arm-none-eabi-g++"), "--target=arm-none-eabi");
        assert_eq!(defaults("x86_64-w64-mingw32-g++-posix"), "--target=x86_64-w64-mingw32");
        assert_eq!(defaults("g++-4.9"), "-std=gnu++98");
        assert_eq!(defaults("clang++-15"), "-std=gnu++14");
        assert_eq!(defaults("clang++-16"), "-std=gnu++17");
        assert_eq!([defaults("afl-g++"), defaults("mpicxx")], ["", ""]);
    }
}
