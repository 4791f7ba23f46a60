//! Reads a table of probes, and writes the C++ that runs them. `docs/models.md` describes the notation.

use std::fmt::Write;

/// What a line of a table asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Function,
    Method,
    Constructor,
    /// No call: it only shows that a type has the name that its entry gives.
    Type,
}

/// One call.
pub struct Probe {
    /// The call as the table spells it, with its line.
    pub text: String,
    pub form: Form,
    /// Qualified, unless the class is that of an operand.
    pub name: String,
    /// Without `this`.
    pub arity: usize,
    /// The positions, from 0, of the arguments that are passed as rvalues.
    pub moved: Vec<usize>,
    /// It is only compiled, since it wouldn't return.
    pub is_unrun: bool,
    code: String,
}

/// The probes of a table that are meant for `library`.
pub fn read(table: &str, library: &str) -> Vec<Probe> {
    let mut lists: Vec<(&str, String)> = Vec::new();
    let mut probes = Vec::new();
    for (number, line) in (1..).zip(table.lines()).filter(|(_, line)| !line.is_empty() && !line.starts_with("//")) {
        let spell = |text: &str| lists.iter().fold(text.to_owned(), |text, (name, words)| text.replace(name, words));
        if let Some((name, words)) = line.split_once(" = ").filter(|_| line.starts_with('$')) {
            lists.push((name, spell(words)));
            continue;
        }
        let mut tags: Vec<&str> = line.split(": ").collect();
        let calls = spell(tags.pop().unwrap());
        if tags.iter().all(|tag| [library, "type", "unrun"].contains(tag)) {
            probes.extend(expand(&calls).iter().map(|call| Probe::new(number, call, &tags)));
        }
    }
    probes
}

/// A program that runs the probes, and writes a line for each to the file `report`.
pub fn program(header: &str, probes: &[Probe]) -> String {
    let mut code = format!("#include \"{header}\"\nusing watch::operand;\n");
    let mut calls = String::new();
    for (index, probe) in probes.iter().enumerate() {
        writeln!(code, "void probe{index}() {{ watch::start({index}); {} }}", probe.code).unwrap();
        if !probe.is_unrun {
            writeln!(calls, "probe{index}();").unwrap();
        }
    }
    code + "int main() {\nwatch::report = fopen(\"report\", \"w\");\n" + &calls + "return fclose(watch::report);\n}\n"
}

/// `std::vector` for `std::__1::vector[abi:tag]<int>`.
pub fn plain_name(spelling: &str) -> String {
    let (scope, operator) = spelling.split_at(spelling.find("operator").unwrap_or(spelling.len()));
    let mut depth = 0;
    let is_outside = |&letter: &char| {
        depth += i32::from("<[".contains(letter)) - i32::from(">]".contains(letter));
        depth == 0 && !">]".contains(letter)
    };
    let scope: String = scope.chars().filter(is_outside).collect();
    let is_inline = |part: &str| {
        let is_version = part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
        ["__1", "__cxx11", "__fs", "_V2"].contains(&part)
            || is_version
            || ["lts_", "debian", "json_abi"].iter().any(|it| part.starts_with(it))
    };
    let name = scope.split("::").filter(|part| !is_inline(part)).collect::<Vec<_>>().join("::");
    match name.as_str() {
        // The mangling has short forms of these.
        "std::istream" | "std::ostream" | "std::iostream" => name.replace("std::", "std::basic_"),
        _ if operator.starts_with("operator ") && operator != "operator bool" => name + "operator T",
        _ => name + operator,
    }
}

impl Probe {
    fn new(line: usize, call: &str, tags: &[&str]) -> Self {
        let (text, is_unrun) = (format!("line {line}, `{call}`"), tags.contains(&"unrun"));
        if tags.contains(&"type") {
            let code = format!("watch::print_type(typeid({call})); WATCH(void());");
            return Probe { text, form: Form::Type, name: String::new(), arity: 0, moved: Vec::new(), is_unrun, code };
        }
        let call = with_fixtures(call);
        let open = outermost(&call, '(').pop().unwrap_or_else(|| panic!("{text} is no call"));
        let (head, arguments) = (&call[..open], split(&call[open + 1..call.len() - 1], ','));
        let mut code = String::new();
        let (form, name, callee) = if head.starts_with("new ") {
            (Form::Constructor, "new", format!("*{head}"))
        } else if let Some(dot) = outermost(head, '.').pop() {
            write!(code, "auto& self = operand({}); ", &head[..dot]).unwrap();
            (Form::Method, &head[dot + 1..], format!("self{}", &head[dot..]))
        } else {
            (Form::Function, head, head.to_owned())
        };
        let mut passed = Vec::new();
        for (position, argument) in (1..).zip(&arguments) {
            let (moved, constant) = (argument.strip_prefix("&&"), argument.strip_prefix('='));
            let value = moved.or(constant).unwrap_or(argument);
            write!(code, "auto& a{position} = operand({value}); ").unwrap();
            passed.push(match (moved, constant) {
                (Some(_), _) => format!("static_cast<std::remove_reference_t<decltype(a{position})>&&>(a{position})"),
                (_, Some(constant)) => constant.into(),
                _ => format!("a{position}"),
            });
        }
        // A hidden friend can't be called by its qualified name.
        let symbol = name.split_once("operator").map(|(_, symbol)| symbol);
        match symbol.filter(|symbol| form == Form::Function && !symbol.starts_with('"')) {
            Some(symbol) if passed.len() == 1 => write!(code, "WATCH({symbol}{});", passed[0]),
            Some(symbol) => write!(code, "WATCH({} {symbol} {});", passed[0], passed[1]),
            None => write!(code, "WATCH({callee}({}));", passed.join(", ")),
        }
        .unwrap();
        let moved = Vec::from_iter((0..arguments.len()).filter(|&position| arguments[position].starts_with("&&")));
        Probe { text, form, name: plain_name(name), arity: arguments.len(), moved, is_unrun, code }
    }
}

/// `of<T>()` for each `#T`.
fn with_fixtures(call: &str) -> String {
    let Some((before, rest)) = call.split_once('#') else { return call.to_owned() };
    let end = rest.find(|letter: char| !letter.is_alphanumeric() && !"_:<>".contains(letter)).unwrap_or(rest.len());
    format!("{before}of<{}>(){}", &rest[..end], with_fixtures(&rest[end..]))
}

/// `a1` and `a2` for `a{1 2}`.
fn expand(text: &str) -> Vec<String> {
    let Some(open) = text.find('{') else { return vec![text.to_owned()] };
    let close = open + outermost(&text[open..], '}')[0];
    let (before, after) = (&text[..open], &text[close + 1..]);
    split(&text[open + 1..close], ' ').iter().flat_map(|word| expand(&format!("{before}{word}{after}"))).collect()
}

fn split(text: &str, separator: char) -> Vec<&str> {
    let mut start = 0;
    let ends = outermost(text, separator).into_iter().chain([text.len()]);
    ends.map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim()).filter(|part| !part.is_empty()).collect()
}

/// Where `wanted` stands outside all brackets.
fn outermost(text: &str, wanted: char) -> Vec<usize> {
    let mut depth = 0;
    let is_wanted = |&(_, letter): &(usize, char)| {
        depth -= i32::from(")}".contains(letter));
        let is_outside = depth == 0;
        depth += i32::from("({".contains(letter));
        is_outside && letter == wanted
    };
    text.char_indices().filter(is_wanted).map(|(offset, _)| offset).collect()
}
