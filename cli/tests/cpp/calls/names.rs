//! Names of functions, which the demangler and libclang spell differently.

/// The scopes of `name` and then its own part, without template arguments, parameters and tags.
pub fn parts(name: &str) -> Vec<String> {
    let (mut parts, mut depth, mut rest) = (vec![String::new()], 0, name);
    while let Some(next) = rest.chars().next() {
        let part = parts.last_mut().unwrap();
        if let Some(after) = rest.strip_prefix("operator").filter(|it| !it.starts_with(is_in_word)) {
            let symbol = operator(after);
            if depth == 0 && part.is_empty() {
                *part = format!("operator{}", symbol.unwrap_or(" T"));
                if symbol.is_none() && !after.contains("()::") && !after.contains("const::") {
                    break;
                }
            }
            rest = after.trim_start().strip_prefix(symbol.unwrap_or_default().trim_start()).unwrap_or(after);
            continue;
        }
        match next {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' | ')' | ']' | '}' => depth -= 1,
            ':' if depth == 0 && rest.starts_with("::") => parts.push(String::new()),
            _ if depth == 0 && (is_in_word(next) || next == '~') && !part.starts_with("operator\"") => part.push(next),
            _ => {}
        }
        rest = &rest[next.len_utf8()..];
    }
    parts
}

pub fn last(name: &str) -> String {
    parts(name).pop().unwrap()
}

/// Whether the demangled `name` is a member of a closure's class, which is `$_0` or `'lambda'(int)`.
pub fn is_in_closure(name: &str) -> bool {
    let is_numbered =
        |class: &str, start| class.strip_prefix(start).is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()));
    matches!(&parts(name)[..], [.., class, _] if is_numbered(class, "_") || is_numbered(class, "lambda"))
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The operator that `text` begins with, unless it is a conversion.
fn operator(text: &str) -> Option<&'static str> {
    const LONGEST_FIRST: &str = " new[]| delete[]| new| delete| co_await|<=>|<<=|>>=|->*|()|[]|\"\"|->|<<|>>|<=|>=|==|!=\
        |&&|++|--|+=|-=|*=|/=|%=|&=|^=|<|>|+|-|*|/|%|&|^|~|!|=|,";
    // `operator<` runs into its template arguments.
    if text.starts_with("<<") && text.matches('<').count() == text.matches('>').count() + 1 {
        return Some("<");
    }
    LONGEST_FIRST.split('|').chain(["||", "|=", "|"]).find(|symbol| text.starts_with(symbol))
}

#[test]
fn both_spellings_of_a_name_agree() {
    let names = [
        ("ns::Box<a::B<int> >::~Box", "~Box<T>"),
        ("std::operator<<<std::char_traits<char>>", "operator<<"),
        ("std::operator<<std::allocator<char>>", "operator<"),
        ("f(A*)::{lambda(int)#1}::operator()<int>", "operator()"),
        ("A::operator std::vector<int>[abi:cxx11]", "operator vector"),
        ("A::operator()(int) const::Local::run", "run"),
        ("(anonymous namespace)::operators[abi:cxx11]", "operators"),
    ];
    names.iter().for_each(|(demangled, spelled)| assert_eq!(last(demangled), last(spelled)));
    assert_eq!(parts("std::map<a::B, int>::operator[]"), ["std", "map", "operator[]"]);
}
