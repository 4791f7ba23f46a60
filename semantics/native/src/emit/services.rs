//! Calls of services.

use super::body::Body;
use crate::ir::*;

impl<'p> Body<'_, 'p> {
    pub fn service(&self, service: Service, list: Shape, arguments: &[Expr<'p>], at: At) -> String {
        let (name, line, shapes) = (service.name(), self.line(at), self.typing.shapes);
        let text = |position: usize| self.text(&arguments[position], &format!("`{name}` needs a string"), at);
        let integer = || self.integer(&arguments[0], &format!("`{name}` needs an integer"), at);
        let message = || self.context.types.element(list);
        match service {
            Service::Print | Service::Fail | Service::CreateTable => format!("m::peer::{name}({}, {line})", text(0)),
            Service::Clock | Service::Rank => format!("m::peer::{name}()"),
            Service::Settings => format!("m::peer::settings<{}>({line})", message()),
            Service::Receive => format!("m::peer::receive<{}>({line})", message()),
            Service::Duplicate => unreachable!("it is an expression"),
            Service::FirstKey => unreachable!("a program that is compiled has a function of this name"),
            Service::Sleep => format!("m::peer::sleep({}, {line})", integer()),
            Service::Post => {
                let value = self.value(&arguments[1], shapes.element(list));
                format!("m::peer::post<{}>({}, {value}, {line})", message(), integer())
            }
            Service::WriteRow => {
                let cells = match self.typing.expr(&arguments[2]) {
                    cells @ Shape::List(_) if shapes.element(cells) == Shape::Text => self.expr(&arguments[2]),
                    _ => format!("m::peer::strings({}, {line})", self.tagged(&arguments[2])),
                };
                format!("m::peer::write_row({}, {}, {cells}, {line})", text(0), text(1))
            }
        }
    }
}
