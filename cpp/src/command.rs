//! How a file is compiled: compilation databases, and the part of another compiler's flags that clang needs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const SOURCES: &[&str] = &["cpp", "cc", "cxx", "c++"];
const HEADERS: &[&str] = &["h", "hpp", "hh", "hxx", "h++"];

/// The flags that can change what a file means. Each of the first takes a value, joined to it or after it.
const WITH_VALUE: &[&str] =
    &["-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-imacros", "-isysroot", "--sysroot", "-target", "-F"];
const BY_PREFIX: &[&str] = &[
    "-std=",
    "--std=",
    "-stdlib=",
    "--target=",
    "-nostdinc",
    "-pthread",
    "-O",
    "-m32",
    "-m64",
    "-msse",
    "-mavx",
    "-mfma",
    "-march=",
    "-fPIC",
    "-fpic",
    "-fPIE",
    "-fpie",
    "-fno-exceptions",
    "-fexceptions",
    "-fno-rtti",
    "-fchar8_t",
    "-fno-char8_t",
    "-fsigned-char",
    "-funsigned-char",
    "-fms-",
    "-fshort-",
    "-fno-operator-names",
    "-fno-access-control",
    "-fsized-deallocation",
    "-fconstexpr-depth",
    "-ftemplate-depth=",
];

/// GCC lets these pass, where clang calls them errors.
const TOLERATED: &[&str] = &[
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-function-pointer-types",
];

/// Whether `path` is named as a C++ source file is.
pub fn is_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "C" || SOURCES.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Whether `path` is named as a C source file is. Such a file is read for what its functions do, and never edited.
pub fn is_c_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "c")
}

/// Whether `path` is named as a C++ header is.
pub fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| HEADERS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// One way to compile one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Command {
    /// The file, by an absolute path.
    pub file: PathBuf,
    /// What relative paths in the flags start from.
    pub directory: PathBuf,
    /// The flags for clang, without the compiler's name or the file.
    pub flags: Vec<String>,
    pub(crate) is_alone: bool,
}

impl Command {
    /// A file outside any build. It is C++20 unless `flags` say otherwise.
    pub fn alone(file: &Path, flags: &[String]) -> Self {
        let directory = std::env::current_dir().unwrap_or_default();
        let flags = std::iter::once("-std=gnu++20".to_owned()).chain(flags.iter().cloned()).collect();
        Command { file: directory.join(file), directory, flags, is_alone: true }
    }

    /// Whether it is of no build, so that the files given with it are all that there is.
    pub fn is_alone(&self) -> bool {
        self.is_alone
    }

    pub(crate) fn clang_flags(&self) -> Vec<String> {
        let is_c = is_c_source(&self.file);
        let language = match is_header(&self.file) {
            true => "-xc++-header",
            false if is_c => "-xc",
            false => "-xc++",
        };
        let is_for_cpp =
            |flag: &&String| flag.starts_with("-stdlib=") || (flag.contains("std=") && flag.contains("++"));
        let directory = format!("-working-directory={}", self.directory.display());
        let own = [language, &directory, "-fno-spell-checking", "-Wall", "-Wextra", "-Wno-error"];
        let flags = self.flags.iter().filter(|flag| !(is_c && is_for_cpp(flag))).cloned();
        flags.chain(own.iter().chain(TOLERATED).map(|&flag| flag.into())).collect()
    }

    /// The last two digits of the standard's year, with 3 for anything before C++11.
    pub(crate) fn standard(&self) -> u32 {
        let named = self
            .flags
            .iter()
            .rev()
            .find_map(|flag| flag.trim_start_matches('-').strip_prefix("std=")?.split("++").nth(1));
        match named.unwrap_or("17") {
            "98" | "03" => 3,
            "0x" => 11,
            "1y" => 14,
            "1z" => 17,
            year => year.parse().unwrap_or(20),
        }
    }
}

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

/// A `compile_commands.json`.
#[derive(Debug, Default)]
pub struct Database(BTreeMap<PathBuf, Vec<Command>>);

impl Database {
    const NAME: &str = "compile_commands.json";

