//! Seeded files, against readers that share nothing with this one.

use fastrand::Rng;

use crate::reading::{PACES, lines, settings, table};

fn pieces(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| *rng.choice(pieces).unwrap()).collect()
}

#[test]
fn tables_are_read_as_the_csv_crate_reads_them() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..150 {
        let (width, separator) = (rng.usize(1..40), rng.choice([",", ";", "\t"]).unwrap());
        let (most, quoted_share) = (rng.choice([0, 2, 8, 90]).unwrap(), rng.choice([0.0, 0.1, 0.9]).unwrap());
        let header = Vec::from_iter((0..width).map(|column| format!("c{column}"))).join(separator) + "\n";
        // The other reader is given the same cells with no blanks around them.
        let (mut file, mut clean) = (header.clone(), header);
        for _ in 0..rng.usize(..25) {
            for column in 0..width {
                let cell = match rng.f32() < quoted_share {
                    true => {
                        format!("\"{}\"", pieces(rng, &["a", "é", " ", ",", ";", "\t", "\"\"", "\n", "\r\n"], most))
                    }
                    false => pieces(rng, &["a", "é", "b c", "'"], most) + if column == 0 { "z" } else { "" },
                };
                let [before, after] = [(); 2].map(|()| " ".repeat(rng.choice([0, 0, 0, 0, 0, 1, most]).unwrap()));
                let end =
                    if column + 1 < width { separator } else { rng.choice(["\n", "\r\n", "\r", "\n\n"]).unwrap() };
                file += &format!("{before}{cell}{after}{end}");
                clean += &format!("{}{end}", cell.replace("\r\n", "\n"));
            }
        }
        let chosen = rng.choose_multiple(0..width, 5);
        let mut other = csv::ReaderBuilder::new().delimiter(separator.as_bytes()[0]).from_reader(clean.as_bytes());
        let choose = |row: csv::StringRecord| Vec::from_iter(chosen.iter().map(|&column| row[column].to_owned()));
        let is_kept = |row: &csv::StringRecord| width == 1 || !row.as_slice().is_empty();
        let expected = other.records().map(Result::unwrap).filter(is_kept).map(choose).collect();
        let columns = Vec::from_iter(chosen.iter().map(|column| format!("c{column}:text"))).join(" ");
        assert_eq!(table(&PACES[2..], &file, &settings(&columns, separator, true)), Ok(expected), "{file:?}");
    }
}

/// The rows of two cells, found a character at a time, or `None` if the text is malformed.
fn split_slowly(text: &str) -> Option<Vec<Vec<String>>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n";
    let (mut rest, mut rows) = (&text[..], Vec::new());
    while let Some((line, next)) = rest.split_once('\n') {
        let is_empty =
            |cell: &str| cell.trim_matches(' ').is_empty() || (line.contains(',') && cell.trim_matches(' ') == "\"\"");
        if line.split(',').all(is_empty) {
            rest = next;
            continue;
        }
        let mut row = Vec::new();
        for end in [',', '\n'] {
            let mut cell = String::new();
            rest = rest.trim_start_matches(' ');
            if rest.starts_with('"') {
                while let Some(quoted) = rest.strip_prefix('"') {
                    let part;
                    (part, rest) = quoted.split_once('"')?;
                    cell += &(part.to_owned() + if rest.starts_with('"') { "\"" } else { "" });
                }
            } else {
                let plain;
                (plain, rest) = rest.split_at(rest.find([',', '\n', '"'])?);
                cell += plain.trim_end();
            }
            rest = rest.trim_start_matches(' ').strip_prefix(end)?;
            row.push(cell);
        }
        rows.push(row);
    }
    Some(rows)
}

#[test]
fn a_jumble_is_refused_unless_it_is_well_formed() {
    let (rng, mut accepted) = (&mut Rng::with_seed(2), 0);
    for _ in 0..3000 {
        let jumble = pieces(rng, &["x", "\"", "\"\"", "\"y\"", ",", ",", " ", "\n", "\r", "x,x\n"], 7);
        // The blank line moves it across the end of a vector.
        let read = table(
            &PACES[..3],
            format!("a,b\n{:1$}\n{jumble}", "", rng.usize(48..66)),
            &settings("a:text b:text", ",", true),
        );
        accepted += usize::from(read.is_ok());
        assert_eq!(read.ok(), split_slowly(&jumble), "{jumble:?}");
    }
    assert!((500..2500).contains(&accepted), "{accepted}");
}

