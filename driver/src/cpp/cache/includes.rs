//! The headers that a file may ask for, under any macros. Listing too many only makes the cache miss.

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Includes {
    pub names: Vec<String>,
    /// It also asks for one whose name comes from a macro.
    pub is_open_ended: bool,
}

impl Includes {
    pub fn of(text: &[u8]) -> Self {
        let mut includes = Includes::default();
        // Libraries wrap `__has_include` in macros such as `QT_HAS_INCLUDE`.
        for word in ["include", "INCLUDE", "import", "embed"] {
            for at in memchr::memmem::find_iter(text, word) {
                let line_start = memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |newline| newline + 1);
                includes.add(&text[line_start..at], &text[at + word.len()..]);
            }
        }
        includes.names.sort();
        includes.names.dedup();
        includes
    }

    fn add(&mut self, before: &[u8], after: &[u8]) {
        let after = after.strip_prefix(b"_next").unwrap_or(after).trim_ascii_start();
        let (is_call, operand) =
            after.strip_prefix(b"(").map_or((false, after), |rest| (true, rest.trim_ascii_start()));
        let before = before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before).trim_ascii();
        match operand {
            [open @ (b'<' | b'"'), rest @ ..] => {
                let end = memchr::memchr2(if *open == b'<' { b'>' } else { b'"' }, b'\n', rest).unwrap_or(0);
                self.names.extend(str::from_utf8(&rest[..end]).ok().filter(|name| !name.is_empty()).map(String::from));
            }
            _ => self.is_open_ended |= before == b"#" || (is_call && before.ends_with(b"__has_")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directives_and_tests_for_a_header_are_found() {
        let text = "\u{feff}#include <a>\r\n# include_next\t\"b/c.h\"\n#if __has_include (<d>) || QT_HAS_INCLUDE(\"e\")\n// include it";
        assert_eq!(
            Includes::of(text.as_bytes()),
            Includes { names: ["a", "b/c.h", "d", "e"].map(String::from).into(), is_open_ended: false }
        );
        assert!(Includes::of(b" # include CONFIG\n").is_open_ended);
        assert!(Includes::of(b"#if __has_include(CONFIG)\n").is_open_ended);
    }
}
