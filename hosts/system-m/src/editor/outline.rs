//! The functions and variables of a file, as a tree.

use sysm_base::host::navigation::{Category, OutlineItem};
use sysm_calculus::Body;
use sysm_calculus::scope::Scope;
use sysm_calculus::syntax::{ExprKind, Function, StmtKind, walk_statements};

use super::Document;
use super::highlight::category_of;

impl Document {
    /// In source order.
    pub(super) fn outline_of(&self, function: Option<&Function>) -> Vec<OutlineItem> {
        let body = Body { program: &self.program, function };
        let function_item = |name, span, function| OutlineItem {
            name,
            span,
            category: Category::Function,
            children: self.outline_of(Some(function)),
        };
        let mut items = Vec::new();
        walk_statements(body.statements(), &mut |statement| match &statement.kind {
            StmtKind::Function(function) => {
                items.extend(function.name.map(|name| function_item(name, function.span, function)));
            }
            StmtKind::Assign(target, value) => {
                if let ExprKind::Closure(closure) = &value.without_parens().kind {
                    items.push(function_item(target.span(), statement.span, closure));
                }
            }
            _ => {}
        });
        items.extend(Scope::of(body).variables.iter().map(|variable| OutlineItem {
            name: variable.span,
            span: variable.span,
            category: category_of(variable.role),
            children: Vec::new(),
        }));
        items.sort_by_key(|item| item.name);
        // A variable that starts as a closure is listed once, as a function.
        items.dedup_by_key(|item| item.name);
        items
    }
}
