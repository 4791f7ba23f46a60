//! The options of `read_table`.

use std::collections::HashSet;

use crate::error::{Fault, excerpt};

/// The value of one field of the options.
#[derive(Clone, Debug)]
pub enum Setting<'a> {
    Text(&'a str),
    Boolean(bool),
    Texts(Vec<&'a str>),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Real,
    Text,
    /// Is read as the integer `yyyymmdd`.
    Date,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
}

pub(crate) struct Options {
    /// `None` stands for `"_"`.
    pub columns: Vec<Option<Column>>,
    pub separator: u8,
    pub has_header: bool,
}

const EXAMPLE: &str = r#"["id:int", "name:text"]"#;

impl Options {
    pub fn new(settings: &[(&str, Setting)]) -> Result<Options, Fault> {
        let mut options = Options { columns: Vec::new(), separator: b',', has_header: true };
        // The machine and compiled programs may order a record's fields differently, and must find the same fault.
        let mut settings = Vec::from_iter(settings);
        settings.sort_by_key(|(name, _)| *name);
        for (name, setting) in settings {
            options.set(name, setting).map_err(Fault::new)?;
        }
        if options.named().next().is_none() {
            return Err(Fault::new(format!("the option `columns` must name a column, as in {EXAMPLE}")));
        }
        Ok(options)
    }

    pub fn named(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().flatten()
    }

    fn set(&mut self, name: &str, setting: &Setting) -> Result<(), String> {
        match (name, setting) {
            ("columns", Setting::Texts(texts)) => self.columns = columns(texts)?,
            ("columns", _) => return Err(format!("the option `columns` must be a list of strings, such as {EXAMPLE}")),
            ("header", &Setting::Boolean(has_header)) => self.has_header = has_header,
            ("header", _) => return Err("the option `header` must be true or false".into()),
            ("separator", Setting::Text(text)) => self.separator = separator(text)?,
            ("separator", _) => return Err(r#"the option `separator` must be a string, such as ";""#.into()),
            _ => return Err(format!("there is no option `{name}`; the options are columns, separator and header")),
        }
        Ok(())
    }
}

pub(crate) fn separator(text: &str) -> Result<u8, String> {
    match *text.as_bytes() {
        [byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n\0.+-".contains(&byte) => Ok(byte),
        _ => Err(format!(
            "{} can't be the separator, which is one ASCII character that is no quote, line break, letter or part of a number",
            excerpt(text)
        )),
    }
}

fn columns(texts: &[&str]) -> Result<Vec<Option<Column>>, String> {
    let own = |(name, kind): (&str, Kind)| Column { name: name.into(), kind };
    Ok(parse_columns(texts)?.into_iter().map(|column| column.map(own)).collect())
}

/// The name and the kind in each text of the option `columns`. `None` stands for `"_"`.
pub fn parse_columns<'a>(texts: &[&'a str]) -> Result<Vec<Option<(&'a str, Kind)>>, String> {
    let columns: Vec<_> = texts.iter().copied().map(column).collect::<Result<_, _>>()?;
    let mut names = HashSet::new();
    match columns.iter().flatten().find(|(name, _)| !names.insert(*name)) {
        Some((name, _)) => Err(format!("the option `columns` has `{name}` twice")),
        None => Ok(columns),
    }
}

fn column(text: &str) -> Result<Option<(&str, Kind)>, String> {
    let refuse = |cause| Err(format!("the column {} {cause}", excerpt(text)));
    let (name, kind) = match text.split_once(':').map(|(name, kind)| (name.trim(), kind.trim())) {
        None if text == "_" => return Ok(None),
        None => return refuse(r#"needs a type, as in "id:int""#),
        Some(("_", _)) => return refuse(r#"has a type and no name; "_" alone skips a column"#),
        Some((name, "int")) => (name, Kind::Integer),
        Some((name, "real")) => (name, Kind::Real),
        Some((name, "text")) => (name, Kind::Text),
        Some((name, "date")) => (name, Kind::Date),
        Some(_) => return refuse("has an unknown type; the types are int, real, text and date"),
    };
    if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return refuse(r#"needs a name of letters, digits and `_`; `order_date` matches the heading "Order Date""#);
    }
    Ok(Some((name, kind)))
}
