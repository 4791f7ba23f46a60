//! Units that share a preamble get the results that they would get by themselves.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use crate::project::{HEADER, MOVER, project};
use crate::sandbox::{Sandbox, files_in};

/// Other units have these headers, so the preamble does.
const USUAL: &str = "#include <chrono>\n#include <fstream>\n#include <mutex>\n#include <typeinfo>
#include <algorithm>\n#include <cmath>\n#include <limits.h>\n#include <math.h>\n#include <sstream>
#include <stdio.h>\n#include <string>\n#include <vector>\nvoid sink(std::string);\n";

/// A copy that can be a move, to end a unit with.
const COPY: &str = "\n#include <string>\nvoid sink(std::string);\nstatic void pass(std::string s) { sink(s); }\n";

/// Each has its text, and the reason that it can't share the preamble, if it can't.
type Unit<'u> = (&'u str, Option<&'u str>);

/// How each unit was read the first time, and all that the run printed.
fn run(sandbox: &Sandbox, names: &[String], shares: bool, arguments: &str) -> (BTreeMap<String, String>, String) {
    let entries = names.iter().enumerate().map(|(index, name)| {
        // Only units with the same flags share a preamble.
        let own = if shares { String::new() } else { format!("-DUNIT_{index}") };
        let command = format!("g++ -std=gnu++20 -isystem library {own} -c {name}");
        json!({"directory": sandbox.path(""), "file": name, "command": command})
    });
    sandbox.write("compile_commands.json", json!(Vec::from_iter(entries)).to_string());
    let arguments = format!("{arguments} --no-cache --output-format json");
    let output = sandbox.command("sysm", &arguments).env("SYSM_LOG", "preambles").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    let is_progress = |line: &&str| line.ends_with(|last: char| last.is_ascii_digit()) && line.contains('/');
    let (log, rest): (Vec<_>, Vec<_>) =
        errors.lines().filter(|line| !is_progress(line)).partition(|line| line.starts_with('/'));
    let how = log.iter().rev().filter_map(|line| line.split_once("/src/")?.1.split_once(": "));
    let printed = String::from_utf8(output.stdout).unwrap() + &rest.join("\n");
    (how.map(|(name, how)| (format!("src/{name}"), how.into())).collect(), printed)
}

fn assert_same(shared: &str, alone: &str) {
    assert_eq!(shared.lines().zip(alone.lines()).find(|(one, other)| one != other), None);
    assert_eq!(shared.len(), alone.len());
}

