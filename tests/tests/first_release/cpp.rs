//! `sysm-cpp`.

fn body_type_at(it: &sysm_cpp::Body, site: sysm_calculus::flow::SiteId) {
    let _: &str = sysm_cpp::Body::type_at(it, site);
}

fn body_doubt_at(it: &sysm_cpp::Body, site: sysm_calculus::flow::SiteId) {
    let _: Option<&'static str> = sysm_cpp::Body::doubt_at(it, site);
}

fn body_is_cheap_at(it: &sysm_cpp::Body, site: sysm_calculus::flow::SiteId) {
    let _: bool = sysm_cpp::Body::is_cheap_at(it, site);
}

fn body_is_in_macro_at(it: &sysm_cpp::Body, site: sysm_calculus::flow::SiteId) {
    let _: bool = sysm_cpp::Body::is_in_macro_at(it, site);
}

fn body_alias_at(it: &sysm_cpp::Body, site: sysm_calculus::flow::SiteId) {
    let _: Option<(&[sysm_calculus::Edit], &[sysm_calculus::flow::SiteId])> = sysm_cpp::Body::alias_at(it, site);
}

fn body_reliances_at(it: &sysm_cpp::Body, site: sysm_calculus::flow::SiteId) {
    let _: &[sysm_cpp::Reliance] = sysm_cpp::Body::reliances_at(it, site);
}

fn body_move_at(it: &sysm_cpp::Body, site: sysm_calculus::flow::SiteId) {
    let _: [sysm_calculus::Edit; 2] = sysm_cpp::Body::move_at(it, site);
}

fn body_copy_at(it: &sysm_cpp::Body, site: &sysm_calculus::flow::Site) {
    let _: Option<[sysm_calculus::Edit; 2]> = sysm_cpp::Body::copy_at(it, site);
}

fn body_is_trivial_copy(it: &sysm_cpp::Body, offset: u32) {
    let _: bool = sysm_cpp::Body::is_trivial_copy(it, offset);
}

fn type_body(it: &sysm_cpp::Body) {
    let _: &sysm_calculus::flow::Graph = &it.graph;
    fn has<T: Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn command_alone(file: &std::path::Path, flags: &[String]) {
    let _: sysm_cpp::Command = sysm_cpp::Command::alone(file, flags);
}

fn type_command(it: &sysm_cpp::Command) {
    let _: &std::path::PathBuf = &it.file;
    let _: &std::path::PathBuf = &it.directory;
    let _: &Vec<String> = &it.flags;
    fn has<
        T: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug,
    >(
        _: &T,
    ) {
    }
    has(it);
}

fn database_open(path: &std::path::Path) {
    let _: Result<sysm_cpp::Database, String> = sysm_cpp::Database::open(path);
}

fn database_near(file: &std::path::Path) {
    let _: Option<std::path::PathBuf> = sysm_cpp::Database::near(file);
}

fn database_commands(it: &sysm_cpp::Database, file: &std::path::Path) {
    let _: &[sysm_cpp::Command] = sysm_cpp::Database::commands(it, file);
}

fn database_guess(it: &sysm_cpp::Database, file: &std::path::Path) {
    let _: Option<sysm_cpp::Command> = sysm_cpp::Database::guess(it, file);
}

fn type_database(it: &sysm_cpp::Database) {
    fn has<T: Default + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_is_header(path: &std::path::Path) {
    let _: bool = sysm_cpp::is_header(path);
}

fn call_is_source(path: &std::path::Path) {
    let _: bool = sysm_cpp::is_source(path);
}

fn linkage_merge(it: &mut sysm_cpp::Linkage, other: sysm_cpp::Linkage) {
    let _: () = sysm_cpp::Linkage::merge(it, other);
}

fn linkage_judge(it: &sysm_cpp::Linkage, reliances: &[sysm_cpp::Reliance]) {
    let _: sysm_cpp::Trust = sysm_cpp::Linkage::judge(it, reliances);
}

fn type_linkage(it: &sysm_cpp::Linkage) {
    fn has<T: Clone + Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug>(_: &T) {
    }
    has(it);
}

fn type_reliance(it: &sysm_cpp::Reliance) {
    fn has<
        T: Clone
            + Copy
            + Eq
            + Ord
            + PartialEq
            + PartialOrd
            + Send
            + Sync
            + serde::Serialize
            + serde::de::DeserializeOwned
            + std::fmt::Debug
            + std::hash::Hash,
    >(
        _: &T,
    ) {
    }
    has(it);
}

fn type_trust(it: &sysm_cpp::Trust) {
    match it {
        sysm_cpp::Trust::Holds => {}
        sysm_cpp::Trust::Doubtful => {}
        sysm_cpp::Trust::Broken => {}
    }
    fn has<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_include_utility(source: &sysm_calculus::Source) {
    let _: Option<sysm_calculus::Edit> = sysm_cpp::include_utility(source);
}

fn call_source_of(bytes: &[u8]) {
    let _: sysm_calculus::Source = sysm_cpp::source_of(bytes);
}

fn type_failure(it: &sysm_cpp::Failure) {
    let _: &String = &it.reason;
    let _: &Vec<std::path::PathBuf> = &it.includes;
    let _: &Vec<(std::path::PathBuf, u32)> = &it.errors;
    fn has<T: Clone + Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug>(_: &T) {
    }
    has(it);
}

fn lowered_file_fingerprint(bytes: &[u8]) {
    let _: u64 = sysm_cpp::LoweredFile::fingerprint(bytes);
}

fn type_lowered_file(it: &sysm_cpp::LoweredFile) {
    let _: &std::path::PathBuf = &it.path;
    let _: &Vec<u8> = &it.bytes;
    let _: &sysm_calculus::Source = &it.source;
    let _: &sysm_calculus::Pragmas = &it.pragmas;
    let _: &Vec<sysm_cpp::Body> = &it.bodies;
    fn has<T: Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_lowered_unit(it: &sysm_cpp::LoweredUnit) {
    let _: &Vec<sysm_cpp::LoweredFile> = &it.files;
    let _: &sysm_cpp::Linkage = &it.linkage;
    fn has<T: Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn request_new(command: sysm_cpp::Command) {
    let _: sysm_cpp::Request = sysm_cpp::Request::new(command);
}

fn type_request(it: &sysm_cpp::Request) {
    let _: &sysm_cpp::Command = &it.command;
    let _: &std::collections::BTreeSet<std::path::PathBuf> = &it.headers;
    let _: &Vec<(std::path::PathBuf, Vec<u8>)> = &it.unsaved;
    let _: &bool = &it.only_moving;
    let _: &bool = &it.unsafe_fixes;
    let _: &bool = &it.refs;
    fn has<T: Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_find_libclang() {
    let _: Result<std::path::PathBuf, String> = sysm_cpp::find_libclang();
}

fn call_lower(request: &sysm_cpp::Request) {
    let _: Result<sysm_cpp::LoweredUnit, sysm_cpp::Failure> = sysm_cpp::lower(request);
}
