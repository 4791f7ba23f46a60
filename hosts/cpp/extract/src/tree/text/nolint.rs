//! clang-tidy's `NOLINT` comments, which count where they cover a check that does the same job as sysm.

use sysm_base::{Pragmas, Source, Span};

const ABOUT_COPIES: &[&str] = &[
    "sysm",
    "sysm-last-copy",
    "sysm-needless-copy",
    "performance-use-std-move",
    "performance-unnecessary-value-param",
    "performance-unnecessary-copy-initialization",
    "performance-for-range-copy",
    "modernize-pass-by-value",
];

const ABOUT_ALARMS: &[&str] = &[
    "sysm",
    "sysm-use-after-move",
    "bugprone-use-after-move",
    "hicpp-invalid-access-moved",
    "clang-analyzer-cplusplus.Move",
];

/// Lines from `first` to `last`, and the globs of the checks that are off there.
struct Mark<'t> {
    first: u32,
    last: u32,
    globs: Vec<&'t str>,
}

pub(super) fn add(pragmas: &mut Pragmas, source: &Source, comments: &[Span]) {
    let (mut open, mut marks) = (Vec::<Mark<'_>>::new(), Vec::new());
    for &comment in comments {
        let text = source.slice(comment);
        for (at, word) in text.match_indices("NOLINT") {
            let rest = &text[at + word.len()..];
            let (suffix, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
            let list = rest.lines().next().and_then(|rest| rest.strip_prefix('(')?.split_once(')'));
            let globs = Vec::from_iter(list.map_or("*", |(list, _)| list).split(',').map(str::trim));
            let line = source.line(comment.start + at as u32);
            match suffix {
                "" => marks.push(Mark { first: line, last: line, globs }),
                "NEXTLINE" => marks.push(Mark { first: line + 1, last: line + 1, globs }),
                "BEGIN" => open.push(Mark { first: line, last: u32::MAX, globs }),
                "END" => {
                    let begin = open.iter().rposition(|mark| mark.globs == globs);
                    marks.extend(begin.map(|begin| Mark { last: line, ..open.remove(begin) }));
                }
                _ => {}
            }
        }
    }
    marks.extend(open);
    let line = |line: u32| source.line_span(line.min(source.line_count()));
    let spans = |checks: &'static [&str]| {
        let covers = move |mark: &&Mark<'_>| mark.globs.iter().any(|glob| checks.iter().any(|check| fits(glob, check)));
        marks.iter().filter(covers).map(move |mark| line(mark.first).to(line(mark.last)))
    };
    pragmas.extend(spans(ABOUT_COPIES), spans(ABOUT_ALARMS));
}

/// Only `*` is special. A negative glob fits no check, as in clang-tidy's comments.
fn fits(glob: &str, check: &str) -> bool {
    let Some((start, glob)) = glob.split_once('*') else { return glob == check };
    let (middle, end) = glob.rsplit_once('*').unwrap_or(("", glob));
    let within = check.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    within.and_then(|within| middle.split('*').try_fold(within, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use crate::tree::text::Text;

    /// Whether the line with `x` is pinned, and whether it is silenced.
    fn effect(text: &str) -> (bool, bool) {
        let (pragmas, at) = (Text::new(text.as_bytes()).pragmas, text.find("x;").unwrap() as u32);
        (pragmas.keeps(at), pragmas.allows(at))
    }

    #[test]
    fn a_comment_counts_only_for_the_checks_that_it_covers() {
        for (comment, expected) in [
            ("NOLINT", (true, true)),
            ("NOLINT(*)", (true, true)),
            ("NOLINT (readability-x)", (true, true)),
            ("NOLINT()", (false, false)),
            ("NOLINT(google-*, readability-*)", (false, false)),
            ("NOLINT(performance-move-const-arg)", (false, false)),
            ("NOLINT(-bugprone-*)", (false, false)),
            ("NOLINTED", (false, false)),
            ("NOLINT(google-*, performance-*)", (true, false)),
            ("NOLINT(*-use-*-move)", (true, true)),
            ("NOLINT(bugprone*after*)", (false, true)),
        ] {
            assert_eq!(effect(&format!("x; // {comment}\n")), expected, "{comment}");
        }
    }

    #[test]
    fn an_end_closes_the_block_with_the_same_checks() {
        let text = "// NOLINTBEGIN(google-*)\n// NOLINTBEGIN(bugprone-*)\n// NOLINTEND(google-*)\nx;\n// NOLINTEND(bugprone-*)";
        assert_eq!(effect(text), (false, true));
        assert_eq!(effect("// NOLINTBEGIN\n// NOLINTEND\nx;"), (false, false));
    }
}
