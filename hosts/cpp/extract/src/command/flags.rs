//! From a command line for GCC or clang to flags for libclang. Every flag is kept unless it is listed here.

use std::io;
use std::path::Path;

use super::error::CommandError;
use super::intel;
use super::paths::read_regular_file;

/// Response files may name each other, and so themselves.
const MAX_RESPONSE_FILES: usize = 64;

/// These write files, run or load code, or only concern linking and messages. Each takes the next word as its value.
#[rustfmt::skip]
const DROPPED_WITH_VALUE: &[&str] = &[
    "-o", "--output", "-x", "--language", "-MF", "-MT", "-MQ", "-MJ", "-dependency-file", "-dependency-dot",
    "-header-include-file", "-module-dependency-dir", "--serialize-diagnostics", "-serialize-diagnostics",
    "-serialize-diagnostic-file", "-diagnostic-log-file", "-gen-cdb-fragment-path", "-index-store-path", "-aux-info",
    "-dumpbase", "-dumpbase-ext", "-dumpdir", "-load", "-plugin", "-add-plugin", "-mllvm", "--config", "-wrapper",
    "-specs", "--specs", "--param", "-Xlinker", "-Xassembler", "-Xanalyzer", "-L", "-l", "-T", "-z", "-u", "-framework",
    "-working-directory", "-resource-dir", "-B", "--prefix", "-ccc-install-dir", "-ccc-gcc-name", "-ccc-arcmt-migrate",
    "-ccc-objcmt-migrate", "-arcmt-migrate-report-output", "-mt-migrate-directory", "-fmodules-user-build-path",
    "-fmodule-implementation-of", "-fdebug-compilation-dir", "-Xarch_device", "-Xopenmp-target", "-Xcuda-ptxas",
    "-Xcuda-fatbinary", "-mmlir", "-fp-model",
];

/// Dropped flags that take no value.
#[rustfmt::skip]
const DROPPED: &[&str] = &[
    "--", "-c", "-S", "-E", "-P", "-C", "-CC", "-H", "-v", "-###", "-w", "-pipe", "-shared", "-rdynamic", "-pg",
    "--coverage", "--analyze", "--precompile", "--verbose", "--help", "--version", "-fsyntax-only", "-ftest-coverage",
    "-fstack-usage", "-fno-pch-timestamp", "-fpreprocessed", "-fdirectives-only", "-fdelayed-template-parsing",
    "-Xarch_host", "-fdriver-only", "-fkeep-system-includes", "-fminimize-whitespace", "-fimplicit-modules",
    // These need `-flto`.
    "-fwhole-program-vtables", "-fvirtual-function-elimination",
];

/// How other dropped flags begin.
#[rustfmt::skip]
const DROPPED_FAMILIES: &[&str] = &[
    "-M", "-W", "-L", "-l", "-x", "-g", "-o", "-d", "-pedantic", "--pedantic", "--output=", "--language=", "--write-",
    "--dependencies", "--user-dependencies", "-save-", "--save-", "-print-", "--print-", "-emit-", "-plugin-arg-",
    "-stats-file", "--config", "-specs=", "--specs=", "--param=", "--driver-mode=", "-working-directory=",
    "-resource-dir=", "-fplugin", "-fpass-plugin", "-fpch-", "-fmodule", "-fprebuilt-", "-fdeps-", "-fdump-", "-flto",
    "-fuse-ld", "-fprofile-", "-fauto-profile", "-fcoverage-", "-fsanitize-", "-fno-sanitize-", "-ftime-", "-fopt-info",
    "-fsave-optimization-record", "-foptimization-record", "-fproc-stat-report", "-fcrash-diagnostics", "-fdiagnostics-",
    "-fno-diagnostics-", "-fcolor-", "-fansi-escape-codes", "-fmessage-length", "-fno-show-", "-fmax-errors",
    "-ferror-limit", "-fdebug-", "-ffile-prefix-map", "-fmacro-prefix-map", "-fcallgraph-info", "-mtune=",
    "-mfunction-return=", "-mindirect-branch", "-fcf-protection=check", "-mstack-protector-guard", "-fxray-",
    "-fzero-call-used-regs", "-ftls-model", "-mfpu=auto",
    "-fmemory-profile", "-fcs-profile-", "-fcreate-profile", "-fexperimental-sanitize-", "-fthinlto-", "-fthin-link-",
    "--print", "--serialize-", "--migrate", "-ccc-", "-arcmt-", "-objcmt-", "-fixit", "-index-",
    // To find a device, the driver runs a program. Only the host's side of the code is read.
    "-B", "--prefix=", "--offload", "--no-offload", "-foffload", "-fopenmp-targets", "-Xopenmp-target", "--amdgpu-",
    "--nvptx-", "--cuda-gpu-arch", "--hipstdpar", "--hipspv-", "--ptxas-path", "--dxv-path", "--ld-path",
];

