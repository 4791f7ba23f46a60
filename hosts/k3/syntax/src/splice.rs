//! The splices within a name.

use crate::tree::{BINDER, EXPR, LABEL, LITERAL, TYPE};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'t> {
    Text(&'t str),
    /// A parameter, and the fields that are selected from it.
    Path(Vec<&'t str>),
    /// What stands between the bars of `$[| … |]`.
    Haskell(&'t str),
}

/// Cuts the text of a name at its splices.
pub fn pieces(mut name: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while !name.is_empty() {
        let (piece, rest) = splice(name).unwrap_or_else(|| {
            let next = name.match_indices('$').find(|&(at, _)| at > 0).map_or(name.len(), |(at, _)| at);
            (Piece::Text(&name[..next]), &name[next..])
        });
        pieces.push(piece);
        name = rest;
    }
    pieces
}

/// The splice with which `text` starts, and what follows it.
fn splice(text: &str) -> Option<(Piece<'_>, &str)> {
    let (mark, body) = text.strip_prefix('$')?.split_once('[')?;
    if let Some(code) = body.strip_prefix('|') {
        return code.split_once("|]").map(|(code, rest)| (Piece::Haskell(code), rest));
    }
    let (path, rest) = body.split_once(']')?;
    let fields = [("#", LABEL), ("::", TYPE), (".", EXPR), ("!", LITERAL), ("~!", BINDER)];
    let field = fields.into_iter().find(|field| field.0 == mark).map(|field| field.1);
    Some((Piece::Path(path.split('.').chain(field).collect()), rest))
}