/// Reads `units` after enough `usual` ones that the preamble isn't given up. Gives what the run printed.
fn check(sandbox: &Sandbox, usual: &str, units: &[Unit<'_>]) -> String {
    // The largest go first.
    let usual = format!("{usual}/*{}*/\n", " ".repeat(1000));
    let units = [units, &vec![(&*usual, None); units.len() / 2 + 1]].concat();
    let names = Vec::from_iter((0..units.len()).map(|index| format!("src/{index}.cpp")));
    names.iter().zip(&units).for_each(|(name, (text, _))| sandbox.write(name, [text, COPY].concat()));
    let (how, printed) = run(sandbox, &names, true, "infer --refs -j 1 src");
    let mut wrong = Vec::from_iter(names.iter().map(|name| &how[name]).zip(units));
    wrong.retain(|(how, (_, reason))| !reason.map_or(*how == "shared", |reason| how.contains(reason)));
    assert_eq!(wrong, []);
    let (how, alone) = run(sandbox, &names, false, "infer --refs src");
    assert!(how.values().all(|how| how == "by itself"), "{how:?}");
    assert_same(&printed, &alone);
    assert!(printed.contains("last-copy"), "{printed}");
    printed
}

#[test]
fn text_that_would_change_a_standard_header_is_noticed() {
    let enclosed = Some("a pragma or a bracket");
    let units = [
        ("#define _GLIBCXX_ASSERTIONS\n#include <vector>", Some("`_GLIBCXX_ASSERTIONS`")),
        ("#define private public\n#include <vector>\n#undef private", Some("`private`")),
        (
            "#include <string>\n#undef __cpp_lib_three_way_comparison\n#include <vector>",
            Some("`__cpp_lib_three_way_comparison`"),
        ),
        ("#pragma pack(1)\n#include <vector>", enclosed),
        ("_Pragma(\"pack(1)\")\n#include <vector>", enclosed),
        ("#pragma pack(push, 1)\n#include <vector>\n#pragma pack(pop)", enclosed),
        ("namespace c {\n#include <limits.h>\n}", enclosed),
        ("struct A {};\nnamespace std { void iter_swap(A*, A*); }\n#include <algorithm>", Some("`iter_swap`")),
        ("#if __INCLUDE_LEVEL__ == 0\nint main() {}\n#endif", Some("`__INCLUDE_LEVEL__`")),
        ("#pragma GCC system_header", Some("doesn't include")),
        ("#pragma pack(push)\n#pragma pack(1)\nstruct A {};\n#pragma pack(pop)\n#include <vector>", None),
        ("#define PACKED _Pragma(\"pack(1)\")\nPACKED\n#include <vector>", enclosed),
        ("static inline void put(int) {}\nstatic inline void put(long) {}", Some("`put`")),
        ("extern \"C\" {\n#include <stdio.h>\n}", None),
        ("#define OWN_MACRO 1\n#pragma GCC diagnostic push\n#include <vector>", None),
        ("#include <string>\n#define private public", None),
    ];
    check(&Sandbox::with(&[]), USUAL, &units);
}

#[test]
fn a_header_that_a_unit_has_not_included_yet_stays_unseen() {
    let units = [
        ("#ifdef M_PI\nint has_pi;\n#endif\n#include <cmath>", Some("`M_PI`")),
        ("#define HAS_PI defined(M_PI)\n#if HAS_PI\nint has_pi;\n#endif", Some("`M_PI`")),
        ("#ifndef PATH_MAX\n#define PATH_MAX 7\n#endif\nchar path[PATH_MAX];", Some("`PATH_MAX`")),
        ("long sqrt(long);\nauto root = sqrt(2.0);", Some("`sqrt`")),
        ("#include <cmath>\nauto root = sqrt(2.0f);", Some("`sqrt`")),
        ("#include <cstdlib>\nusing std::abs;\n#include <cmath>\nauto size = abs(2.0);", Some("`abs`")),
        ("int rename(const char*, const char*) noexcept { return 0; }", Some("`rename`")),
        ("#include <string>\nusing namespace std;\nstruct stringbuf {};\nstringbuf own;", Some("ambiguous")),
        ("#include <string>\nstd::vector<int> missing;", Some("`vector`")),
        ("#include <string>\nstruct Log { std::ostringstream text; };", Some("`basic_ostringstream`")),
        ("#ifndef PATH_MAX\n#define PATH_MAX 4096\n#endif\nchar path[PATH_MAX];", None),
        ("#include <string>\nusing std::vector;", Some("`vector`")),
        ("#include <string>\ntemplate <class T> void order(T all) { std::sort(all, all); }", Some("`sort`")),
        ("#include <ostream>\nvoid say(std::ostringstream& text) { text << 1; }", Some("`basic_ostringstream`")),
        ("#include <string>\ntemplate <class T> concept Prints = requires(T out) { out << 1; };", Some("may mean")),
        ("#include <cstdlib>\ntemplate <class T> using Size = decltype(abs(T()));", Some("`abs`")),
        ("#include <string>\nnamespace timing = std::chrono;", Some("`chrono`")),
        ("auto& type = typeid(int);", Some("`type_info`")),
        ("#include <string>\nbool is_stream = std::is_convertible_v<std::ofstream*, std::ostream*>;", Some("`basic_o")),
        (
            "#include <mutex>\n#include <ostream>\ntemplate <class T> concept Shows = requires(T t) { t << t; };",
            Some("`operator<<`"),
        ),
        ("#define HAS(name) __cpp_lib_##name\n#if HAS(chrono)\n#endif", Some("`__cpp_lib_`")),
        ("#pragma GCC diagnostic error \"-Wshadow\"", Some("`diagnostic error`")),
        ("#include <iosfwd>\nstd::ostream& show(std::ostream& out, std::ofstream* file);", None),
        ("#define PI M_PI\n#include <cmath>\nauto pi = PI;", None),
        (
            "template <class T> auto size_of(T all) { return all.size(); }\n#include <vector>
          auto size = size_of(std::vector<int>());",
            None,
        ),
    ];
    let printed = check(&Sandbox::with(&[]), USUAL, &units);
    assert_eq!(printed.matches("it doesn't compile").count(), 9, "{printed}");
}

#[test]
fn a_large_header_is_shared_by_the_units_that_it_means_the_same_in() {
    let padding = format!("/*{}*/\n", " ".repeat(1_000_000));
    let library = "#pragma once\n#include <string>\nnamespace lib {
        struct Item {};
        struct Later;
        template <class T> constexpr bool flag = false;
        inline int twice(int level) { return 2 * level; }
        template <class T> struct Trait {};
        template <class T> concept Hooked = requires(T* item) { hook(item); };
        inline int rank(...) { return 0; }
        template <class T> int order(T item) { return rank(item); }
        inline int first() { return order(Item()); }
        #ifdef KEEPS
        inline const std::string* kept;
        #endif\n}\ninline int width(long) { return 0; }\ninline int wide() { return width(1); }\n";
    let own = "#pragma once\n#include <string>\nvoid sink(std::string);
        template <class T> auto give(T value) { sink(value); }
        inline void run(std::string text) { give(text); }\n";
    let (library, own) = (padding.clone() + library, padding + own);
    let sandbox = Sandbox::with(&[("library/lib.h", &library), ("src/own.h", &own)]);
    let both = "#include <lib.h>\n#include \"own.h\"\n";
    let with = |before: &str, after: &str| [before, both, after].join("\n");
    let texts = [
        (with("#define KEEPS", ""), Some("`KEEPS`")),
        (with("int width(int);", ""), Some("`width`")),
        (with("", "namespace lib { int rank(Item); }"), Some("`rank`")),
        (with("int width(...);\nint early = width(1L);", ""), Some("`width`")),
        (with("", "namespace lib { int hook(Item*); }"), Some("`hook`")),
        (with("", "namespace lib { template <class T> struct Trait<T*> {}; }"), Some("`Trait`")),
        (with("", "namespace lib { template <class T> constexpr bool flag<T*> = true; }"), Some("`flag`")),
        (with("namespace lib { enum { level }; }", ""), Some("`level`")),
        (with("", "namespace lib { struct Later {}; }"), Some("`Later`")),
        ("#include <lib.h>\nint between;\n#include \"own.h\"\n".into(), Some("between")),
        (with("struct Own {};\nint height(Own);", "namespace lib { int unheard(Item); }"), None),
    ];
    let printed = check(&sandbox, both, &Vec::from_iter(texts.iter().map(|(text, reason)| (&**text, *reason))));
    assert_eq!(printed.matches("\"file\":\"src/own.h\"").count(), 1, "{printed}");
}

#[test]
fn a_header_that_all_units_begin_with_may_change_the_standard_ones() {
    let first = format!("#pragma once\n#define _GLIBCXX_ASSERTIONS\n#pragma pack(1)\n/*{}*/", " ".repeat(1_000_000));
    let usual = "#include \"first.h\"\n#include <vector>\n";
    check(&Sandbox::with(&[("src/first.h", &first)]), usual, &[(usual, None), (usual, None)]);
}

#[test]
fn a_using_directive_is_not_hoisted_past_code() {
    let large = format!("#pragma once\nnamespace lib {{}}\nusing namespace lib;\n/*{}*/", " ".repeat(1_000_000));
    let usual = "#include <string>\n#include \"large.h\"\n";
    let units = [(usual, None), (usual, None), ("int early;\n#include \"large.h\"", Some("using-directive"))];
    check(&Sandbox::with(&[("src/large.h", &large)]), usual, &units);
}

#[test]
fn headers_may_name_each_other_by_way_of_their_parent() {
    let [one, other] = ["../b/b.h", "../a/a.h"].map(|name| format!("#pragma once\n#include \"{name}\"\n"));
    let (sandbox, usual) = (Sandbox::with(&[("src/a/a.h", &one), ("src/b/b.h", &other)]), "#include \"a/a.h\"\n");
    check(&sandbox, usual, &[(usual, None), (usual, None)]);
}

#[test]
fn a_header_that_is_named_by_a_link_is_not_shared() {
    let large = format!("#pragma once\n#include \"own.h\"\n/*{}*/", " ".repeat(1_000_000));
    let sandbox = Sandbox::with(&[("src/large.h", &large), ("src/own.h", ""), ("src/other/own.h", "")]);
    std::os::unix::fs::symlink("../large.h", sandbox.path("src/other/large.h")).unwrap();
    let usual = "#include \"large.h\"\n";
    check(&sandbox, usual, &[(usual, None), (usual, None), ("#include \"other/large.h\"", Some("large.h once"))]);
}

#[test]
fn a_run_for_signatures_reads_no_unit_again() {
    let sandbox = project(HEADER, &[("a.cpp", "", MOVER)]);
    let reads = |arguments: &str| {
        let output = sandbox.command("sysm", arguments).env("SYSM_LOG", "preambles").output().unwrap();
        (String::from_utf8(output.stderr).unwrap().matches("a.cpp: by itself").count(), output.stdout)
    };
    let (count, alone) = reads("infer --signatures --no-cache src include");
    reads("infer src include");
    assert_eq!(reads("infer --signatures src include"), (count - 1, alone));
}

#[test]
fn the_test_programs_have_the_same_fates_either_way() {
    let mut cases = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cpp-cases"));
    cases.retain(|(name, _)| name.ends_with(".cpp"));
    let (sandbox, names) = (Sandbox::with(&[]), Vec::from_iter(cases.iter().map(|(name, _)| format!("src/{name}"))));
    names.iter().zip(&cases).for_each(|(name, (_, text))| sandbox.write(name, text));
    let arguments = format!("infer --refs --stats {}", names.join(" "));
    let [(how, shared), (_, alone)] = [true, false].map(|shares| run(&sandbox, &names, shares, &arguments));
    assert!(how.values().filter(|how| *how == "shared").count() > names.len() / 2, "{how:?}");
    assert!(shared.contains("needless-copy"), "{shared}");
    assert_same(&shared, &alone);
}