/// Sanitizers that need `-flto` or another flag, and that no code can test for.
const DROPPED_SANITIZERS: &[&str] = &["cfi", "pointer-compare", "pointer-subtract"];

/// These are kept with the next word, whatever that looks like.
#[rustfmt::skip]
const KEPT_WITH_VALUE: &[&str] = &[
    "-I", "-D", "-U", "-F", "-A", "-include", "--include", "-imacros", "--imacros", "-include-pch", "-isystem",
    "-iquote", "-idirafter", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-iwithsysroot", "-iframework",
    "-isysroot", "--sysroot", "-cxx-isystem", "-stdlib++-isystem", "-ivfsoverlay", "-arch",
    "--include-directory", "--define-macro", "--undefine-macro", "-Xmicrosoft-windows-sys-root",
];

/// Their values may begin with `@`, and name no response file.
const LINKER_PATHS: &[&str] = &["-Xlinker", "-rpath", "-install_name"];

/// The extensions of what a compiler takes as input, besides C and C++.
const INPUTS: &[&str] = &["o", "obj", "a", "so", "lib", "dylib", "s", "gch", "pch"];

/// Whether the word after `flag` is its value.
pub fn takes_value(flag: &str) -> bool {
    [KEPT_WITH_VALUE, DROPPED_WITH_VALUE, &["-Xclang", "-Xpreprocessor", "-target"]]
        .iter()
        .any(|list| list.contains(&flag))
}

/// `words`, with the contents of each `@file` in its place. libclang would silently ignore those.
pub(super) fn expand(words: &[String], directory: &Path) -> Result<Vec<String>, CommandError> {
    let (mut pending, mut expanded, mut opened) = (Vec::from_iter(words.iter().rev().cloned()), Vec::new(), 0);
    while let Some(word) = pending.pop() {
        let is_value = expanded.last().is_some_and(|flag: &String| LINKER_PATHS.contains(&flag.as_str()));
        if is_value || !word.starts_with('@') {
            expanded.push(word);
            continue;
        }
        let name = &word[1..];
        // CMake's build writes this list of a unit's modules, which is empty for a unit that has none.
        if name.ends_with(".modmap") && !directory.join(name).exists() {
            continue;
        }
        opened += 1;
        let listed = if opened > MAX_RESPONSE_FILES {
            Err(io::Error::other("it names itself"))
        } else {
            words_in(directory, name)
        };
        let listed = listed.map_err(|why| CommandError::BadResponseFile(name.into(), why.into()))?;
        pending.extend(listed.into_iter().rev());
    }
    Ok(expanded)
}

fn words_in(directory: &Path, name: &str) -> io::Result<Vec<String>> {
    let text = read_regular_file(&directory.join(name))?;
    // Unlike in a shell, `#` starts no comment.
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('#', "\0");
    Ok(shlex::split(&text)
        .ok_or(io::Error::other("a quote isn't closed"))?
        .iter()
        .map(|word| word.replace('\0', "#"))
        .collect())
}

/// The flags among `words` that clang should get.
pub(super) fn for_clang(words: &[String]) -> Vec<String> {
    // A flag that is passed through to the front end may span several words, so each group is filtered by itself.
    let (mut own, mut preprocessor, mut front_end) = (Vec::new(), Vec::new(), Vec::new());
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match word {
            "-Xclang" => front_end.extend(words.next()),
            "-Xpreprocessor" => preprocessor.extend(words.next()),
            // Only clang's front end takes GCC's flag, and before C++20 it doesn't define GCC's macro.
            "-fcoroutines" => front_end.extend([word, "-D__cpp_impl_coroutine=201902L"]),
            _ if let Some(flag) = word.strip_prefix("-Xclang=") => front_end.push(flag),
            _ if let Some(list) = word.strip_prefix("-Wp,") => preprocessor.extend(list.split(',')),
            _ if let Some(flag) = intel::translate(word) => own.push(flag),
            _ => {
                own.push(word);
                if takes_value(word) {
                    own.extend(words.next());
                }
            }
        }
    }
    // For the preprocessor itself, these two name a file.
    let preprocessor = preprocessor.into_iter().map(|flag| if matches!(flag, "-MD" | "-MMD") { "-MF" } else { flag });
    let mut flags = Vec::new();
    for flag in kept_flags(own) {
        // Given to the driver, `-include` would pick up GCC's precompiled header beside the file.
        let is_raw = matches!(&*flag[0], "-include" | "-include-pch");
        if is_raw { flags.extend(pass_through("-Xclang", flag)) } else { flags.extend(flag) }
    }
    flags.extend(kept_flags(preprocessor).into_iter().flat_map(|flag| pass_through("-Xpreprocessor", flag)));
    flags.extend(kept_flags(front_end).into_iter().flat_map(|flag| pass_through("-Xclang", flag)));
    flags
}

