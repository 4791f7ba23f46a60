//! The definition of each record's struct, and the values that initialise one.

use super::names::quoted;
use super::types::{MOST_OPTIMISED_MEMBERS, Member, Types, unsigned};
use crate::ir::*;
use crate::ranges::Slot;

/// Where many different records meet, listing every field in each would take quadratic space.
const MOST_ABSENT_MEMBERS: usize = 32;

/// The name of each field that a record has, and what initialises it.
type Fields<'a> = Vec<(&'a str, String)>;

impl Types<'_, '_> {
    /// What initialises the record's struct.
    pub fn initialiser(&self, record: usize, routine: Routine, fields: Fields, is_constant: bool) -> String {
        if self.shapes.records[record].fields.len() > fields.len() + MOST_ABSENT_MEMBERS {
            return self.sparse(record, routine, fields, is_constant);
        }
        let (layout, record) = (&self.structs[record], &self.shapes.records[record]);
        let mut values = vec![None; record.fields.len()];
        for (position, value) in fields.into_iter().filter_map(|(name, value)| Some((record.position(name)?, value))) {
            values[position] = Some(value);
        }
        let mut members =
            Vec::from_iter(layout.order.iter().map(|&field| values[field].clone().unwrap_or_else(|| "{}".into())));
        members.splice(layout.wide..layout.wide, record.is_counted.then(|| u8::from(!is_constant).to_string()));
        let bits =
            (0..values.len()).filter(|&field| record.fields[field].is_optional).map(|field| values[field].is_some());
        let bits = bits.chain(layout.has_constants.then_some(is_constant)).map(|bit| bit.to_string());
        let routine = (record.routines.len() > 1).then(|| routine.to_string());
        format!("{}{{{}}}", layout.name, Vec::from_iter(members.into_iter().chain(routine).chain(bits)).join(", "))
    }

    /// Likewise, naming only the fields that it has.
    fn sparse(&self, record: usize, routine: Routine, fields: Fields, is_constant: bool) -> String {
        let assignment = |(name, value)| match self.member(record, name)? {
            Member { optional: Some([_, _, set]), .. } => Some(format!("{set}() = {value}")),
            Member { name, .. } => Some(format!("{name} = {value}")),
        };
        let routine = (self.shapes.records[record].routines.len() > 1).then(|| format!("routine = {routine}"));
        let flag = match (self.shapes.records[record].is_counted, is_constant) {
            (true, false) => Some("owners = 1".into()),
            (false, true) => Some("is_constant = true".into()),
            _ => None,
        };
        let assignments = fields.into_iter().filter_map(assignment).chain(routine).chain(flag);
        let assignments: String = assignments.map(|assignment| format!("_record.{assignment}; ")).collect();
        let (capture, name) = (if is_constant { "" } else { "&" }, &self.structs[record].name);
        format!("[{capture}] {{ {name} _record{{}}; {assignments}return _record; }}()")
    }

    pub fn records(&self) -> String {
        // Naming a dict notes what its entries and keys need.
        self.shapes.records.iter().flat_map(|record| &record.fields).for_each(|field| _ = self.name(field.shape));
        let declarations: String = self.structs.iter().map(|layout| format!("struct {};\n", layout.name)).collect();
        (0..self.structs.len()).fold(declarations, |text, record| text + "\n" + &self.definition(record)) + "\n"
    }