    /// Reads the database at `path`, or in that folder.
    pub fn open(path: &Path) -> Result<Self, String> {
        let path = if path.is_dir() { path.join(Self::NAME) } else { path.to_owned() };
        let advice = "with CMake, configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON";
        let text = std::fs::read_to_string(&path).map_err(|error| format!("{}: {error}; {advice}", path.display()))?;
        let entries: Vec<Entry> = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("{}: {error}", path.display()))?;
        let mut database = Database::default();
        for entry in entries {
            let directory = std::path::absolute(path.with_file_name("").join(entry.directory)).unwrap_or_default();
            let (file, words) = (directory.join(entry.file), entry.arguments.or_else(|| shlex::split(&entry.command?)));
            let words =
                words.ok_or_else(|| format!("{}: the command for {} can't be read", path.display(), file.display()))?;
            let command = Command {
                flags: meaningful(&words, &directory),
                file: file.canonicalize().unwrap_or(file),
                directory,
                is_alone: false,
            };
            let known = database.0.entry(command.file.clone()).or_default();
            if known.iter().all(|other| other.flags != command.flags) {
                known.push(command);
            }
        }
        database.0.retain(|file, _| is_source(file) || is_header(file) || is_c_source(file));
        Ok(database)
    }

    /// The database in the nearest folder above `file`, or in a `build` folder there.
    pub fn near(file: &Path) -> Option<PathBuf> {
        file.ancestors()
            .skip(1)
            .flat_map(|folder| [folder.join(Self::NAME), folder.join("build").join(Self::NAME)])
            .find(|path| path.is_file())
    }

    /// Each distinct way that the build compiles `file`, which is a canonical path.
    pub fn commands(&self, file: &Path) -> &[Command] {
        self.0.get(file).map_or(&[], Vec::as_slice)
    }

    /// The C and C++ files that the build compiles, by their canonical paths.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// For a file that the build doesn't compile: the flags of its nearest neighbour.
    pub fn guess(&self, file: &Path) -> Option<Command> {
        let closeness = |other: &Path| {
            (other.file_stem() == file.file_stem(), other.iter().zip(file).take_while(|(a, b)| a == b).count())
        };
        let (_, commands) = self
            .0
            .iter()
            .rev()
            .filter(|(other, _)| is_c_source(other) == is_c_source(file))
            .max_by_key(|(other, _)| closeness(other))?;
        Some(Command { file: file.to_owned(), ..commands.first()?.clone() })
    }
}

/// The flags of a compiler's command line that bear on meaning. A list of what to keep is safe
/// against every flag that only GCC knows.
fn meaningful(words: &[String], directory: &Path) -> Vec<String> {
    let expand = |word: &String| {
        let listed = word.strip_prefix('@').and_then(|name| std::fs::read_to_string(directory.join(name)).ok());
        listed.and_then(|text| shlex::split(&text)).unwrap_or_else(|| vec![word.clone()])
    };
    let (mut words, mut flags) = (words.iter().skip(1).flat_map(expand).filter(|word| word != "-Xclang"), Vec::new());
    while let Some(word) = words.next() {
        if word == "-include" {
            // Given to the driver, it would pick up GCC's precompiled header beside the file.
            flags.extend(["-Xclang".into(), word, "-Xclang".into()].into_iter().chain(words.next()));
        } else if WITH_VALUE.contains(&&*word) {
            flags.extend([word].into_iter().chain(words.next()));
        } else if matches!(&*word, "-o" | "-MF" | "-MT" | "-MQ" | "-include-pch") {
            words.next();
        } else if WITH_VALUE.iter().chain(BY_PREFIX).any(|prefix| word.starts_with(prefix)) {
            flags.push(word);
        }
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_flags_that_bear_on_meaning_are_kept() {
        let line = r#"ccache g++ -DA="\"b c\"" -I inc -fno-lifetime-dse -Werror -MF -Dx.d -std=gnu++1y -include p.h -o a.o -c a.cpp"#;
        let flags = meaningful(&shlex::split(line).unwrap(), Path::new("."));
        assert_eq!(flags, ["-DA=\"b c\"", "-I", "inc", "-std=gnu++1y", "-Xclang", "-include", "-Xclang", "p.h"]);
        assert_eq!(Command { flags, ..Command::alone(Path::new("a.cpp"), &[]) }.standard(), 14);
    }
}
