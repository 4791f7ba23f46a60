//! What a function's name in a stack says of it.
//!
//! A name is demangled in full, except that GCC gives only the last part for what has no linkage.

/// What the standard libraries run to make a new value from a copy.
const VALUE_BUILDERS: &[&str] = &["operator+"];

/// What they run to carry elements to a larger buffer, which copies those that have no safe move.
const REALLOCATORS: &[&str] = &[
    "reserve",
    "__uninitialized_move_a",
    "__uninitialized_move_if_noexcept_a",
    "__uninitialized_allocator_move_if_noexcept",
    "__uninitialized_allocator_relocate",
    "__swap_out_circular_buffer",
];

pub(super) const STRING: &str = "basic_string";
pub(super) const ASSIGNMENT: &str = "operator=";

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Name {
    /// The class or namespace around it.
    pub scope: String,
    /// The last part, without template arguments.
    pub last: String,
    /// `None` if the name has no signature.
    pub parameters: Option<String>,
}

impl Name {
    pub fn parse(demangled: &str) -> Name {
        let plain = without_decoration(demangled);
        let (path, parameters) = match parameter_list(&plain) {
            Some((open, close)) => (&plain[..open], Some(plain[open + 1..close].to_owned())),
            None => (&*plain, None),
        };
        let mut parts = path.rsplit("::").map(last_word);
        Name {
            last: parts.next().unwrap_or_default().into(),
            scope: parts.next().unwrap_or_default().into(),
            parameters,
        }
    }

    pub fn is_constructor_or_assignment(&self) -> bool {
        self.last == self.scope || self.last == ASSIGNMENT
    }

    /// Whether it copies an object of the class `scope`. `caller` is the frame around it.
    pub fn copies(&self, caller: Option<&Name>) -> bool {
        let Some(parameters) = &self.parameters else { return false };
        let (first, rest) = parameters.split_once(", ").unwrap_or((parameters, ""));
        let takes_no_more = rest.is_empty() || rest.ends_with("::allocator const&") && !rest.contains(',');
        let takes_own_class = takes_no_more
            && first.strip_suffix(" const&").is_some_and(|source| source.rsplit("::").next() == Some(&self.scope));
        match (&*self.scope, &*self.last) {
            // A string's copy operations end by jumping to these, and so leave no frame of their own.
            (STRING, "_M_assign" | "__init_copy_ctor_external") => true,
            (STRING, "_M_construct") => {
                // From GCC 15 on, a copy passes a pointer and a length.
                let is_copy = parameters.starts_with("char*, char*")
                    || (first.ends_with(" const*") && rest.starts_with("unsigned") && !rest.ends_with('*'));
                is_copy && caller.is_none_or(|caller| caller.scope != STRING)
            }
            // Every container hands its allocator on.
            (class, _) => self.is_constructor_or_assignment() && takes_own_class && !class.ends_with("allocator"),
        }
    }

    /// Whether it is `memcpy` or `memmove`, in any of the C library's variants.
    pub fn copies_bytes(&self) -> bool {
        ["memcpy", "memmove"].iter().any(|name| self.last.trim_start_matches('_').starts_with(name))
    }

    /// For a library's function: whether the copies within it only serve to make a value or to grow a container.
    pub fn hides_copies(&self) -> bool {
        VALUE_BUILDERS.contains(&&*self.last) || REALLOCATORS.contains(&&*self.last)
    }
}

/// Drops a result type, which stands before the name.
fn last_word(part: &str) -> &str {
    part.rsplit(' ').next().unwrap_or_default()
}

/// Leaves out template arguments, ABI tags, lambdas' descriptions and the mark of an unnamed namespace.
fn without_decoration(demangled: &str) -> String {
    let (mut plain, mut depth) = (String::new(), 0_usize);
    for character in demangled.replace("(anonymous namespace)::", "").chars() {
        let symbol = plain.rsplit_once("operator").map(|(_, symbol)| symbol);
        let is_in_operator = depth == 0
            && matches!(
                (symbol, character),
                (Some("" | "<"), '<') | (Some("" | ">" | "-" | "<="), '>') | (Some(""), '[') | (Some("["), ']')
            );
        match character {
            _ if is_in_operator => plain.push(character),
            '<' | '[' | '{' => depth += 1,
            '>' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    plain
}

/// The offsets of the parentheses around the parameters.
fn parameter_list(plain: &str) -> Option<(usize, usize)> {
    let close = plain.rfind(')').filter(|&close| !plain[close..].contains("::"))?;
    let mut depth = 0;
    let open = plain[..=close].rfind(|character| {
        depth += i32::from(character == ')') - i32::from(character == '(');
        depth == 0
    })?;
    (!plain[..open].ends_with("operator")).then_some((open, close))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_told_from_its_signature() {
        let string = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";
        for (name, class) in [
            (format!("{string}::basic_string({string} const&)"), Some("basic_string")),
            (format!("{string}::basic_string({string} const&, std::allocator<char> const&)"), Some("basic_string")),
            (format!("{string}::basic_string({string}&&)"), None),
            (format!("{string}::basic_string({string} const&, unsigned long, unsigned long)"), None),
            (
                format!("void {string}::_M_construct<char*>(char*, char*, std::forward_iterator_tag)"),
                Some("basic_string"),
            ),
            (
                format!(
                    "void {string}::_M_construct<char const*>(char const*, char const*, std::forward_iterator_tag)"
                ),
                None,
            ),
            ("std::__1::vector<int>::operator=[abi:ne190107](std::__1::vector<int> const&)".into(), Some("vector")),
            ("(anonymous namespace)::Row::Row((anonymous namespace)::Row const&) [clone .isra.0]".into(), Some("Row")),
            ("f(int)::Größe::Größe(f(int)::Größe const&)".into(), Some("Größe")),
            (format!("void {string}::_M_construct<true>(char const*, unsigned long)"), Some("basic_string")),
            (format!("{string}::_M_construct(unsigned long, char)"), None),
            ("Row::Row(Column const&)".into(), None),
            ("Row::operator==(Row const&) const".into(), None),
            ("Row::operator<(Row const&) const".into(), None),
            ("Row".into(), None),
            (")(<".into(), None),
        ] {
            let parsed = Name::parse(&name);
            assert_eq!(parsed.copies(None).then_some(&*parsed.scope), class, "{name}");
        }
    }

    #[test]
    fn the_last_part_has_no_result_or_arguments() {
        for (name, last) in [
            ("std::string std::operator+<char>(std::string const&, char const*)", "operator+"),
            ("push_back<Row>", "push_back"),
            ("Row operator-<int>(Row const&)", "operator-"),
            ("Row::operator<=>[abi:v1](Row const&) const", "operator<=>"),
            ("operator()", "operator()"),
            ("main::{lambda(int)#1}::operator()(int) const", "operator()"),
            ("std::map<int, int>::operator[](int const&)", "operator[]"),
        ] {
            assert_eq!(Name::parse(name).last, last);
        }
    }
}
