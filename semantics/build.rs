//! Compiles the reader of values, which needs nothing of the C++ library.

fn main() {
    println!("cargo::rerun-if-changed=reader");
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").cpp_link_stdlib(None).flag("-fno-exceptions");
    build.file("reader/border.cpp").compile("sysm_reader");
}
