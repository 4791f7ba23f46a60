//! The library is embedded as a folder, whose changes Cargo wouldn't notice.

fn main() {
    println!("cargo::rerun-if-changed=library");
}
