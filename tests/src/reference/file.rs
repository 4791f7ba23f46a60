//! `read_lines` and `read_table`. The reader is sysm's own, and has its own tests.

use std::collections::BTreeSet;
use std::sync::Mutex;

use sysm_tables::{Cell, Reader, Setting};

use super::value::{Fault, Shallow, Value};

pub(super) fn lines<'p>(path: &str) -> Result<Shallow<'p>, Fault> {
    rows(Reader::lines(path).map_err(|_| Fault::Error)?, |mut cells| cells.remove(0))
}

pub(super) fn table<'p>(path: &str, options: &Value<'p>) -> Result<Shallow<'p>, Fault> {
    let settings = Vec::from_iter(options.dependents.iter().map(|(&name, value)| (name, setting(value))));
    let reader = Reader::table(path, &settings).map_err(|_| Fault::Error)?;
    let names = Vec::from_iter(reader.columns().iter().map(|column| field_name(&column.name)));
    rows(reader, |cells| Value { shallow: Shallow::Unit, dependents: names.iter().copied().zip(cells).collect() })
}

fn setting<'v>(value: &'v Value<'_>) -> Setting<'v> {
    let text = |value: &'v Value<'_>| if let Shallow::String(text) = &value.shallow { Some(&**text) } else { None };
    match &value.shallow {
        Shallow::String(text) => Setting::Text(text),
        Shallow::Boolean(boolean) => Setting::Boolean(*boolean),
        Shallow::List(elements) => {
            elements.iter().map(text).collect::<Option<_>>().map_or(Setting::Other, Setting::Texts)
        }
        _ => Setting::Other,
    }
}

fn rows<'p>(mut reader: Reader, row: impl Fn(Vec<Value<'p>>) -> Value<'p>) -> Result<Shallow<'p>, Fault> {
    let (width, mut rows) = (reader.columns().len(), Vec::new());
    while let Some(batch) = reader.next_batch().map_err(|_| Fault::Error)? {
        for index in 0..batch.rows() {
            let cell = |column| match batch.cell(column, index) {
                Cell::Integer(integer) => Ok(Shallow::Integer(integer).into()),
                Cell::Real(real) => Shallow::finite(real).map(Value::from),
                Cell::Text(text) => Ok(Shallow::String(text.into()).into()),
            };
            rows.push(row((0..width).map(cell).collect::<Result<_, _>>()?));
        }
    }
    Ok(Shallow::List(rows))
}

/// Other fields borrow their names from the program. These may be computed, so each is kept for good, once.
fn field_name(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().expect("nothing panics with the lock");
    let kept = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(kept);
    kept
}
