//! Where the `#include` of a standard header goes.

use sysm_base::{Edit, Source, Span};

use crate::tree::{Token, TokenKind, directive_words, tokenise};

#[rustfmt::skip]
const FROM_C: &[&str] = &[
    "cassert", "cctype", "cerrno", "cfenv", "cfloat", "cinttypes", "climits", "clocale", "cmath", "csetjmp", "csignal",
    "cstdarg", "cstddef", "cstdint", "cstdio", "cstdlib", "cstring", "ctime", "cuchar", "cwchar", "cwctype",
];

/// The edit that includes a standard header ahead of all code, unless the file already does.
///
/// It goes in its sorted place in the run of lines that has the most C++ standard headers; failing those, after the
/// last other header or the include guard. It never goes under an `#if`, and is hidden from C if C may read the file.
pub fn include_for(header: &str, source: &Source, is_read_as_c: bool) -> Option<Edit> {
    let (tokens, _) = tokenise(source.text(), true);
    let leading = tokens.iter().take_while(|token| token.kind == TokenKind::Directive);
    let directives = Vec::from_iter(leading.map(|token| (directive_words(source.slice(token.span)), token.span)));
    let is_guarded = match &directives[..] {
        [(test, _), (define, _), ..] if matches!(test[..], ["ifndef", _] | ["if", "!", "defined", ..]) => {
            matches!(define[..], ["define", name, ..] if test.contains(&name)) && closes_at_end(source, &tokens)
        }
        _ => false,
    };
    let (mut depth, mut after_other, mut runs) = (0, None, Vec::<Vec<(&str, Span)>>::new());
    for (index, (words, span)) in directives.iter().enumerate() {
        depth += nesting(words);
        match words[..] {
            _ if depth != i32::from(is_guarded) => {}
            ["include", "<", name, ">"] if name == header => return None,
            ["include", "<", ..] => {
                let name = source.slice(*span).split(['<', '>']).nth(1).unwrap_or_default();
                let follows = |run: &&mut Vec<(&str, Span)>| {
                    run.last().is_some_and(|(_, last)| source.line(last.end) + 1 == source.line(span.start))
                };
                match runs.last_mut().filter(follows) {
                    Some(run) => run.push((name, *span)),
                    None => runs.push(vec![(name, *span)]),
                }
                after_other = Some(*span);
            }
            ["include", ..] | ["pragma", "once"] => after_other = Some(*span),
            _ if is_guarded && index == 1 => after_other = Some(*span),
            _ => {}
        }
    }
    // Standard headers have no extension. Those for C's library often have a run of their own.
    let is_standard = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let weight = |run: &&Vec<(&str, Span)>| {
        let standard = run.iter().filter(|(name, _)| is_standard(name));
        (standard.clone().filter(|(name, _)| !FROM_C.contains(name)).count(), standard.count())
    };
    let run = runs.iter().max_by_key(weight).filter(|run| weight(run) > (0, 0)).map_or(&[][..], Vec::as_slice);
    // Some styles sort a run as one, and others put the standard headers apart within it.
    let is_sorted = run.is_sorted_by_key(|&(name, _)| name);
    let peers = run.iter().filter(|(name, _)| is_sorted || is_standard(name));
    let after_standard = peers.clone().rfind(|(name, _)| *name < header).map(|&(_, span)| span);
    let before_standard = peers.clone().next().map(|&(_, span)| span);
    let line_of = |offset: u32| source.line_span(source.line(offset));
    let after = |span: Span| {
        // A block comment may run on from the directive's line.
        let tail = source.slice(Span::new(span.end, line_of(span.end).end));
        let is_clear = tail.matches("/*").count() == tail.matches("*/").count() && !tail.ends_with('\\');
        if is_clear { line_of(span.end).end } else { span.end }
    };
    let (offset, is_after) = match (after_standard, before_standard, after_other) {
        (Some(span), ..) | (None, None, Some(span)) => (after(span), true),
        (None, Some(span), _) => (span.start, false),
        // Macros such as `_GNU_SOURCE` have to come before any standard header.
        (None, None, None) => match directives.last() {
            Some(&(_, span)) if depth == 0 => (after(span), true),
            _ => (directives.first().map_or(line_of(0).start, |(_, span)| span.start), false),
        },
    };
    // A header that asks whether it is C++ may be read as C too.
    let mut all_directives = tokens.iter().filter(|token| token.kind == TokenKind::Directive);
    let serves_c = is_read_as_c || all_directives.any(|token| asks_for_cpp(&directive_words(source.slice(token.span))));
    let line = format!("#include <{header}>");
    let lines = if serves_c { ["#ifdef __cplusplus", &line, "#endif"].join(source.line_ending()) } else { line };
    let parts = if is_after { [source.line_ending(), &lines] } else { [&lines, source.line_ending()] };
    (!serves_c || !source.text().contains(&lines)).then(|| Edit::new(Span::at(offset), parts.concat()))
}

/// Comparing `__cplusplus` with a year only asks which C++ it is.
fn asks_for_cpp(words: &[&str]) -> bool {
    let is_bare = |(index, word): (usize, &&str)| {
        *word == "__cplusplus" && !matches!(words.get(index + 1), Some(&("<" | ">" | "=" | ">=" | "<=" | "==")))
    };
    words.iter().enumerate().any(is_bare)
}

fn nesting(words: &[&str]) -> i32 {
    match words.first() {
        Some(&("if" | "ifdef" | "ifndef")) => 1,
        Some(&"endif") => -1,
        _ => 0,
    }
}

/// Whether the file's first conditional lasts to its last token.
fn closes_at_end(source: &Source, tokens: &[Token]) -> bool {
    let mut depth = 0;
    let closing = tokens.iter().position(|token| {
        if token.kind == TokenKind::Directive {
            depth += nesting(&directive_words(source.slice(token.span)));
        }
        depth == 0
    });
    closing == Some(tokens.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(marked: &str) {
        let source = Source::new(marked.replace("@\r\n", "").replace("@\n", ""));
        assert_eq!(source.edited(&include_for("utility", &source, false)), marked.replace('@', "#include <utility>"));
    }

    #[test]
    fn it_goes_where_a_person_would_put_it() {
        check("#include \"a.h\"\n#include <string> // why\n@\n#include <vector>\nint x;");
        check("#include \"a.h\"\r\n@\r\n#include <vector>\r\nint x;");
        check("#include \"a.h\"\n@\n#ifdef X\n#include <map>\n#endif\nint x;");
        check("// licence\n#ifndef A_H\n#define A_H\n@\nint x;\n#endif\n");
        check("#ifndef N\n#define N\n#endif\n#include <map>\n@\nint x;");
        check(
            "#include <map>\n@\n#include <vector>\n\n#include <cstdio>\n#include <ctime>\n\n#include <QString>\nint x;",
        );
        check("#include <map>\n#include <unistd.h>\n@\n#include <vector>\nint x;");
        check("#include <map>\n@\n#include <boost/any.hpp>\nint x;");
        check("#include <stdio.h>\n\n@\n#include <vector>\n\n#include \"a.h\"\nint x;");
        check("\u{feff}@\nint x;");
        check("#include <utility>\nint x;");
        check("#ifdef X\n#include <utility>\n#endif\n#include <map>\n@\nint x;");
    }
}
