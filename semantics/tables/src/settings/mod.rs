//! The values that each peer's globals start with, from K3's file of peers and from `--input`.

mod flatten;
mod schema;
mod yaml;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::net::Ipv4Addr;
use std::path::Path;
use std::rc::Rc;

use flatten::{flatten, spell_address};
use schema::{Fields, Type};
use yaml::{Node, Value};

use crate::error::{Error, Fault, count_lines};

const MAX_PEERS: usize = 1024;
const MAX_FILE_BYTES: usize = 64 << 20;
const LONE_PORT: u16 = 40000;

/// Gives a list of strings for each peer, which is a YAML document of `file`. With no file there is one peer.
/// Each of `inputs` is a name and YAML text, and sets that global for every peer, whatever the file says.
///
/// `schema` lists the globals, as in `me:a,sizes:[i]`, and starts with `me:a`. A peer's strings are, for each global in
/// turn, `0` if it isn't set, or else `1` and its value:
///
/// | Type | Value |
/// |---|---|
/// | `i` int, `r` real, `s` string | its text |
/// | `b` bool | `0` or `1` |
/// | `a` address | the number `ip * 65536 + port` |
/// | `?T` option | `0`, or `1` and the value |
/// | `(T,T)` tuple, `{f:T,g:T}` record | its parts, in the schema's order |
/// | `[T]` collection | its count, then its elements |
/// | `x` | none, since it can't be set |
pub fn read_settings(schema: &str, file: Option<&Path>, inputs: &[(&str, &str)]) -> Result<Vec<Vec<String>>, Error> {
    let globals = schema::parse(schema).ok_or_else(|| Fault::new("this is no schema").in_file(schema, 0))?;
    let mut given = vec![None; globals.len()];
    for &(name, text) in inputs {
        set_input(&globals, name, text, &mut given).map_err(|fault| fault.in_file(&format!("--input {name}"), 0))?;
    }
    let documents = file.map_or(Ok(vec![Node::null()]), read_documents);
    let peers = documents.and_then(|documents| peers(&globals, &given, &documents));
    peers.map_err(|fault| fault.in_file(&file.map(Path::to_string_lossy).unwrap_or_default(), 0))
}

/// The strings of a global that is set.
fn strings((name, kind): &(&str, Type), node: &Node) -> Result<Vec<String>, Fault> {
    let mut strings = vec!["1".into()];
    flatten(name, kind, node, &mut strings).map(|()| strings)
}

fn set_input(globals: &Fields, name: &str, text: &str, given: &mut [Option<Vec<String>>]) -> Result<(), Fault> {
    let index = globals.iter().position(|global| global.0 == name);
    let index = index.ok_or_else(|| Fault::new(format!("the program has no global `{name}`")))?;
    let node = match &yaml::documents(text)?[..] {
        [] => Node::null(),
        [only] => only.clone(),
        [_, second, ..] => return Err(second.fault(format!("`{name}` needs one value, and this is a second"))),
    };
    match given[index].replace(strings(&globals[index], &node)?) {
        Some(_) => Err(Fault::new(format!("`{name}` is given twice"))),
        None => Ok(()),
    }
}

fn read_documents(path: &Path) -> Result<Vec<Rc<Node>>, Fault> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_FILE_BYTES {
        return Err(Fault::new(format!("the file is larger than the limit of {} MB", MAX_FILE_BYTES >> 20)));
    }
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    // The parser would take a NUL for the end.
    let text = valid.split('\0').next().unwrap_or_default();
    if text.len() < bytes.len() {
        let column = text.chars().rev().take_while(|it| !matches!(it, '\r' | '\n')).count() + 1;
        return Err(Fault::at((count_lines(text.as_bytes()), column), "this isn't text; save the file as UTF-8"));
    }
    let documents = yaml::documents(text)?;
    if let Some(other) = documents.iter().find(|document| !matches!(document.value, Value::Map(_))) {
        return Err(other.fault("a peer must be a map of globals, such as `me: [127.0.0.1, 30000]`"));
    }
    match documents.get(MAX_PEERS) {
        Some(extra) => Err(extra.fault(format!("this peer is past the limit of {MAX_PEERS}"))),
        None if documents.is_empty() => Err(Fault::at((0, 1), "the file has no peer; each is a document with `me`")),
        None => Ok(documents),
    }
}

fn peers(globals: &Fields, given: &[Option<Vec<String>>], documents: &[Rc<Node>]) -> Result<Vec<Vec<String>>, Fault> {
    let mut addresses = BTreeSet::new();
    let peer = |document: &Rc<Node>| {
        let mut all = Vec::new();
        for (global, given) in globals.iter().zip(given) {
            all.extend(match (given, document.get(global.0)) {
                (Some(given), _) => given.clone(),
                (None, Some(node)) => strings(global, node)?,
                (None, None) if global.0 != "me" => vec!["0".into()],
                (None, None) if documents.len() == 1 => vec!["1".into(), spell_address(Ipv4Addr::LOCALHOST, LONE_PORT)],
                (None, None) => return Err(document.fault("this peer lacks `me`, its address")),
            });
        }
        if !addresses.insert(all[1].clone()) {
            let cause = if given[0].is_some() { "`--input` gives every peer" } else { "an earlier peer has" };
            return Err(document.get("me").unwrap_or(document).fault(format!("{cause} the same `me`")));
        }
        Ok(all)
    };
    documents.iter().map(peer).collect()
}
