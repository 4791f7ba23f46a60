//! The flags of `cl` and `clang-cl`, in GCC's spelling.

/// Each takes a value, joined to it or after it.
const WITH_VALUE: &[(&str, &str)] = &[
    ("external:I", "-isystem"),
    ("imsvc", "-isystem"),
    ("winsysroot", "-Xmicrosoft-windows-sys-root"),
    ("FI", "-include"),
    ("D", "-D"),
    ("U", "-U"),
    ("I", "-I"),
];

const PLAIN: &[(&str, &str)] = &[
    ("GR", "-frtti"),
    ("GR-", "-fno-rtti"),
    ("J", "-funsigned-char"),
    ("TP", "-xc++"),
    ("openmp", "-fopenmp"),
    ("std:c++latest", "-std=c++26"),
    ("std:clatest", "-std=c23"),
    ("utf-8", "-finput-charset=utf-8"),
    ("Zc:char8_t", "-fchar8_t"),
    ("Zc:char8_t-", "-fno-char8_t"),
    ("arch:AVX", "-mavx"),
    ("arch:AVX2", "-mavx2"),
    ("MDd", "-D_DEBUG"),
    ("MTd", "-D_DEBUG"),
];

/// `source` is the word for the file, which on Unix may look like a flag.
pub(super) fn translate(words: &[String], source: impl Fn(&str) -> bool) -> Vec<String> {
    let mut flags = Vec::from(["-std=c++14", "-fms-extensions"].map(String::from));
    let mut words = words.iter().take_while(|word| !matches!(word.as_str(), "--" | "/link" | "-link"));
    let mut has_windows_headers = false;
    while let Some(word) = words.next() {
        if source(word) {
            continue;
        }
        let Some(name) = word.strip_prefix(['/', '-']) else { continue };
        let with_value = WITH_VALUE.iter().find_map(|&(start, flag)| Some((start, flag, name.strip_prefix(start)?)));
        match name {
            "Xclang" | "target" => flags.extend([format!("-{name}")].into_iter().chain(words.next().cloned())),
            _ if let Some(&(_, flag)) = PLAIN.iter().find(|(own, _)| *own == name) => flags.push(flag.into()),
            _ if let Some(flag) = name.strip_prefix("clang:") => flags.push(flag.into()),
            _ if let Some(standard) = name.strip_prefix("std:") => {
                flags.push(format!("-std={}", standard.trim_end_matches("preview")));
            }
            _ if let Some(set) = name.strip_prefix("source-charset:") => flags.push(format!("-finput-charset={set}")),
            _ if let Some((start, flag, joined)) = with_value => {
                has_windows_headers |= matches!(start, "imsvc" | "winsysroot");
                let value = if joined.is_empty() { words.next().cloned() } else { Some(joined.into()) };
                // `/DNAME#VALUE` is another way to write `=`.
                let value =
                    value.map(|it| if start == "D" && !it.contains('=') { it.replacen('#', "=", 1) } else { it });
                flags.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
            }
            _ if ["--target=", "-f", "-m"].iter().any(|start| word.starts_with(start)) => flags.push(word.clone()),
            _ => {}
        }
    }
    // With no headers for Windows, the code can only be read against this machine's.
    if has_windows_headers {
        flags.insert(0, "--target=x86_64-pc-windows-msvc".into());
    }
    flags
}