#[test]
fn lines_are_read_as_the_standard_library_reads_them() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..60 {
        let file = pieces(rng, &["a", "é", " ", "\"", "\n", "\r", "\r\n"], 400);
        let expected = file.replace("\r\n", "\n").replace('\r', "\n").lines().map(|line| vec![line.into()]).collect();
        assert_eq!(lines(&PACES, &file), Ok(expected));
    }
}

/// Each cell that has a value is read as that, and each other is refused.
fn assert_values(kind: &str, cells: impl Iterator<Item = String>, value: impl Fn(&str) -> Option<String>) {
    let column = format!("a:{kind}");
    let read = |cells: &[String]| table(&PACES[..1], format!("a\n{}", cells.join("\n")), &settings(&column, ",", true));
    let (good, bad): (Vec<_>, Vec<_>) = cells.filter(|cell| !cell.is_empty()).partition(|cell| value(cell).is_some());
    assert!(good.len() > 1000 && bad.len() > 100);
    let values = read(&good).unwrap().concat();
    assert_eq!(values.len(), good.len());
    for (cell, read) in good.iter().zip(values) {
        assert_eq!(Some(read), value(cell), "{cell}");
    }
    for cell in bad.chunks(1).step_by(bad.len().div_ceil(1000)) {
        assert!(read(cell).is_err(), "{cell:?}");
    }
}

/// Changes one character of some texts.
fn mistype(rng: &mut Rng, mut text: String) -> String {
    if !text.is_empty() && rng.u8(..8) == 0 {
        let at = rng.usize(..text.len());
        text.replace_range(at..=at, rng.choice([".", "-", "+", "/", ":", "e", "é", "0", ""]).unwrap());
    }
    text
}

#[test]
fn numbers_are_read_as_the_standard_library_reads_them() {
    let rng = &mut Rng::with_seed(4);
    let mut number = |_| {
        let digits = |rng: &mut Rng| {
            let most = rng.choice([2, 8, 20]).unwrap();
            pieces(rng, &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"], most)
        };
        let fraction = if rng.bool() { format!(".{}", digits(rng)) } else { String::new() };
        let text = pieces(rng, &["-"], 1) + &digits(rng) + &fraction;
        mistype(rng, text)
    };
    let extremes = [i64::MIN, i64::MAX].map(|extreme| extreme.to_string());
    let integer = |cell: &str| Some(cell.parse::<i64>().ok()?.to_string());
    assert_values("int", (0..30_000).map(&mut number).chain(extremes), integer);
    let real = |cell: &str| cell.parse::<f64>().ok().filter(|real| real.is_finite()).map(|real| format!("{real:?}"));
    assert_values("real", (0..30_000).map(number), real);
}

#[test]
fn dates_are_the_days_of_the_calendar() {
    let rng = &mut Rng::with_seed(5);
    let date = |_| {
        let year = rng.choice([1, 1900, 1996, 2000, 2022, 2023, 2100, 9999]).unwrap();
        let text = format!("{year:04}-{:02}-{:02}", rng.u8(..18), rng.u8(..33));
        mistype(rng, text)
    };
    assert_values("date", (0..30_000).map(date), |cell| {
        let shape = String::from_iter(cell.chars().map(|it| if it.is_ascii_digit() { '9' } else { it }));
        let date: u32 = cell.replace('-', "").parse().ok().filter(|_| shape == "9999-99-99")?;
        let divides = |years| (date / 10_000).is_multiple_of(years);
        let days = match date / 100 % 100 {
            2 => 28 + u32::from(divides(4) && !divides(100) || divides(400)),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => 0,
        };
        (1..=days).contains(&(date % 100)).then(|| date.to_string())
    });
}
