//! Precompiled headers, which sysm reads as the text that they were made from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The header behind each precompiled one that the build makes, by the latter's name less `.gch` or `.pch`.
#[derive(Debug, Default)]
pub(super) struct Precompiled(BTreeMap<PathBuf, PathBuf>);

impl Precompiled {
    /// Notes that the build compiles `header` to `output`. Both are absolute.
    pub fn add(&mut self, header: &Path, output: &Path) {
        self.0.insert(output.with_extension(""), header.into());
    }

    /// Has `flags` include each header that they name only by its precompiled form.
    pub fn resolve(&self, flags: &mut Vec<String>, directory: &Path) {
        let folders = include_folders(flags, directory);
        let mut index = 0;
        while let Some([_, flag, _, name]) = flags.get_mut(index..index + 4) {
            let found = match flag.as_str() {
                "-include" => folders.iter().find_map(|folder| self.0.get(&folder.join(&*name))).cloned(),
                "-include-pch" => {
                    let stem = directory.join(&*name).with_extension("");
                    self.0.get(&stem).cloned().or(Some(stem))
                }
                _ => None,
            };
            let is_useless = |header: &PathBuf| flag == "-include-pch" && !header.is_file();
            let is_dropped = found.as_ref().is_some_and(is_useless);
            if let Some(header) = found {
                (*flag, *name) = ("-include".into(), header.display().to_string());
            }
            let (this, earlier) = (&flags[index..index + 4], &flags[..index]);
            // CMake names the header both ways, and it need have no include guard.
            if is_dropped || (this[1] == "-include" && earlier.windows(4).any(|other| other == this)) {
                flags.drain(index..index + 4);
            } else {
                index += 1;
            }
        }
    }
}

fn include_folders(flags: &[String], directory: &Path) -> Vec<PathBuf> {
    let separate = flags.windows(2).filter(|pair| pair[0] == "-I").map(|pair| pair[1].as_str());
    let joined = flags.iter().filter_map(|flag| flag.strip_prefix("-I"));
    [""].into_iter().chain(separate).chain(joined).map(|folder| directory.join(folder)).collect()
}

/// `text` with each `#pragma … system_header` blanked, if it has any.
pub(super) fn without_system_pragmas(text: &[u8]) -> Option<Vec<u8>> {
    let is_pragma = |line: &[u8]| {
        let line = String::from_utf8_lossy(line);
        let words = line.trim_start().strip_prefix('#').map(|rest| Vec::from_iter(rest.split_whitespace()));
        matches!(words.as_deref(), Some(["pragma", "GCC" | "clang", "system_header"] | ["pragma", "system_header"]))
    };
    let lines = text.split(|&byte| byte == b'\n');
    let blank = |line: &[u8]| if is_pragma(line) { vec![b' '; line.len()] } else { line.to_vec() };
    Some(Vec::from_iter(lines.map(blank)).join(&b'\n')).filter(|patched| patched != text)
}
