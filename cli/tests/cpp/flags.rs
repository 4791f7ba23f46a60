//! What a command in a database means.

use std::os::unix::fs::{PermissionsExt, symlink};

use rayon::prelude::*;
use serde_json::json;

use crate::project::project;
use crate::sandbox::Sandbox;

fn built_by(command: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("a.cpp", text)]);
    let entry = json!({"directory": sandbox.path(""), "file": "a.cpp", "command": format!("{command} -c a.cpp")});
    sandbox.write("compile_commands.json", json!([entry]).to_string());
    sandbox
}

fn requiring(condition: &str) -> String {
    format!("#if !({condition})\n#error the flags are lost\n#endif\n")
}

#[track_caller]
fn compiles(sandbox: &Sandbox, arguments: &str) {
    assert_eq!(sandbox.sysm(&format!("check a.cpp {arguments}")).stderr, "Checked 1 file; no errors.\n");
}

#[test]
fn flags_that_bear_on_meaning_reach_the_compiler() {
    let commands = [
        ("g++ -Wp,-DX", "X"),
        ("g++ --include=x.h", "X"),
        ("g++ @outer", "X"),
        ("ccache g++ -D X", "X"),
        ("clang-cl /nologo /EHsc /W4 /DX /std:c++20 /Foa.obj", "X && __cplusplus == 202002"),
        ("g++ --target=x86_64-linux-gnu -mbmi2", "__BMI2__"),
        ("g++ -fopenmp", "_OPENMP"),
        ("g++ -std=c++17 -fcoroutines", "__cpp_impl_coroutine"),
        ("g++ -fno-rtti -frtti", "__cpp_rtti"),
        ("g++ -frtti -fno-rtti", "!__cpp_rtti"),
        ("clang++ --gcc-toolchain=/nowhere", "!__has_include(<bits/c++config.h>)"),
        ("g++ -march=native -fno-gnu-unique -fconcepts-diagnostics-depth=2 -mno-fancy-math-387 -flto=auto -DX", "X"),
        ("clang++ -std=c++20 @a.cpp.o.modmap -DX", "X"),
        ("clang++ -flto -fwhole-program-vtables -fsanitize=cfi,address", "__has_feature(address_sanitizer)"),
        ("icpx -xHost -qopenmp -fp-model precise", "_OPENMP"),
        ("icpx --target=x86_64-linux-gnu -x c++ -xCORE-AVX2", "__AVX2__"),
        ("cl /std:c++23preview", "__cplusplus == 202302"),
        ("g++ -target x86_64-linux-gnu -fexec-charset=GBK -finput-charset=cp1252 -mfpmath=both", "__x86_64__"),
        ("g++ --target=x86_64-linux-gnu -mfpmath=sse,387 -mfpmath=387 -fcf-protection=check", "!__SSE_MATH__"),
        ("g++-9", "__cplusplus == 201402"),
        ("aarch64-linux-gnu-g++ -mcpu=cortex-a76.cortex-a55+crypto -fzero-call-used-regs=leafy", "__ARM_FEATURE_AES"),
    ];
    commands.par_iter().for_each(|(command, condition)| {
        let sandbox = built_by(command, &requiring(condition));
        [("x.h", "#define X 1\n"), ("outer", "-O2 @inner"), ("inner", "-DX")]
            .iter()
            .for_each(|(name, text)| sandbox.write(name, text));
        let ran = sandbox.sysm("check a.cpp");
        assert_eq!(ran.code, 0, "{command}: {ran:?}");
    });
    assert_eq!(built_by("g++", &requiring("X")).sysm("check a.cpp").code, 2);
}

