//! A small project with a compilation database.

use serde_json::json;

use crate::sandbox::Sandbox;

pub const HEADER: &str = "#pragma once
#include <string>
#include <utility>
void sink(std::string);
inline void pass(std::string s) { sink(s); }
";
pub const USER: &str = "#include \"shared.h\"\n";
pub const MOVER: &str = "#include \"shared.h\"\nvoid own(std::string t) { sink(t); }\n";

/// A project in which each source is built by GCC with its own further flags.
pub fn project(header: &str, sources: &[(&str, &str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(&[("include/shared.h", header)]);
    let entries = sources.iter().map(|(name, flags, text)| {
        sandbox.write(&format!("src/{name}"), text);
        let gcc = "-Werror -Wlogical-op -Wduplicated-cond -fconserve-stack -fno-var-tracking-assignments -fipa-pta";
        let command = format!("g++ -std=gnu++17 -I../include {gcc} {flags} -MD -MF x.d -o x.o -c ../src/{name}");
        json!({"directory": sandbox.path("build"), "file": format!("../src/{name}"), "command": command})
    });
    sandbox.write("build/compile_commands.json", json!(entries.collect::<Vec<_>>()).to_string());
    sandbox
}
