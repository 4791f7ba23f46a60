//! Expressions of a given type. `depth` bounds how far they nest.

use super::Generator;
use super::body::{Body, Place, RECURSION_BUDGET, SELF_NAME, Signature, Type};

impl Generator {
    /// An expression whose value is kept, so that a name there is a site.
    pub(super) fn take(&mut self, of: Type, depth: usize) -> String {
        match self.name_or_not(of, depth) {
            Some(name) => self.site(&name),
            None => self.compound(of, depth),
        }
    }

    pub(super) fn read(&mut self, of: Type, depth: usize) -> String {
        self.name_or_not(of, depth).unwrap_or_else(|| self.compound(of, depth))
    }

    pub(super) fn name_or_not(&mut self, of: Type, depth: usize) -> Option<String> {
        let wanted = self.random.percent(if depth == 0 { 90 } else { 50 });
        if !wanted {
            return None;
        }
        self.place(|place| place.of == of).map(|place| place.name)
    }

    fn bid(&mut self) -> &'static str {
        if self.random.percent(self.move_percent) { "move " } else { self.random.weighted(&[(9, ""), (1, "copy ")]) }
    }

    pub(super) fn site(&mut self, name: &str) -> String {
        let bid = self.bid();
        if self.random.percent(8) { format!("{}({name})", bid.trim_end()) } else { [bid, name].concat() }
    }

    fn compound(&mut self, of: Type, depth: usize) -> String {
        let Some(inner) = depth.checked_sub(1) else { return self.literal(of, 0) };
        if self.random.percent(35)
            && let Some(call) = self.call(Some(of), inner)
        {
            return call;
        }
        if self.random.percent(if matches!(of, Type::Integer | Type::Boolean | Type::List | Type::Pair) {
            25
        } else {
            60
        }) && let Some(form) = self.expression_form(of, inner)
        {
            return form;
        }
        match of {
            _ if self.random.percent(20) => self.literal(of, inner),
            Type::Integer => self.integer(inner),
            Type::Boolean => self.boolean(inner),
            Type::Text => format!("{} + {}", self.read(of, inner), self.literal(of, 0)),
            Type::List => self.list(of, Type::Integer, inner),
            Type::Table => self.list(of, Type::Pair, inner),
            Type::Pair if self.random.percent(25) => format!("at({}, 0)", self.read(Type::Table, inner)),
            _ => self.literal(of, inner),
        }
    }

    pub(super) fn literal(&mut self, of: Type, depth: usize) -> String {
        match of {
            Type::Integer => (self.random.below(12) as i64 - 2).to_string(),
            Type::Real => self.random.pick(&["0.0", "1.0", "-2.5", "0.1", "3.75", "1e-7", "1.5e20", "1e160"]).into(),
            Type::Boolean => self.random.percent(50).to_string(),
            Type::Text => self.random.pick(&[r#""""#, r#""a""#, r#""é日""#, r#""\"\n\u0001//""#]).into(),
            Type::Counts => format!(r#"put(dict(), "a", {})"#, self.take(Type::Integer, depth)),
            Type::Groups => format!("put(dict(), 0, {})", self.take(Type::List, depth)),
            Type::List | Type::Table | Type::Grid | Type::Words => {
                let element = match of {
                    Type::List => Type::Integer,
                    Type::Table => Type::Pair,
                    Type::Grid => Type::List,
                    _ => Type::Text,
                };
                let elements: Vec<_> = (0..=self.random.below(2)).map(|_| self.take(element, depth)).collect();
                format!("[{}]", elements.join(", "))
            }
            Type::Pair | Type::Nest | Type::Object | Type::Unit => {
                let fields = of.fields().iter().map(|&(name, of)| format!("{name} = {}", self.take(of, depth)));
                format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
            }
            Type::Closure => self.closure(depth),
            Type::Function => {
                let fits = |function: &Signature| (function.parameter, function.result) == (Type::List, Type::List);
                match self.top_level(fits) {
                    Some(function) => function.name.into(),
                    None => format!("fn{}", self.function(Body::default(), Type::List, Type::List, depth)),
                }
            }
        }
    }

    fn integer(&mut self, depth: usize) -> String {
        use Type::*;
        match self.random.below(8) {
            0 => format!("len({})", self.read(List, depth)),
            1 => format!("len({})", self.read(Text, depth)),
            2 => format!("at({}, 0)", self.read(List, depth)),
            3 => self.racing_read(depth),
            4 => format!("-({})", self.read(Integer, depth)),
            5 => format!("({}) {} 3", self.read(Integer, depth), self.random.pick(&["/", "%", "*"])),
            _ => {
                format!("{} {} {}", self.read(Integer, depth), self.random.pick(&["+", "-"]), self.read(Integer, depth))
            }
        }
    }

    /// Reads a list, then moves or changes it before the value that was read is used.
    fn racing_read(&mut self, depth: usize) -> String {
        let Some(list) = self.place(|place| place.of == Type::List) else { return self.literal(Type::Integer, depth) };
        let owner = list.name.strip_suffix(".c").filter(|&owner| owner != SELF_NAME && self.body.avoids_holes(owner));
        let taken = self.site(&list.name);
        let later = match owner.map(String::from).or_else(|| self.name_or_not(Type::Closure, 0)) {
            Some(callee) if self.wants_alias() => format!("{callee}(0, ref {})", list.name),
            Some(callee) => format!("{callee}(0, {taken})"),
            None => format!("append({taken}, 7)"),
        };
        if self.random.percent(50) {
            format!("at({}, len({later}) * 0)", list.name)
        } else {
            format!("len({}) + len({later})", list.name)
        }
    }

    fn boolean(&mut self, depth: usize) -> String {
        use Type::*;
        let (left, operators, right): (_, &[&str], _) = match self.random.below(8) {
            0 => return format!("!({})", self.read(Boolean, depth)),
            1 | 2 => (Boolean, &["&&", "||"], Boolean),
            3 => (Text, &["==", "!="], self.random.pick(&[Text, Text, Integer])),
            _ => (Integer, &["==", "!=", "<", "<=", ">", ">="], Integer),
        };
        format!("{} {} {}", self.read(left, depth), self.random.pick(operators), self.read(right, depth))
    }

    fn list(&mut self, of: Type, element: Type, depth: usize) -> String {
        match self.random.below(8) {
            0 => format!("concat({}, {})", self.take(of, depth), self.take(of, 0)),
            1 if of == Type::List => format!("concat(range({} % 3), {})", self.read(element, 0), self.take(of, depth)),
            2 | 3 => {
                format!("put({}, 0, {})", self.take(of, depth), self.take(element, depth))
            }
            _ => format!("append({}, {})", self.take(of, depth), self.take(element, depth)),
        }
    }

    fn closure(&mut self, depth: usize) -> String {
        let mut body = Body { captures: vec!["c".into()], ..Body::default() };
        body.define(Place::variable("c", Type::List));
        let mut captures = format!("c = {}", self.take(Type::List, depth));
        // `xs` is the parameter, and only the types' own variables are sure to be free in the new body.
        let capturable = |place: &Place| place.name != "xs" && place.of.variables().contains(&&*place.name);
        if let Some(place) = self.place(capturable)
            && self.random.percent(50)
        {
            captures += &format!(", {}{}", self.bid(), place.name);
            body.captures.push(place.name.clone());
            body.define(place);
        }
        let name = if self.random.percent(50) { SELF_NAME } else { "" };
        if name == SELF_NAME {
            body.itself = Some(Signature { name, parameter: Type::List, result: Type::List });
            body.define(Place::read_only(&format!("{name}.c"), Type::List));
        }
        format!("fn {name}[{captures}]{}", self.function(body, Type::List, Type::List, depth))
    }

    fn top_level(&mut self, suits: impl Fn(&Signature) -> bool) -> Option<Signature> {
        let visible = self.functions.iter().filter(|function| self.body.shadowed != Some(function.name));
        self.random.any(visible.filter(|function| suits(function))).copied()
    }

    /// A call that gives `result`, or anything, if there is such a function in reach.
    pub(super) fn call(&mut self, result: Option<Type>, depth: usize) -> Option<String> {
        let gives = |of| result.is_none_or(|result| result == of);
        let variable = self.place(|place| matches!(place.of, Type::Closure | Type::Function) && gives(Type::List));
        let (callee, parameter) = match self.top_level(|function| gives(function.result)) {
            Some(function) if variable.is_none() || self.random.percent(40) => {
                (function.name.into(), function.parameter)
            }
            _ => (variable?.name, Type::List),
        };
        Some(format!("{callee}({}, {})", self.random.below(3), self.take_or_alias(parameter, depth)))
    }

    /// A call of the running function, to be made only while its budget is positive.
    pub(super) fn recursive_call(&mut self, callee: &str, parameter: Type) -> String {
        format!("{callee}({RECURSION_BUDGET} - 1, {})", self.take_or_alias(parameter, 1))
    }
}