#[test]
fn a_command_that_cant_be_followed_is_refused_with_its_cause() {
    let commands = [
        ("g++ @missing.rsp", "missing.rsp can't be read"),
        ("env CPATH=elsewhere g++", "sets CPATH"),
        ("g++ -x objective-c++", "its language"),
        ("g++ -march=no-such-processor", "-march=no-such-processor"),
    ];
    for (command, cause) in commands {
        let ran = built_by(command, "").sysm("check a.cpp");
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_character_that_would_hide_a_line_from_libclang_is_refused() {
    let sandbox = built_by("g++ -finput-charset=SJIS", "");
    sandbox.write("a.cpp", b"// \x95\\\nint hidden;\n");
    let ran = sandbox.sysm("check a.cpp");
    assert!(ran.code == 2 && ran.stderr.contains("would misread"), "{ran:?}");
}

#[test]
fn a_cross_compilers_own_headers_are_read() {
    let text = format!("#include <string>\n{}", requiring("__arm__ && __WORDSIZE == 32 && __cplusplus == 201703"));
    let sandbox = built_by("arm-linux-gnueabihf-g++", &text);
    compiles(&sandbox, "");
    compiles(&sandbox, "--query-driver /usr/bin/arm-*");
}

#[test]
fn a_compiler_is_run_only_if_the_user_allows_it() {
    let sandbox =
        built_by("./tools/vendor-cxx", &format!("#include <vendor.h>\n{}", requiring("__cplusplus == 201103")));
    sandbox.write("sdk/vendor.h", "");
    sandbox.write("tools/vendor-cxx", "#!/bin/sh\ntouch ran\nexec g++ -std=c++11 -isystem \"$PWD/sdk\" \"$@\"\n");
    std::fs::set_permissions(sandbox.path("tools/vendor-cxx"), PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(sandbox.sysm("check a.cpp --query-driver /usr/bin/*").code, 2);
    sandbox.write("sysm.toml", "query-driver = [\"**\"]\n");
    assert!(sandbox.sysm("check a.cpp").stderr.contains("only the flag"));
    assert!(!sandbox.path("ran").exists());
    compiles(&sandbox, "--no-config --query-driver **/vendor-cxx");
}

#[test]
fn flags_on_the_command_line_add_to_the_databases() {
    compiles(&built_by("g++ -std=c++11", &requiring("X && __cplusplus == 201103")), "-- -DX -MMD -MP -MF a.d");
}

#[test]
fn compile_flags_txt_serves_every_file() {
    let text = format!("#include <x.h>\n{}", requiring("__cplusplus == 201103"));
    let files =
        [("a.cpp", &*text), ("my include/x.h", ""), ("compile_flags.txt", "-std=c++11\r\n-I\r\nmy include\r\n")];
    compiles(&Sandbox::with(&files), "");
}

#[test]
fn every_source_below_compile_flags_txt_has_a_say() {
    let header = "#include <string>\nvoid sink(std::string);\ninline void pass(TEXT s) { sink(s); }\n";
    let user = |text: &str| format!("#define TEXT {text}\n#include \"../in/a.ipp\"\n");
    let files = [("compile_flags.txt", ""), ("in/a.ipp", header), ("in/a.cpp", &user("std::string"))];
    let sandbox = Sandbox::with(&files);
    assert_eq!(sandbox.sysm("infer --check in").code, 1);
    sandbox.write("out/b.cpp", user("std::string&"));
    assert_eq!(sandbox.sysm("infer --check in").code, 0);
}

#[test]
fn an_entry_that_cant_be_split_loses_only_its_own_file() {
    let sandbox = Sandbox::with(&[("a.cpp", ""), ("b.cpp", "")]);
    let entry = |file, command| json!({"directory": sandbox.path(""), "file": file, "command": command});
    sandbox
        .write("compile_commands.json", json!([entry("b.cpp", "g++ 'b.cpp"), entry("a.cpp", "g++ a.cpp")]).to_string());
    let ran = sandbox.sysm("check a.cpp b.cpp");
    assert!(ran.code == 2 && ran.stderr.contains("b.cpp: its command in the database can't be split"), "{ran:?}");
    assert!(ran.stderr.ends_with("Checked 1 file; 1 file failed.\n"), "{ran:?}");
}

#[test]
fn a_source_that_is_a_link_finds_headers_beside_the_link() {
    let sandbox = built_by("g++", "");
    sandbox.write("pool/real.cpp", "#include \"config.h\"\nvoid f(std::string s) { sink(s); }\n");
    sandbox.write("pool/config.h", "#error the target's folder was searched\n");
    sandbox.write("config.h", "#include <string>\nvoid sink(std::string);\n");
    std::fs::remove_file(sandbox.path("a.cpp")).unwrap();
    symlink("pool/real.cpp", sandbox.path("a.cpp")).unwrap();
    assert_eq!(sandbox.sysm("infer --write a.cpp").stderr, "Made 1 proved move in 1 file.\n");
    assert!(sandbox.path("a.cpp").is_symlink() && sandbox.read("pool/real.cpp").contains("std::move(s)"));
}

#[test]
fn a_standard_later_than_cpp23_gets_no_edit_and_vouches_for_none() {
    let header = "#include <string>
using Text = std::string;
void sink(Text), look(const Text&);
inline void shared(Text h) { sink(h); }
";
    let new = "#include \"shared.h\"\nvoid look(const Text&) {}\nvoid own(Text n) { sink(n); }\n";
    let old = "#include \"shared.h\"\nvoid alone(Text a) { sink(a); }\nvoid lends(Text l) { look(l); sink(l); }\n";
    let infer = "infer --advice=false --output-format concise src include";
    for (standard, moved) in [("-std=c++2b", "nalh"), ("-std=gnu++2c", "a")] {
        let sandbox = project(header, &[("new.cpp", standard, new), ("old.cpp", "", old)]);
        let ran = sandbox.sysm(infer);
        assert_eq!(String::from_iter(ran.stdout.lines().filter_map(|line| line.split('`').nth(1))), moved, "{ran:?}");
        assert_eq!(ran.stderr.contains("No edits are made in 2 files"), moved == "a", "{ran:?}");
    }
    let spender = format!("{header}void spends(Text t) {{ sink(std::move(t)); sink(t); }}\n");
    assert_eq!(built_by("cl /std:c++latest", &spender).sysm("check a.cpp").code, 1);
}
