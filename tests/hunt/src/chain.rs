//! Writes the C++ that takes a pointer, passes it through a recipe's carriers, and uses it.

use crate::pattern::{dereference, fill, mentions, operand};
use crate::project::{File, Project};
use crate::recipe::{Hazard, Joint, Link, Recipe, Shape};
use crate::tables::routes::Route;
use crate::tables::ways::Pointee;

/// The variable that the pointer is taken from.
pub struct Origin<'a> {
    pub place: &'a str,
    pub type_name: &'a str,
    /// From `$s` to its leaf.
    pub path: &'a str,
}

pub struct Chain {
    pub statements: String,
    /// An expression that reads or writes through the pointer.
    pub later_use: String,
}

/// What the next carrier is to hold.
#[derive(Clone)]
struct Cargo {
    type_name: String,
    value: String,
    /// From such a value, `$h`, back to the first pointer.
    unwrap: String,
}

/// A carrier that has been declared.
struct Held {
    variable: String,
    type_name: String,
    /// With `$c` still to fill in.
    get: String,
    /// The statements that fill it. They wait, since the next carrier may take its address first.
    filling: String,
}

#[derive(Clone)]
struct Argument {
    /// Its placeholder in the route's body.
    hole: &'static str,
    name: &'static str,
    type_name: String,
    value: String,
}

/// How a route's body comes by the cargo: from `argument`, it runs `setup` and evaluates `value`.
struct Supply {
    argument: Argument,
    setup: String,
    value: String,
}

impl Supply {
    fn of(cargo: &Cargo) -> Self {
        let (type_name, value) = (cargo.type_name.clone(), cargo.value.clone());
        Self { argument: Argument { hole: "a", name: "given", type_name, value }, setup: "".into(), value: "$a".into() }
    }

    /// The setup and the value, where there is no function in between.
    fn in_place(&self) -> (String, String) {
        let argument = &self.argument.value;
        let value = if self.value == "$a" { argument.clone() } else { fill(&self.value, &[("a", argument)]) };
        (fill(&self.setup, &[("a", argument)]), value)
    }
}

struct Writer<'a> {
    recipe: &'a Recipe,
    project: &'a mut Project,
    origin: &'a Origin<'a>,
    statements: String,
}

pub fn write(recipe: &Recipe, project: &mut Project, origin: &Origin) -> Chain {
    let mut writer = Writer { recipe, project, origin, statements: String::new() };
    let (mut cargo, way) = writer.take_pointer();
    let mut way = Some(way);
    if recipe.links.is_empty() || !recipe.route_takes_source {
        writer.statements = way.take().map(|way| way.in_place().0 + "\n").unwrap_or_default();
    }
    let mut last: Option<Held> = None;
    for (level, link) in recipe.links.iter().enumerate() {
        let mut deferred = String::new();
        if let Some(previous) = last {
            cargo = join(&cargo, &previous, link.joint);
            if link.joint == Joint::EarlyAddress {
                deferred = previous.filling;
            } else {
                writer.statements += &previous.filling;
            }
        }
        let supply = way.take().unwrap_or_else(|| Supply::of(&cargo));
        let mut held = writer.carry(level + 1, link, &cargo, supply);
        held.filling += &deferred;
        last = Some(held);
    }
    writer.statements += last.as_ref().map_or("", |held| &held.filling);
    let later_use = writer.later_use(&cargo, last.as_ref());
    Chain { statements: writer.statements, later_use }
}

fn join(cargo: &Cargo, previous: &Held, joint: Joint) -> Cargo {
    let get = |carrier: &str| fill(&previous.get, &[("c", carrier)]);
    let unwrap = |carrier: &str| fill(&cargo.unwrap, &[("h", &operand(&get(carrier)))]);
    let Held { variable, type_name, .. } = previous;
    match joint {
        Joint::Contents => Cargo { value: get(variable), ..cargo.clone() },
        Joint::Copy => Cargo { type_name: type_name.clone(), value: variable.clone(), unwrap: unwrap("$h") },
        Joint::Address | Joint::EarlyAddress => {
            Cargo { type_name: format!("{type_name}*"), value: format!("&{variable}"), unwrap: unwrap("(*$h)") }
        }
    }
}

