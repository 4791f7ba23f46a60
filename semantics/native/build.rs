//! Builds sysm-tables as one optimised object file, which compiled programs link.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PROFILE: &str = r#"
[workspace]

[profile.release]
lto = true
codegen-units = 1
panic = "abort"
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let source = PathBuf::from(env::var("DEP_SYSM_TABLES_ROOT")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let object = out.join("reader.o");
    println!("cargo::rerun-if-changed={}", source.join("src").display());
    println!("cargo::rerun-if-changed={}", source.join("Cargo.toml").display());
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    if env::var_os("CLIPPY_ARGS").is_some() {
        return Ok(fs::write(object, "")?);
    }
    fs::write(out.join("Cargo.toml"), manifest(&source)?)?;
    if let Some(lock) = source.ancestors().map(|folder| folder.join("Cargo.lock")).find(|lock| lock.is_file()) {
        fs::write(out.join("Cargo.lock"), fs::read(lock)?)?;
    }
    // The outer build has fetched every crate that this needs. Its flags may be for a sanitizer, or for this processor.
    let mut cargo = Command::new(env::var("CARGO")?);
    for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"CARGO_PROFILE_")) {
        cargo.env_remove(name);
    }
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env("CARGO_BUILD_BUILD_DIR", out.join("target"));
    cargo.args(["rustc", "--offline", "--release", "--target", &env::var("TARGET")?]);
    cargo.arg("--manifest-path").arg(out.join("Cargo.toml")).arg("--target-dir").arg(out.join("target"));
    if !cargo.arg("--").arg(format!("--emit=obj={}", object.display())).status()?.success() {
        return Err("can't build the file reader for compiled programs".into());
    }
    // The standard library brings its debugging data. That only costs space, so a failure here is none.
    drop(Command::new(env::var_os("STRIP").unwrap_or("strip".into())).arg("--strip-debug").arg(object).output());
    Ok(())
}

/// A package with the crate's source and dependencies, in no workspace and with nothing that only its tests need.
fn manifest(source: &Path) -> Result<String, Box<dyn Error>> {
    let original = fs::read_to_string(source.join("Cargo.toml"))?;
    let dependencies = original.split("\n[").filter(|table| table.starts_with("dependencies"));
    let dependencies: String = dependencies.map(|table| format!("\n[{table}")).collect();
    let package = "[package]\nname = \"sysm-tables\"\nedition = \"2024\"";
    let library = format!("[lib]\ncrate-type = [\"staticlib\"]\npath = {:?}", source.join("src/lib.rs"));
    Ok([package, &library, &dependencies, PROFILE].join("\n"))
}