    fn definition(&self, number: usize) -> String {
        let (layout, record) = (&self.structs[number], &self.shapes.records[number]);
        let member = |field: usize| {
            let Field { name, shape, .. } = record.fields[field];
            (self.stored(shape, Slot::Field(number, name)), &layout.members[field].name)
        };
        let mut lines = Vec::from_iter(
            layout.order.iter().map(|&field| member(field)).map(|(kind, name)| format!("{kind} {name};")),
        );
        lines.splice(layout.wide..layout.wide, record.is_counted.then(|| "std::uint32_t owners;".into()));
        let function = match record.routines[..] {
            [_, .., last] => {
                lines.push(format!("{} routine;", unsigned(last + 1)));
                "routine".into()
            }
            _ => record.routines.first().unwrap_or(&0).to_string(),
        };
        let optional = || (0..).zip(&layout.members).filter_map(|(field, it)| Some((field, it.optional.as_ref()?)));
        let flags = optional().map(|(_, [has, ..])| has.as_str()).chain(layout.has_constants.then_some("is_constant"));
        let flags = Vec::from_iter(flags);
        // Whole bytes are quicker than bits, and cost nothing where they would be padding.
        let words = |flag_bytes: usize| (layout.size + usize::from(record.routines.len() > 1) + flag_bytes).div_ceil(8);
        let width = if words(flags.len()) == words(flags.len().div_ceil(8)) { "" } else { " : 1" };
        lines.extend(flags.iter().map(|flag| format!("bool {flag}{width};")));
        let is_wide = record.fields.len() > MOST_OPTIMISED_MEMBERS;
        if is_wide {
            lines.extend(unoptimised_constructors(&layout.name, &lines));
        }
        lines.extend([String::new(), format!("[[maybe_unused]] m::Integer function() const {{ return {function}; }}")]);
        for (field, [has, get, set]) in optional() {
            let ((kind, name), text) = (member(field), quoted(record.fields[field].name));
            let find = format!("{{ return m::present(this->{name}, {has}, {text}, line); }}");
            lines.push(format!("[[maybe_unused]] {kind}& {get}(m::Line line) {find}"));
            lines.push(format!("[[maybe_unused]] const {kind}& {get}(m::Line line) const {find}"));
            lines.push(format!("[[maybe_unused]] {kind}& {set}() {{ {has} = true; return {name}; }}"));
        }
        if let Some(link) = record.fields.iter().rposition(|field| field.shape == Shape::Record(number)) {
            let (kind, name) = member(link);
            lines.push(format!("[[maybe_unused]] {kind}& next_link() {{ return {name}; }}"));
        }
        let [owner, visit] = if record.fields.is_empty() { ["", ""] } else { [" record", " visit"] };
        let effort = if is_wide { "SYSM_UNOPTIMISED " } else { "" };
        lines.push(format!(
            "template <class Self, class Visit> {effort}static void each_field(Self&{owner}, Visit&&{visit}) {{"
        ));
        for (field, Member { name, optional }) in record.fields.iter().zip(&layout.members) {
            let guard = optional.as_ref().map(|[has, ..]| format!("if (record.{has}) ")).unwrap_or_default();
            lines.push(format!("    {guard}visit({}, record.{name});", quoted(field.name)));
        }
        lines.push("}".into());
        lines.extend(self.for_comparing(number, effort));
        let lines: String =
            lines.iter().flat_map(|line| [if line.is_empty() { "" } else { "    " }, line, "\n"]).collect();
        format!("struct {} {{\n{lines}}};\n", layout.name)
    }

    /// The functions that dicts and comparisons need of it. They are templates, since later structs aren't complete yet.
    fn for_comparing(&self, number: usize, effort: &str) -> Vec<String> {
        let (uses, mut lines) = (self.uses.borrow(), Vec::new());
        if uses.entries.contains(&number) {
            let entry = self.initialiser(number, 0, vec![(KEY, "m::take(_key)".into()), (VALUE, "{}".into())], false);
            lines.push(format!("template <class _type> static auto with_key(_type _key) {{ return {entry}; }}"));
        }
        if uses.compared.contains(&Shape::Record(number)) {
            lines.push(format!(
                "template <class Self> {effort}static bool same_fields(const Self& _one, const Self& _other) {{"
            ));
            for Member { name, optional } in &self.structs[number].members {
                let differs = format!("!m::same(_one.{name}, _other.{name})");
                let differs = optional.iter().fold(differs, |differs, [has, ..]| {
                    format!("_one.{has} != _other.{has} || (_one.{has} && {differs})")
                });
                lines.push(format!("    if ({differs}) return false;"));
            }
            lines.extend(["    return _one.function() == _other.function();", "}"].map(String::from));
        }
        lines
    }
}

/// All that makes, copies, moves and destroys the struct. Each of `members` declares one, and may end with its width.
fn unoptimised_constructors(name: &str, members: &[String]) -> Vec<String> {
    let parameters = Vec::from_iter(members.iter().map(|member| member.trim_end_matches(';').trim_end_matches(" : 1")));
    let names = parameters.iter().filter_map(|parameter| parameter.rsplit(' ').next());
    let initialisers = Vec::from_iter(names.map(|member| format!("{member}(m::take({member}))")));
    let functions = [
        format!("{name}({}) : {} {{}}", parameters.join(", "), initialisers.join(", ")),
        format!("{name}() = default;"),
        format!("{name}(const {name}&) = default;"),
        format!("{name}({name}&&) = default;"),
        format!("{name}& operator=(const {name}&) = default;"),
        format!("{name}& operator=({name}&&) = default;"),
        format!("~{name}() = default;"),
    ];
    functions.map(|function| format!("[[maybe_unused]] SYSM_UNOPTIMISED {function}")).into()
}
