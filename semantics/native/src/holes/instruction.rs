//! One instruction of the machine, as C++ statements on the frame `f`.

use sysm_base::{Span, spell};
use sysm_calculus::resolved::{BinaryOp, UnaryOp};
use sysm_semantics::code::{Compiled, Fields, Op, Operand, Place, Register, Window};

use crate::emit::names::quoted;
use crate::emit::tagged;

pub(super) struct Speller<'s> {
    pub code: &'s Compiled<'s>,
    /// The name in C++ of each routine.
    pub names: &'s [String],
    pub canonical: bool,
}

impl Speller<'_> {
    /// The first `variables` registers are variables. Only those can have holes when they are operands.
    pub fn statements(&self, address: usize, variables: Register) -> Vec<String> {
        let (op, origin) = (self.code.ops[address], self.code.origins[address]);
        let checks = operands(op).into_iter().zip(origin.operands).filter_map(|(operand, span)| match operand? {
            Operand::Register(root) if root < variables => Some(format!("f.read({});", self.named(root, "", span))),
            _ => None,
        });
        checks.chain(self.action(op, origin.span)).collect()
    }

    fn action(&self, op: Op, span: Span) -> Vec<String> {
        let line = self.code.source.line(span.start);
        let place = |place: Place| self.place(place, span);
        let set = |to: Register, value: String| format!("f.set({to}, {value}, {line});");
        let make = |to: Register, shallow: String| set(to, format!("m::Value({shallow})"));
        let index = |index, name| format!("{}.integer(\"`{name}` needs an integer index\", {line})", value(index));
        let jump_if = |truth: String, when: bool, target| {
            format!("if ({}{truth}) goto step_{target};", if when { "" } else { "!" })
        };
        vec![match op {
            Op::Integer { to, value } => make(to, integer(value)),
            Op::Boolean { to, value } => make(to, value.to_string()),
            Op::Unit { to } | Op::Discard { from: to } => make(to, String::new()),
            Op::Function { to, routine } => make(to, format!("m::Kind::function, {routine}")),
            Op::String { to, literal, .. } => {
                let text = self.code.literals[literal as usize];
                make(to, format!("m::Text(m::Chars({}, {}), {line})", quoted(text), text.len() - text.chars().count()))
            }
            Op::Read { to, from } => format!("f.view({to}, {});", place(from)),
            Op::Move { to, from } if !self.canonical => format!("f.move({to}, {});", place(from)),
            Op::Ref { to, from } if !self.canonical => format!("f.alias({to}, {});", place(from)),
            Op::Snapshot { to, from } | Op::Copy { to, from } | Op::Move { to, from } | Op::Ref { to, from } => {
                format!("f.copy({to}, {});", place(from))
            }
            Op::Write { to, from } => format!("f.write({}, {});", place(to), taken(from)),
            Op::Null { to } => format!("f.null({});", place(to)),
            Op::Observe { value: observed, name } => {
                format!("m::observe({}, {});", quoted(&self.code.observed_names[name as usize]), value(observed))
            }
            Op::Unary { operator: UnaryOp::Not, to, value: operand } => {
                make(to, format!("!{}.boolean(\"`!` needs a Boolean\", {line})", value(operand)))
            }
            Op::Unary { operator: UnaryOp::Negate, to, value: operand } => {
                make(to, format!("m::negate({}.integer(\"`-` needs an integer\", {line}), {line})", value(operand)))
            }
            Op::Binary { operator, to, left, right } => make(to, binary(operator, left, right, line)),
            Op::List { to, elements: Window { first, count } } => {
                format!("f.list({to}, {first}, {count}, {line});")
            }
            Op::Record { to, first, names, routine } => {
                let names = quoted(&self.path(names));
                format!("f.record({to}, {}, {first}, {names}, {line});", routine.unwrap_or(0))
            }
            Op::Len { to, value: operand } => make(to, format!("{}.len({line})", value(operand))),
            Op::At { to, list, index: at, .. } => {
                set(to, format!("m::copy({}.at({}, {line}), {line})", value(list), index(at, "at")))
            }
            Op::Range { to, end } => {
                let end = format!("{}.integer(\"`range` needs an integer\", {line})", value(end));
                make(to, format!("m::range<m::Value>({end}, {line})"))
            }
            Op::Append { to, list, element } => {
                return vec![format!("f[{list}].append({}, {line});", taken(element)), set(to, taken(list))];
            }
            Op::Concat { to, list, tail } => {
                return vec![format!("f[{list}].extend({}, {line});", taken(tail)), set(to, taken(list))];
            }
            Op::Put { to, list, index: at, element } => {
                let put = format!("f[{list}].at({}, {line}) = {};", index(at, "put"), taken(element));
                return vec![put, set(to, taken(list))];
            }
            Op::Jump { target } => format!("goto step_{target};"),
            Op::Test { value: operand, when, target } => {
                jump_if(format!("{}.boolean(\"a condition must be a Boolean\", {line})", value(operand)), when, target)
            }
            Op::Compare { operator, left, right, when, target } => {
                jump_if(binary(operator, left, right, line), when, target)
            }
            Op::Next { to, list, target } => jump_if(format!("f.next({to}, {list}, {line})"), false, target),
            Op::Call { to, callee, arguments: Window { first, count } } => {
                format!("f.call({to}, routines, {}, {first}, {count});", place(callee))
            }
            Op::CallFunction { to, routine, arguments: Window { first, count } } => {
                format!("f.call({to}, {}, {first}, {count}, {line});", self.names[routine as usize])
            }
            Op::Return { from } => format!("return {};", taken(from)),
            Op::Halt => "m::finish();".into(),
            _ => todo!(),
        }]
    }

    fn path(&self, fields: Fields) -> String {
        self.code.symbols_of(fields).iter().flat_map(|&name| [self.code.field_names[name as usize], "\0"]).collect()
    }

    fn place(&self, place: Place, span: Span) -> String {
        self.named(place.root, &self.path(place.path), span)
    }

    fn named(&self, root: Register, path: &str, span: Span) -> String {
        let source = self.code.source;
        format!("{{{root}, {}, {}, {}}}", quoted(path), quoted(&spell(source, span)), source.line(span.start))
    }
}

/// What `op` reads where it lies, by the positions of their spans.
fn operands(op: Op) -> [Option<Operand>; 2] {
    match op {
        Op::Observe { value, .. } | Op::Unary { value, .. } | Op::Len { value, .. } | Op::Test { value, .. } => {
            [Some(value), None]
        }
        Op::Range { end, .. } => [Some(end), None],
        Op::Binary { left, right, .. } | Op::Compare { left, right, .. } => [Some(left), Some(right)],
        Op::At { list, index, .. } => [Some(list), Some(index)],
        Op::Put { index, .. } => [None, Some(index)],
        _ => [None, None],
    }
}

fn integer(value: i64) -> String {
    if value == i64::MIN { "m::Integer{INT64_MIN}".into() } else { format!("m::Integer{{{value}}}") }
}

fn value(operand: Operand) -> String {
    match operand {
        Operand::Register(register) => format!("f[{register}]"),
        Operand::Integer(value) => format!("m::Value({})", integer(value.into())),
    }
}

fn taken(temporary: Register) -> String {
    format!("m::take(f[{temporary}])")
}

fn binary(operator: BinaryOp, left: Operand, right: Operand, line: u32) -> String {
    let (left, right) = (value(left), value(right));
    match operator {
        BinaryOp::Add => format!("m::sum(m::copy({left}, {line}), {right}, {line})"),
        _ => tagged::binary(operator, &left, &right, line),
    }
}
