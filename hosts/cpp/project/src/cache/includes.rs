//! The headers that a file may ask for, under any macros. Listing too many only makes the cache miss.

#[derive(Debug, Default, PartialEq)]
pub struct Includes {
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
        for at in memchr::memchr_iter(b'#', text) {
            // A directive follows a line break, a comment or a byte-order mark.
            let last = text[..at].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
            if matches!(last, None | Some(b'\n' | b'\r' | b'/' | 0xbf)) {
                includes.add_directive(&text[at + 1..]);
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
        match header_name(operand) {
            Some(name) => self.names.push(name.into()),
            None => {
                let is_directive =
                    before == b"#" || before == b"%:" || (before.starts_with(b"#") && before.ends_with(b"*/"));
                self.is_open_ended |= is_directive || (is_call && before.ends_with(b"__has_"));
            }
        }
    }

    /// A macro of any name may stand for `__has_include`, or for its operand. `text` is all that follows a `#`.
    fn add_directive(&mut self, text: &[u8]) {
        let text = text.trim_ascii_start();
        let is_definition = text.starts_with(b"define");
        if !is_definition && !text.starts_with(b"if") && !text.starts_with(b"elif") {
            return;
        }
        let line = logical_line(text);
        for at in memchr::memchr2_iter(b'<', b'"', &line) {
            // An absolute path in a definition is more likely a device, which is never old enough for the cache.
            let name = header_name(&line[at..]).filter(|name| !(is_definition && name.starts_with('/')));
            self.names.extend(name.filter(|name| !name.contains([' ', '\0'])).map(String::from));
        }
        for at in memchr::memmem::find_iter(&line, "__has_include") {
            let before = line[..at].trim_ascii_end();
            let before = before.strip_suffix(b"(").unwrap_or(before).trim_ascii_end();
            let is_only_named = ["def", "define", "defined"].iter().any(|word| before.ends_with(word.as_bytes()));
            let after = &line[at + "__has_include".len()..];
            let operand = after.strip_prefix(b"_next").unwrap_or(after).trim_ascii_start().strip_prefix(b"(");
            self.is_open_ended |= !is_only_named && operand.and_then(|it| header_name(it.trim_ascii_start())).is_none();
        }
    }
}

/// The name between the `<>` or the quotes that `text` begins with.
fn header_name(text: &[u8]) -> Option<&str> {
    let [open @ (b'<' | b'"'), rest @ ..] = text else { return None };
    let end =
        memchr::memchr2(if *open == b'<' { b'>' } else { b'"' }, b'\n', rest).filter(|&end| rest[end] != b'\n')?;
    str::from_utf8(&rest[..end]).ok().filter(|name| !name.is_empty())
}

/// The first line of `text`, with those that a backslash or a comment joins to it, and without comments.
fn logical_line(mut text: &[u8]) -> Vec<u8> {
    let mut line = Vec::new();
    while let Some(at) = memchr::memchr3(b'\n', b'\\', b'/', text) {
        line.extend(&text[..at]);
        text = match &text[at..] {
            [b'\n', ..] | [b'/', b'/', ..] => return line,
            [b'\\', b'\n', rest @ ..] | [b'\\', b'\r', b'\n', rest @ ..] => rest,
            [b'/', b'*', rest @ ..] => {
                line.push(b' ');
                memchr::memmem::find(rest, b"*/").map_or(&[], |end| &rest[end + 2..])
            }
            _ => {
                line.push(text[at]);
                &text[at + 1..]
            }
        };
    }
    line.extend(text);
    line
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

    #[test]
    fn a_test_under_another_name_is_found() {
        assert_eq!(Includes::of(b"#if 0 || \\\n  HAS(/* x */ <a.cfg>)\n#define NAME \"b\"\n").names, ["a.cfg", "b"]);
        for text in
            ["#define HAS __has_include", "#define HAS \\\n __has_include_next\n", "#if APPLY(__has_include, X)"]
        {
            assert!(Includes::of(text.as_bytes()).is_open_ended, "{text}");
        }
        let plain = "#ifdef __has_include\n#elif defined (__has_include) // __has_include\n#endif /* __has_include */";
        assert_eq!(Includes::of(plain.as_bytes()), Includes::default());
    }
}