/// `words`, less the flags that ask for a dependency file, which a build's `CXXFLAGS` often have.
pub(super) fn without_dependency_files(words: Vec<String>) -> Vec<String> {
    let (mut words, mut kept) = (words.into_iter(), Vec::new());
    while let Some(word) = words.next() {
        let value = if takes_value(&word) { words.next() } else { None };
        if !word.starts_with("-M") && !word.starts_with("-Wp,-M") {
            kept.extend([word].into_iter().chain(value));
        }
    }
    kept
}

/// clang reads more flags from a file that is named after the target, and takes a name with a `/` as that file's path.
pub(super) fn names_file_as_target(flag: &str) -> bool {
    flag.starts_with("--target=") && flag.contains('/')
}

fn is_dropped(word: &str) -> bool {
    DROPPED_WITH_VALUE.contains(&word)
        || DROPPED.contains(&word)
        || names_file_as_target(word)
        || DROPPED_FAMILIES.iter().any(|start| word.starts_with(start))
}

fn pass_through(to: &str, flag: Vec<String>) -> impl Iterator<Item = String> {
    flag.into_iter().flat_map(move |word| [to.to_owned(), word])
}

/// Each flag that stays, with its value.
fn kept_flags<'w>(words: impl IntoIterator<Item = &'w str>) -> Vec<Vec<String>> {
    let (mut words, mut kept) = (words.into_iter(), Vec::<Vec<String>>::new());
    let mut follows_kept_flag = false;
    while let Some(word) = words.next() {
        let count = kept.len();
        let joined_include = word.strip_prefix("--include=").or(word.strip_prefix("-include"));
        match word {
            _ if DROPPED_WITH_VALUE.contains(&word) || word.starts_with("-plugin-arg-") => drop(words.next()),
            _ if KEPT_WITH_VALUE.contains(&word) => {
                let word = if word == "--include" { "-include" } else { word };
                // If clang takes the flag as the value of an earlier one, it takes this value as a flag.
                let value = words.next().filter(|value| !is_dropped(value));
                kept.extend(value.map(|value| vec![word.into(), value.into()]));
            }
            "-target" => {
                let flag = words.next().map(|target| format!("--target={target}"));
                kept.extend(flag.filter(|flag| !is_dropped(flag)).map(|flag| vec![flag]));
            }
            // GCC names both cores of a big.LITTLE processor, which have the same instructions.
            _ if let Some((big, little)) = word.split_once(".cortex-").filter(|_| word.starts_with("-mcpu=")) => {
                kept.push(vec![format!("{big}{}", little.find('+').map_or("", |at| &little[at..]))]);
            }
            "--std" => kept.extend(words.next().map(|standard| vec![format!("-std={standard}")])),
            _ if let Some(list) = word.strip_prefix("-fsanitize=") => {
                let is_kept = |name: &&str| !DROPPED_SANITIZERS.iter().any(|start| name.starts_with(start));
                kept.extend(list.split(',').filter(is_kept).map(|name| vec![format!("-fsanitize={name}")]));
            }
            _ if let Some(file) = joined_include => kept.push(vec!["-include".into(), file.into()]),
            "-ansi" => kept.push(vec!["-std=c++98".into()]),
            // sysm chooses its own warnings, but one that the build disables must not be an error.
            _ if let Some(warning) = word.strip_prefix("-Wno-").filter(|&warning| warning != "error") => {
                kept.push(vec![format!("-Wno-error={}", warning.trim_start_matches("error="))]);
            }
            _ if is_dropped(word) => {}
            _ if word.starts_with('-') => kept.push(vec![word.into()]),
            _ if follows_kept_flag && !is_input(Path::new(word)) => kept[count - 1].push(word.into()),
            _ => {}
        }
        follows_kept_flag = kept.len() > count && !kept[count][0].contains('=') && kept[count].len() == 1;
    }
    kept
}

