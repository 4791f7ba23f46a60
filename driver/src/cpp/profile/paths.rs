//! Which profiled file a path in the debug information is, where the program may have been built in another folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use sysm_cpp::is_source;

/// For each of `recorded`, its index in `files`, which are canonical.
pub(super) fn locate(recorded: &[&str], files: &[&Path]) -> Vec<Option<usize>> {
    let indices: BTreeMap<&Path, usize> = files.iter().copied().zip(0..).collect();
    let here = Vec::from_iter(recorded.iter().map(|path| {
        indices.get(&*Path::new(path).canonicalize().ok().filter(|_| Path::new(path).is_absolute())?).copied()
    }));
    if here.iter().flatten().any(|&index| is_source(files[index])) {
        return here;
    }
    let recorded = Vec::from_iter(recorded.iter().map(|path| without_dots(Path::new(path))));
    let Some((there, root)) = likeliest_roots(&recorded, files) else { return here };
    recorded.iter().map(|path| indices.get(&*root.join(path.strip_prefix(there).ok()?)).copied()).collect()
}

/// The folder there and the folder here under which the most sources have the same paths. Headers have no say, since
/// the system has many with ordinary names.
fn likeliest_roots<'p>(recorded: &'p [PathBuf], files: &[&'p Path]) -> Option<(&'p Path, &'p Path)> {
    let mut votes = BTreeMap::<(&Path, &Path), BTreeSet<&Path>>::new();
    for path in recorded.iter().filter(|path| is_source(path)) {
        for file in files.iter().filter(|file| file.file_name() == path.file_name()) {
            let mut pairs = path.ancestors().zip(file.ancestors());
            let roots =
                pairs.find(|(there, here)| there.file_name().is_none() || there.file_name() != here.file_name());
            votes.entry(roots?).or_default().insert(path);
        }
    }
    let rank = |((there, _), paths): &((&Path, &Path), BTreeSet<&Path>)| {
        (paths.len(), std::cmp::Reverse(there.as_os_str().len()))
    };
    votes.into_iter().max_by_key(rank).map(|(roots, _)| roots)
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_from_another_folder_is_matched_as_a_whole() {
        let files = ["/me/app/src/main.cpp", "/me/app/tests/main.cpp", "/me/app/include/string.h"].map(Path::new);
        let recorded = ["/ci/job/build/../src/main.cpp", "/ci/job/include/string.h", "/usr/include/string.h", ""];
        assert_eq!(locate(&recorded, &files), [Some(0), Some(2), None, None]);
        assert_eq!(locate(&["./tests/main.cpp", "include/string.h"], &files), [Some(1), Some(2)]);
    }
}
