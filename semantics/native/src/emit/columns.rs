//! Takes the columns that nothing looks at out of a table's rows. The reader still checks them.

use super::types::Uses;
use crate::ir::*;

/// `uses` is what writing all of `unit` has found.
pub(super) fn drop_unread(unit: &mut Unit, uses: &Uses) {
    let mut rows = Vec::new();
    for function in &unit.functions {
        walk(&function.body, &mut |statement| {
            if let StmtKind::Generate(_, Series { source: Source::Rows(Shape::Record(row), _), .. }, _) = statement.kind
            {
                rows.push(row);
            }
        });
    }
    for row in rows {
        unit.shapes.records[row].fields.retain(|field| uses.needs(row, field.name));
    }
    (0..unit.shapes.records.len()).for_each(|record| unit.shapes.measure(record));
}
