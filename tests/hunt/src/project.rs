//! A batch's files: two units for sysm to read, and a library of which it sees only the header.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use crate::pattern::{fill, indent};

/// Each header is included by the files after it, and the library's unit sees only the library's header.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum File {
    LibraryHeader,
    LibraryUnit,
    OtherHeader,
    OtherUnit,
    Cases,
}

impl File {
    const ALL: [Self; 5] = [Self::LibraryHeader, Self::LibraryUnit, Self::OtherHeader, Self::OtherUnit, Self::Cases];

    /// A file sees the headers with a lower number.
    pub fn include_order(self) -> u8 {
        match self {
            Self::LibraryHeader => 0,
            Self::LibraryUnit => 1,
            Self::OtherHeader => 2,
            Self::OtherUnit => 3,
            Self::Cases => 4,
        }
    }

    pub fn path(self) -> &'static str {
        match self {
            Self::LibraryHeader => "lib/library.hpp",
            Self::LibraryUnit => "lib/library.cpp",
            Self::OtherHeader => "src/other.hpp",
            Self::OtherUnit => "src/other.cpp",
            Self::Cases => "src/cases.cpp",
        }
    }

    pub fn prelude(self) -> &'static str {
        match self {
            Self::LibraryHeader => include_str!("cpp/library.hpp"),
            Self::LibraryUnit => include_str!("cpp/library.cpp"),
            Self::OtherHeader => include_str!("cpp/other.hpp"),
            Self::OtherUnit | Self::Cases => "#include \"other.hpp\"\n",
        }
    }
}

/// Ends the line of a function's site, before the function's name.
pub const SITE_MARK: &str = " // site of ";

#[derive(Default)]
pub struct Project {
    texts: HashMap<File, String>,
    names: HashMap<Vec<(File, String)>, String>,
    functions: Vec<String>,
}

impl Project {
    /// Adds definitions, and returns the name that `$N` has in them. Cases share those that are alike, which spares
    /// the compilers most instantiations.
    pub fn define(&mut self, stem: &str, definitions: Vec<(File, String)>) -> String {
        let fresh = format!("{stem}{}", self.names.len());
        let name = self.names.entry(definitions).or_insert_with_key(|definitions| {
            for (file, text) in definitions {
                *self.texts.entry(*file).or_default() += &indent(&fill(text, &[("N", &fresh)]));
            }
            fresh
        });
        name.clone()
    }

    /// Adds code that defines `void name()`, for `main` to call.
    pub fn add_function(&mut self, name: String, code: &str) {
        *self.texts.entry(File::Cases).or_default() += &indent(code);
        self.functions.push(name);
    }

    /// The generated code, without the preludes.
    pub fn listing(&self) -> String {
        let files = File::ALL.into_iter().filter(|&file| !self.text(file).is_empty());
        files.map(|file| format!("// {}\n{}", file.path(), self.text(file))).collect()
    }

    fn text(&self, file: File) -> &str {
        self.texts.get(&file).map_or("", String::as_str)
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        self.write_with(folder, File::prelude)
    }

    pub fn write_with(&self, folder: &Path, prelude: fn(File) -> &'static str) -> io::Result<()> {
        fs::create_dir_all(folder.join("src"))?;
        fs::create_dir_all(folder.join("lib"))?;
        let calls: String = self.functions.iter().map(|name| format!("    {name}();\n")).collect();
        for file in File::ALL {
            let text = self.text(file);
            let main =
                if file == File::Cases { format!("int main() {{\n{calls}    return 0;\n}}\n") } else { "".into() };
            fs::write(folder.join(file.path()), format!("{}\n{text}{main}", prelude(file)))?;
        }
        let runs: String = self.functions.iter().map(|name| format!("RUN({name})\n")).collect();
        fs::write(folder.join("functions.inc"), runs)?;
        fs::write(folder.join("judge.cpp"), include_str!("cpp/judge.cpp"))
    }
}

/// The line of each function's site, as it is now on disk.
pub fn read_sites(folder: &Path) -> io::Result<HashMap<String, String>> {
    let text = fs::read_to_string(folder.join(File::Cases.path()))?;
    let sites = text.lines().filter_map(|line| line.split_once(SITE_MARK));
    Ok(sites.map(|(code, function)| (function.to_owned(), code.trim().to_owned())).collect())
}
