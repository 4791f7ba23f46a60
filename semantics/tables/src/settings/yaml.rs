//! YAML as trees that know their places, within limits.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::str::Chars;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use crate::error::{Fault, excerpt};

const MAX_NESTING: usize = 64;
/// About what a node costs to keep, in bytes.
const NODE_SIZE: usize = 32;

pub(super) struct Node {
    pub value: Value,
    /// The lines before it, and its column from 1.
    place: (u64, usize),
    /// Both are as if each alias were written out.
    size: usize,
    height: usize,
}

pub(super) enum Value {
    Null,
    Scalar(String),
    List(Vec<Rc<Node>>),
    /// Keys and values in turn.
    Map(Vec<Rc<Node>>),
}

impl Node {
    pub fn null() -> Rc<Node> {
        Rc::new(Node { value: Value::Null, place: (0, 1), size: NODE_SIZE, height: 0 })
    }

    pub fn scalar(&self) -> Option<&str> {
        if let Value::Scalar(text) = &self.value { Some(text) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Value::Map(entries) = &self.value else { return None };
        entries.chunks_exact(2).find(|entry| entry[0].scalar() == Some(key)).map(|entry| &*entry[1])
    }

    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::at(self.place, cause)
    }
}

/// The documents that aren't empty.
pub(super) fn documents(text: &str) -> Result<Vec<Rc<Node>>, Fault> {
    let parser = Parser::new_from_str(text.strip_prefix('\u{FEFF}').unwrap_or(text));
    let allowance = (16 << 20) + 32 * text.len();
    let mut loader = Loader { parser, anchors: BTreeMap::new(), allowance, global: None };
    let mut documents = Vec::new();
    loop {
        match loader.next()?.0 {
            Event::StreamEnd => return Ok(documents),
            Event::DocumentStart => documents.extend(loader.node(0)?.filter(|it| !matches!(it.value, Value::Null))),
            _ => {}
        }
    }
}

struct Loader<'t> {
    parser: Parser<Chars<'t>>,
    anchors: BTreeMap<usize, Rc<Node>>,
    /// How many more bytes aliases may stand for.
    allowance: usize,
    /// The document's key whose value is being read.
    global: Option<String>,
}

impl Loader<'_> {
    fn next(&mut self) -> Result<(Event, (u64, usize)), Fault> {
        let place = |marker: &Marker| (marker.line().saturating_sub(1) as u64, marker.col() + 1);
        match self.parser.next_token() {
            Ok((event, marker)) => Ok((event, place(&marker))),
            Err(error) => Err(self.fault(place(error.marker()), &format!("this isn't YAML: {}", error.info()))),
        }
    }

    fn fault(&self, place: (u64, usize), cause: &str) -> Fault {
        Fault::at(place, self.global.as_ref().map_or(cause.into(), |global| format!("in `{global}`, {cause}")))
    }

    /// `None` at the end of a list or a map.
    fn node(&mut self, depth: usize) -> Result<Option<Rc<Node>>, Fault> {
        let (event, mut place) = self.next()?;
        let aliased = if let Event::Alias(anchor) = event { self.anchors.get(&anchor).cloned() } else { None };
        if depth + aliased.as_ref().map_or(0, |node| node.height) > MAX_NESTING {
            return Err(self.fault(place, &format!("values are nested past the limit of {MAX_NESTING} levels")));
        }
        let (value, anchor) = match event {
            Event::Alias(_) => {
                let node = aliased.ok_or_else(|| self.fault(place, "an alias is inside its own anchor"))?;
                let left = self.allowance.checked_sub(node.size);
                self.allowance = left.ok_or_else(|| self.fault(place, "aliases repeat too much"))?;
                return Ok(Some(node));
            }
            Event::Scalar(text, TScalarStyle::Plain, anchor, None)
                if matches!(&*text, "" | "~" | "null" | "Null" | "NULL") =>
            {
                (Value::Null, anchor)
            }
            Event::Scalar(text, _, anchor, _) => (Value::Scalar(text), anchor),
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                (Value::List(items.collect::<Result<_, _>>()?), anchor)
            }
            Event::MappingStart(anchor, _) => {
                let entries = self.entries(depth)?;
                // The parser places a map without braces at its first colon.
                place = entries.first().map_or(place, |key| key.place.min(place));
                (Value::Map(entries), anchor)
            }
            _ => return Ok(None),
        };
        let (own_size, parts) = match &value {
            Value::Null => (0, &[][..]),
            Value::Scalar(text) => (text.len(), &[][..]),
            Value::List(parts) | Value::Map(parts) => (0, &parts[..]),
        };
        let size = NODE_SIZE + own_size + parts.iter().map(|part| part.size).sum::<usize>();
        let height = parts.iter().map(|part| part.height + 1).max().unwrap_or(0);
        let node = Rc::new(Node { value, place, size, height });
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    fn entries(&mut self, depth: usize) -> Result<Vec<Rc<Node>>, Fault> {
        let (mut entries, mut keys) = (Vec::new(), BTreeSet::new());
        while let Some(key) = self.node(depth + 1)? {
            if let Some(name) = key.scalar().filter(|&name| !keys.insert(name.to_owned())) {
                return Err(self.fault(key.place, &format!("the key {} is repeated", excerpt(name))));
            }
            if key.scalar() == Some("<<") {
                return Err(self.fault(key.place, "the merge key `<<` isn't supported; give each key its own alias"));
            }
            if depth == 0 {
                self.global = key.scalar().map(String::from);
            }
            let mut value = self.node(depth + 1)?.unwrap_or_else(Node::null);
            // The parser places a value that is left out at whatever follows.
            if let Some(Node { value: Value::Null, place, .. }) = Rc::get_mut(&mut value) {
                *place = key.place;
            }
            self.global.take_if(|_| depth == 0);
            entries.extend([key, value]);
        }
        Ok(entries)
    }
}
