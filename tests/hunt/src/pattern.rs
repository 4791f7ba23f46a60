//! Filling in the tables' patterns.

/// Replaces each `$name` that `values` lists, in one pass. A name is a run of letters; others are left for later.
pub fn fill(pattern: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = pattern.split('$');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(piece.len()));
        match values.iter().find(|value| value.0 == name) {
            Some((_, "")) if name == "K" => filled += rest.trim_start(),
            Some((_, value)) => filled.extend([value, rest]),
            None => filled.extend(["$", piece]),
        }
    }
    filled
}

pub fn mentions(pattern: &str, name: &str) -> bool {
    fill(pattern, &[(name, "")]) != pattern
}

/// Makes an expression fit to stand beside `.` or `[`. The tables bracket their own binary operators and casts.
pub fn operand(expression: &str) -> String {
    if expression.starts_with(['*', '&', '[']) { format!("({expression})") } else { expression.to_owned() }
}

/// Cancels `*&`, so that `std::ref($r)` can become `std::ref(source)` with no pointer in sight.
pub fn dereference(pointer: &str) -> String {
    operand(&pointer.strip_prefix('&').map_or_else(|| format!("*{pointer}"), str::to_owned))
}

/// Indents by braces, and drops blank lines.
pub fn indent(code: &str) -> String {
    let mut depth = 0;
    let mut indented = String::new();
    for line in code.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let outdented = line.starts_with('}') || line.ends_with(':');
        indented += &"    ".repeat(depth - usize::from(outdented));
        indented.extend([line, "\n"]);
        depth = depth + line.matches('{').count() - line.matches('}').count();
    }
    indented
}
