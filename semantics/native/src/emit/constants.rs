//! The boxed records that are made once and shared.

use indexmap::IndexMap;

use super::names::Names;
use super::types::{Types, is_shared};
use crate::ir::*;

/// Each initialiser, with the name of its variable.
pub(super) struct Constants(IndexMap<String, String>);

/// A scalar, with strings as tags.
pub(super) fn literal<'p>(expr: &Expr<'p>, types: &Types<'_, 'p>) -> Option<String> {
    match expr.kind {
        ExprKind::Integer(i64::MIN) => Some("INT64_MIN".into()),
        ExprKind::Integer(integer) => Some(integer.to_string()),
        ExprKind::Real(real) => Some(format!("{real:?}")),
        ExprKind::Boolean(boolean) => Some(boolean.to_string()),
        ExprKind::Text(text) => Some(types.tag(text)),
        _ => None,
    }
}

fn initialiser<'p>(expr: &Expr<'p>, shapes: &Shapes, types: &Types<'_, 'p>) -> Option<String> {
    let ExprKind::Record(Shape::Record(record), code, fields) = &expr.kind else { return None };
    let values = fields.iter().filter_map(|(name, value)| Some((*name, literal(value, types)?)));
    is_shared(expr, shapes).then(|| types.initialiser(*record, code.routine, values.collect(), true))
}

impl Constants {
    pub fn of<'p>(unit: &Unit<'p>, types: &Types<'_, 'p>, globals: &mut Names) -> Self {
        let mut constants = IndexMap::new();
        for function in &unit.functions {
            walk(&function.body, &mut |statement| {
                statement.exprs(&mut |expr| {
                    if let Some(value) = initialiser(expr, &unit.shapes, types) {
                        constants.entry(value).or_insert_with(|| globals.fresh("leaf"));
                    }
                });
            });
        }
        Constants(constants)
    }

    pub fn name<'p>(&self, expr: &Expr<'p>, shapes: &Shapes, types: &Types<'_, 'p>) -> Option<&String> {
        self.0.get(&initialiser(expr, shapes, types)?)
    }

    pub fn definitions(&self) -> String {
        self.0.iter().map(|(value, name)| format!("auto {name} = {value};\n\n")).collect()
    }
}
