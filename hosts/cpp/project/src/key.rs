//! Hashes that stand for what they were made from.

use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Key(pub [u8; 16]);

impl Key {
    pub fn of(bytes: &[u8]) -> Self {
        Key(xxh3_128(bytes).to_le_bytes())
    }

    /// A value with a path that isn't Unicode can't be encoded. Its key is random, so that it matches nothing.
    pub fn of_value(value: &impl Serialize) -> Self {
        postcard::to_stdvec(value).map_or_else(|_| Key::random(), |bytes| Key::of(&bytes))
    }

    pub fn random() -> Self {
        Key::of(&RandomState::new().hash_one(()).to_le_bytes())
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;

    use super::*;

    #[test]
    fn values_with_a_path_that_is_not_unicode_share_no_key() {
        let path = Path::new(OsStr::from_bytes(b"caf\xe9.h"));
        assert_ne!(Key::of_value(&(path, 1)), Key::of_value(&(path, 2)));
    }
}
