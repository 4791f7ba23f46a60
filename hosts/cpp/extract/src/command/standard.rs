//! Which C++ standard a command selects.

/// The newest whose library the models describe.
pub(super) const NEWEST_EDITED: u32 = 23;

/// The newest that libclang reads.
const NEWEST_READ: u32 = 26;

/// The standard that `flag` selects, such as `gnu++17` or `c11`.
pub(super) fn named_by(flag: &str) -> Option<&str> {
    flag.strip_prefix("-std=").or(flag.strip_prefix("--std="))
}

/// The last two digits of its year, with 3 for anything before C++11. `None` for a standard of C.
fn year_of(standard: &str) -> Option<u32> {
    Some(match standard.split_once("++")?.1 {
        "98" | "03" => 3,
        "0x" => 11,
        "1y" => 14,
        "1z" => 17,
        "2a" => 20,
        "2b" => 23,
        "2c" => 26,
        "2d" => 29,
        // A name that isn't known here is of a draft to come.
        year => year.parse().unwrap_or(u32::MAX),
    })
}

/// The year that `flags` select. The last flag counts, and one for the front end outranks the driver's.
pub(super) fn selected_by(flags: &[String]) -> u32 {
    let selection = |(at, flag): (usize, &String)| {
        let before = flags[..at].last().map(String::as_str);
        let standard = if before == Some("--std") { flag } else { named_by(flag)? };
        Some((before == Some("-Xclang"), year_of(standard)?))
    };
    flags.iter().enumerate().filter_map(selection).max_by_key(|&(outranks, _)| outranks).map_or(17, |(_, year)| year)
}

/// `flag`, or the nearest that libclang has if it selects a newer standard than those.
pub(super) fn within_reach(flag: &str) -> String {
    let year = named_by(flag).and_then(year_of);
    match flag.split_once("++") {
        Some((dialect, _)) if year == Some(29) => format!("{dialect}++{NEWEST_READ}"),
        _ => flag.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drafts_have_the_year_of_their_standard() {
        let lines = [
            ("", 17),
            ("-std=c++2a -std=c11", 20),
            ("-std=c++26 -std=gnu++2b", 23),
            ("-std=c++17 --std=gnu++2c", 26),
            ("-std=c++17 --std c++26", 26),
            ("-Xclang -std=c++26 -std=c++20", 26),
            ("-std=c++2d", 29),
        ];
        for (line, year) in lines {
            assert_eq!(selected_by(&shlex::split(line).unwrap()), year, "{line}");
        }
    }
}