fn is_input(path: &Path) -> bool {
    super::is_source(path)
        || super::is_header(path)
        || super::is_c_source(path)
        || super::paths::has_extension(path, INPUTS)
}

/// The value of each of these `options` among flags for clang, even if it is passed through to the front end.
pub(super) fn values_of<'f>(options: &[&str], flags: &'f [String]) -> impl Iterator<Item = &'f str> {
    let is_value = |word: &&str| !matches!(*word, "-Xclang" | "-Xpreprocessor");
    let found = flags.iter().enumerate().filter(|(_, flag)| options.contains(&flag.as_str()));
    found.filter_map(move |(at, _)| flags[at + 1..].iter().map(String::as_str).find(is_value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filtered(line: &str) -> String {
        for_clang(&shlex::split(line).unwrap()).join(" ")
    }

    #[test]
    fn flags_that_bear_on_meaning_stay_in_order() {
        let line = "-DA=1 -I inc -mbmi2 -fopenmp --gcc-toolchain=/opt -fno-rtti -frtti -fnew-in-2030 -std=gnu++1y";
        assert_eq!(filtered(&format!("{line} -Werror -MF -Dx.d -o a.o -c a.cpp -g3")), line);
    }

    #[test]
    fn flags_for_the_front_end_are_filtered_too() {
        assert_eq!(filtered("-Wp,-MD,a.d,-DX -Wl,-z,now"), "-Xpreprocessor -DX");
        assert_eq!(filtered("--include=p.h"), "-Xclang -include -Xclang p.h");
        assert_eq!(filtered("-Xclang -load -Xclang p.so -Xclang -add-plugin -Xclang p -fplugin=p.so --config=c"), "");
        assert_eq!(filtered("-Xclang -target-feature -Xclang +avx"), "-Xclang -target-feature -Xclang +avx");
    }

    #[test]
    fn no_spelling_of_a_flag_that_writes_or_runs_stays() {
        let lines = [
            "--offload-arch=native --amdgpu-arch-tool=./x --nvptx-arch-tool=./x -fopenmp-targets=nvptx64 -Bbin -B bin",
            "--prefix=bin --prefix bin -ccc-install-dir bin --config x --config-user-dir=. -fpass-plugin=x",
            "-fmodules -fmodules-cache-path=x -Xclang=-fmodules -MJx -MJ x -Xarch_host -MD -gen-cdb-fragment-path x",
            "-Wp,-dependency-file,x -Xpreprocessor -header-include-file -Xpreprocessor x --serialize-diagnostics=x",
            "-I -MJx -Xclang -D -Xclang -stats-file=x --target=./x -target ../x",
        ];
        assert_eq!(lines.map(filtered), [""; 5]);
    }

    #[test]
    fn flags_that_need_a_dropped_one_go_with_it() {
        let line = "-flto -fwhole-program-vtables -fsanitize=cfi -fsanitize=cfi-vcall,address -fno-sanitize-trap=cfi";
        assert_eq!(filtered(line), "-fsanitize=address");
    }

    #[test]
    fn a_forced_include_is_found_however_it_is_passed() {
        let flags = shlex::split("-include a -Xclang -include -Xclang b -Xpreprocessor -include -Xpreprocessor c -I d");
        assert_eq!(Vec::from_iter(values_of(&["-include"], &flags.unwrap())), ["a", "b", "c"]);
    }

    #[test]
    fn a_response_file_is_read_whole_or_refused() {
        let folder = tempfile::tempdir().unwrap();
        let files: [(&str, &[u8]); 5] = [
            ("a", b"\xef\xbb\xbf-DA\r\n@b\r\n"),
            ("b", b"-I #x '-DB=1 2'"),
            ("itself", b"@itself @itself"),
            ("latin", b"-DA=caf\xe9"),
            ("open", b"'-DA"),
        ];
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let expanded = |line: &str| expand(&shlex::split(line).unwrap(), folder.path());
        assert_eq!(
            expanded("@a.o.modmap @a -Xlinker @rpath").unwrap(),
            ["-DA", "-I", "#x", "-DB=1 2", "-Xlinker", "@rpath"]
        );
        for name in ["itself", "latin", "open", "missing", "/dev/null"] {
            assert!(expanded(&format!("@{name}")).unwrap_err().to_string().contains(name));
        }
    }
}
