//! The uses of a list that need it whole.

use super::frame::{Attempt, obstacle};
use super::window::Window;
use crate::ir::*;

pub(super) const RETURNED: &str = "it is returned";
pub(super) const UNREAD: &str = "nothing reads its elements";
pub(super) const BY_INDEX: &str = "its elements are reached by index";

/// The list may only be made, appended to, and looped over in the block that makes it.
pub(super) fn check_uses(window: &Window) -> Attempt {
    let (list, mut found) = (window.list, Ok(()));
    for (index, outer) in window.statements.iter().enumerate() {
        let is_known = index == window.birth || outer.looped() == Some(list);
        walk(outer.alone(), &mut |statement| {
            let is_allowed = (is_known && std::ptr::eq(statement, outer))
                || statement.appended(list).is_some_and(|element| element != list);
            statement.places(&mut |place| {
                if place.root == list && !is_allowed && found.is_ok() {
                    found = obstacle(reason(statement, place, std::ptr::eq(statement, outer)), statement.at);
                }
            });
        });
    }
    found
}

fn reason(statement: &Stmt, place: &Place, is_outer: bool) -> &'static str {
    match &statement.kind {
        _ if !place.steps.is_empty() => BY_INDEX,
        StmtKind::Observe(..) => "it is printed",
        StmtKind::Return(_) => RETURNED,
        _ if place.access.changes() => "its variable is assigned again",
        _ if is_outer => "it is kept in another value",
        _ => "it is used within another loop or a branch",
    }
}
