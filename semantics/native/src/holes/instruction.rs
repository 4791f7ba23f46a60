//! One instruction of the machine, as C++ statements on the frame `f`.

use sysm_base::{Span, spell};
use sysm_calculus::builtin::Access;
use sysm_calculus::resolved::{BinaryOp, Builtin, UnaryOp};
use sysm_semantics::code::{Compiled, Fields, Key, Op, Operand, Place, Register, Window};

use crate::emit::names::quoted;
use crate::emit::tagged;
use crate::ir::builtins;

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
        let checks = operands(op).into_iter().zip(origin.operands).filter_map(|(operand, span)| match operand {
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
        let copy = |to: Register, part: String| set(to, format!("m::copy({part}, {line})"));
        let jump_if = |truth: String, when: bool, target| {
            format!("if ({}{truth}) goto step_{target};", if when { "" } else { "!" })
        };
        vec![match op {
            Op::Integer { to, value } => make(to, integer(value)),
            Op::Real { to, value } => make(to, format!("{value:?}")),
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
                set(to, format!("m::negate({}, {line})", value(operand)))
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
            Op::At { to, list, index, .. } => copy(to, format!("{}.part({}, {line})", value(list), value(index))),
            Op::Field { to, from, name, .. } => {
                copy(to, format!("{}.field({}, {line})", value(from), quoted(self.code.field_names[name as usize])))
            }
            // A part is always a copy here.
            Op::Claim { .. } => return Vec::new(),
            Op::Update { target, from } => return self.update(target, from, span),
            Op::Range { to, end } => make(to, builtin(Builtin::Range, [Operand::Integer(0), end, end], line)),
            Op::Builtin { builtin: called, to, operands, .. } => make(to, builtin(called, operands, line)),
            Op::Append { to, list, element } => {
                return vec![format!("f[{list}].append({}, {line});", taken(element)), set(to, taken(list))];
            }
            Op::Concat { to, list, tail } => {
                return vec![format!("f[{list}].extend({}, {line});", taken(tail)), set(to, taken(list))];
            }
            Op::Put { to, list, index, element } => {
                let put = format!("m::holes::part_of(f[{list}], {}, true, {line}) = {};", value(index), taken(element));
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
        }]
    }

    fn update(&self, target: u32, from: Register, span: Span) -> Vec<String> {
        let (target, line) = (&self.code.targets[target as usize], self.code.source.line(span.start));
        let mut statements = vec![format!("{{ m::Value* part = &f.change({});", self.place(target.place, span))];
        for (number, &key) in (1..).zip(&target.keys) {
            let is_last = number == target.keys.len();
            statements.push(match key {
                Key::Index(index) => format!("part = &m::holes::part_of(*part, {}, {is_last}, {line});", value(index)),
                Key::Field(name) => {
                    let (method, name) = (if is_last { "set" } else { "field" }, self.code.field_names[name as usize]);
                    format!("part = &part->{method}({}, {line});", quoted(name))
                }
            });
        }
        statements.push(format!("*part = {}; }}", taken(from)));
        statements.push(format!("f.sever({});", self.place(target.place, span)));
        statements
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
fn operands(op: Op) -> Vec<Operand> {
    match op {
        Op::Observe { value, .. } | Op::Unary { value, .. } | Op::Len { value, .. } | Op::Test { value, .. } => {
            vec![value]
        }
        Op::Range { end: only, .. } | Op::Field { from: only, .. } => vec![only],
        Op::Binary { left, right, .. } | Op::Compare { left, right, .. } => vec![left, right],
        Op::At { list, index, .. } => vec![list, index],
        Op::Put { list, index, .. } => vec![Operand::Register(list), index],
        Op::Builtin { operands, .. } => operands.into(),
        _ => Vec::new(),
    }
}

fn builtin(builtin: Builtin, operands: [Operand; 3], line: u32) -> String {
    let operand = |(position, (operand, access)): (usize, (Operand, &Access))| match (operand, access) {
        (Operand::Register(temporary), Access::Take) => taken(temporary),
        _ => builtins::operand(builtin, position)
            .iter()
            .fold(value(operand), |value, &shape| tagged::operand(builtin, &value, shape, line)),
    };
    let operands = Vec::from_iter(operands.into_iter().zip(builtin.parameters()).enumerate().map(operand));
    let all = operands.join(", ");
    match builtin {
        Builtin::Dict => "m::Dict<m::Pair>()".into(),
        Builtin::Range | Builtin::Split => format!("m::{}<m::Value>({all}, {line})", builtin.name()),
        Builtin::Get | Builtin::ReadLines | Builtin::ReadTable => {
            format!("m::holes::{}({all}, {line})", builtin.name())
        }
        _ => tagged::builtin(builtin, &operands, line),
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
        BinaryOp::Add => tagged::binary(operator, &format!("m::copy({left}, {line})"), &right, line),
        _ => tagged::binary(operator, &left, &right, line),
    }
}
