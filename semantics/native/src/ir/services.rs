//! The shapes that services give, and which of them can be noticed.

use super::shape::Shape;
use super::tree::{Callee, Service, Stmt, StmtKind};

/// Until shapes are settled, the first classes of lists belong to no literal. This one is that of what `receive` gives.
pub(crate) const MESSAGES: usize = 0;
/// What `settings` gives, whose elements are [`STRINGS`].
pub(crate) const SETTINGS: usize = 1;
pub(crate) const STRINGS: usize = 2;
pub(crate) const CLASSES: usize = 3;

/// `None` stands for `{}`. `list` is that of the [`Callee::Service`].
pub(crate) fn result(service: Service, list: Shape) -> Option<Shape> {
    use Service::*;
    match service {
        Fail => Some(Shape::Never),
        Clock | Rank => Some(Shape::Integer),
        Receive | Settings => Some(list),
        Print | Sleep | CreateTable | WriteRow | Post | Duplicate | FirstKey => None,
    }
}

impl Stmt<'_> {
    pub fn service(&self) -> Option<(Service, Shape)> {
        if let StmtKind::Call(_, Callee::Service(service, list), _) = self.kind { Some((service, list)) } else { None }
    }

    /// Whether it prints, or deals with the world in another way that must keep its turn. `fail` is only a fault.
    pub fn prints(&self) -> bool {
        let is_noticed = |(service, _)| !matches!(service, Service::Fail | Service::Rank | Service::Settings);
        matches!(self.kind, StmtKind::Observe(..)) || self.service().is_some_and(is_noticed)
    }
}
