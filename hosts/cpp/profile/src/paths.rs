//! Which profiled file a path in the debug information is, where the program may have been built in another folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use sysm_cpp_extract::is_source;

/// For each of `recorded`, its index in `files`, which are canonical.
pub(super) fn locate(recorded: &[&str], files: &[&Path]) -> Vec<Option<usize>> {
    let indices: BTreeMap<&Path, usize> = files.iter().copied().zip(0..).collect();
    let recorded = Vec::from_iter(recorded.iter().map(|path| without_dots(Path::new(path))));
    let find = |path: &PathBuf| match path.is_absolute() {
        true => indices.get(&*path.canonicalize().ok()?).copied(),
        // Clang leaves a path relative to the build's folder, which isn't recorded.
        false => {
            let mut ending =
                (0..files.len()).filter(|&index| path.file_name().is_some() && files[index].ends_with(path));
            ending.next().filter(|_| ending.next().is_none())
        }
    };
    let here = Vec::from_iter(recorded.iter().map(find));
    let is_built_here = here.iter().flatten().any(|&index| is_source(files[index]));
    if is_built_here {
        return here;
    }
    let Some((there, root)) = likeliest_roots(&recorded, files) else { return here };
    let moved = |path: &PathBuf| indices.get(&*root.join(path.strip_prefix(there).ok()?)).copied();
    recorded.iter().zip(here).map(|(path, here)| moved(path).or(here)).collect()
}

/// The recorded folder and the local one under which the most sources have the same paths. Headers don't count, since
/// the system has many with ordinary names.
fn likeliest_roots<'p>(recorded: &'p [PathBuf], files: &[&'p Path]) -> Option<(&'p Path, &'p Path)> {
    let mut votes = BTreeMap::<(&Path, &Path), BTreeSet<&Path>>::new();
    for path in recorded.iter().filter(|path| is_source(path)) {
        // A file that is on this machine too can only stand for one with the same text.
        let may_be_it = |file: &Path| !path.exists() || fs::read(path).ok() == fs::read(file).ok();
        for file in files.iter().filter(|file| file.file_name() == path.file_name() && may_be_it(file)) {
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
        assert_eq!(locate(&["./tests/main.cpp", "../include/string.h"], &files), [Some(1), Some(2)]);
    }

    #[test]
    fn another_file_of_the_same_name_is_not_taken_for_it() {
        let folder = tempfile::tempdir().unwrap();
        let [built, other] =
            ["built", "other"].map(|name| folder.path().canonicalize().unwrap().join(name).join("a.cpp"));
        for path in [&built, &other] {
            fs::create_dir(path.parent().unwrap()).unwrap();
            fs::write(path, path.to_str().unwrap()).unwrap();
        }
        assert_eq!(locate(&[built.to_str().unwrap()], &[&other]), [None]);
    }
}
