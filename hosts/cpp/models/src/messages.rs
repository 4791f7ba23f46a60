//! The names under which generated Protocol Buffers messages have their entries.

/// The name of any message's class.
pub const MESSAGE: &str = "google::protobuf::*";

/// The name that the getters of a message's fields share.
pub const GETTER: &str = "*";

/// The name of the entry for a method of a message. The compiler makes those in lower case from the names of fields.
pub fn accessor(method: &str) -> &str {
    let has_prefix = |pattern: &&str| method.starts_with(pattern.trim_end_matches('*'));
    match ["add_*", "clear_*", "mutable_*", "set_*"].into_iter().find(has_prefix) {
        Some(pattern) => pattern,
        None if method != "new" && !method.starts_with("operator") && method.starts_with(char::is_lowercase) => GETTER,
        None => method,
    }
}