impl Writer<'_> {
    fn take_pointer(&self) -> (Cargo, Supply) {
        let Recipe { way, source, is_const, .. } = self.recipe;
        let qualifier = if *is_const { "const" } else { "" };
        let qualified = |type_name: &str| format!("{qualifier} {type_name}").trim().to_owned();
        let pointee = qualified(match way.pointee {
            Pointee::Whole => self.origin.type_name,
            Pointee::Leaf => source.leaf.type_name,
            Pointee::Element => source.leaf.element,
            Pointee::Char => "char",
            Pointee::Byte => "std::byte",
        });
        let leaf = fill(self.origin.path, &[("s", "$a")]);
        let values = [("s", "$a"), ("l", &leaf), ("T", &pointee), ("K", qualifier), ("L", source.leaf.type_name)];
        let type_name = qualified(self.origin.type_name) + "&";
        let supply = Supply {
            argument: Argument { hole: "a", name: "from", type_name, value: self.origin.place.into() },
            setup: fill(way.setup, &values),
            value: fill(way.pointer, &values),
        };
        (Cargo { type_name: pointee + "*", value: supply.in_place().1, unwrap: "$h".into() }, supply)
    }

    /// Reads or writes the source, given the cargo as `value`.
    fn act(&self, cargo: &Cargo, value: &str, in_library: bool) -> String {
        let mut target = dereference(&fill(&cargo.unwrap, &[("h", &operand(value))]));
        if self.recipe.way.pointee == Pointee::Whole {
            target = fill(self.origin.path, &[("s", &target)]);
        }
        let function = if self.recipe.hazard == Hazard::SourceChanges { "change" } else { "show" };
        format!("{}{function}({target})", if in_library { "library::" } else { "" })
    }

    fn carry(&mut self, level: usize, link: &Link, cargo: &Cargo, supply: Supply) -> Held {
        let (carrier, home) = (link.carrier, self.recipe.home());
        let pointee = cargo.type_name.strip_suffix('*').unwrap_or_default();
        let is_const = pointee.starts_with("const ") && !pointee.ends_with('*');
        let act = self.act(cargo, "held", home == File::LibraryHeader);
        let values =
            [("P", &*cargo.type_name), ("T", pointee), ("K", if is_const { "const" } else { "" }), ("ACT", &act)];
        let name = self.project.define("Carrier", vec![(home, fill(carrier.definition, &values))]);
        let complete = |pattern| fill(&fill(pattern, &[("N", &name)]), &values);
        let (type_name, variable) = (complete(carrier.type_name), format!("carrier{level}"));

        let put = |carrier_name: &str, value: &str| {
            let named = format!("cargo{level}");
            let naming = if mentions(carrier.put, "q") {
                format!("{} {named} = {value};\n", cargo.type_name)
            } else {
                "".into()
            };
            let forms = [("c", carrier_name), ("p", &operand(value)), ("q", &named), ("r", &dereference(value))];
            naming + &fill(&complete(carrier.put), &forms) + "\n"
        };
        if carrier.has_type() && link.shape != Shape::ReturnsCarrier {
            self.statements += &format!("{type_name} {variable}{{}};\n");
        }
        let Supply { argument, setup, value } = &supply;
        let filling = match link.shape {
            _ if link.route.is_direct() => {
                let (setup, value) = supply.in_place();
                format!("{setup}\n{}", put(&variable, &value))
            }
            Shape::FillsArgument => {
                let target = carrier.has_type().then(|| carrier_argument(&type_name, &variable));
                let arguments: Vec<_> = target.into_iter().chain([argument.clone()]).collect();
                self.call(link.route, "void", &arguments, &format!("{setup}\n{}", put("$c", value))) + ";\n"
            }
            Shape::ReturnsCarrier => {
                let body = format!("{setup}\n{type_name} made{{}};\n{}return made;", put("made", value));
                let call = self.call(link.route, &type_name, std::slice::from_ref(argument), &body);
                format!("{type_name} {variable} = {call};\n")
            }
            Shape::ReturnsItsArgument => {
                let body = format!("{setup}\nreturn {value};");
                put(&variable, &self.call(link.route, &cargo.type_name, std::slice::from_ref(argument), &body))
            }
        };
        Held { variable, type_name, get: complete(carrier.get), filling }
    }

    fn later_use(&mut self, cargo: &Cargo, last: Option<&Held>) -> String {
        let route = self.recipe.use_route;
        let in_library = route.writes_to(File::LibraryUnit);
        let acts = self.recipe.links.last().is_some_and(|link| link.carrier.acts);
        let value = last.map_or(cargo.value.clone(), |held| fill(&held.get, &[("c", &held.variable)]));
        let (argument, body) = match last {
            Some(held) if !held.type_name.is_empty() && !route.is_direct() => {
                let body = if acts { held.get.clone() } else { self.act(cargo, &held.get, in_library) };
                (carrier_argument(&held.type_name, &held.variable), body)
            }
            _ if acts => return value,
            _ if route.is_direct() => return self.act(cargo, &value, false),
            _ => (Supply::of(&Cargo { value, ..cargo.clone() }).argument, self.act(cargo, "$a", in_library)),
        };
        self.call(route, "void", &[argument], &(body + ";"))
    }

    /// Defines the route's function, and returns a call of it.
    fn call(&mut self, route: &Route, result: &str, arguments: &[Argument], body: &str) -> String {
        let list = |spell: fn(&Argument) -> String| arguments.iter().map(spell).collect::<Vec<_>>().join(", ");
        let has_parameters = mentions(route.call, "ARGS");
        let body = arguments.iter().fold(body.to_owned(), |body, argument| {
            let value = if has_parameters { argument.name.into() } else { operand(&argument.value) };
            fill(&body, &[(argument.hole, &value)])
        });
        let values = [
            ("R", result),
            ("BODY", &body),
            ("PARAMS", &list(|argument| format!("{} {}", argument.type_name, argument.name))),
            ("GENERIC", &list(|argument| format!("auto&& {}", argument.name))),
            ("NAMES", &list(|argument| argument.name.into())),
            ("ARGS", &list(|argument| argument.value.clone())),
        ];
        let definitions = route.definitions.iter().map(|(file, text)| (*file, fill(text, &values))).collect();
        let name = self.project.define("route", definitions);
        fill(&fill(route.call, &[("N", &name)]), &values)
    }
}

fn carrier_argument(type_name: &str, variable: &str) -> Argument {
    Argument { hole: "c", name: "carrier", type_name: format!("{type_name}&"), value: variable.into() }
}
