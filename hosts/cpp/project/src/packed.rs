//! A unit's facts as bytes. Most of a unit comes from headers, so each item can be recognised without decoding it.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;
use sysm_base::Span;
use sysm_cpp_extract::Extracted;
use sysm_facts::{OwnershipFact, Symbol};

/// The items of one unit, each encoded by itself.
#[derive(Serialize, Deserialize)]
pub(super) struct Packed<'b> {
    #[serde(borrow)]
    pub functions: Vec<&'b Bytes>,
    #[serde(borrow)]
    pub callees: Vec<(Symbol, &'b Bytes)>,
    /// Each is a symbol with its type.
    #[serde(borrow)]
    pub types: Vec<&'b Bytes>,
    pub traits: Vec<Symbol>,
    pub ownership_facts: Vec<(Symbol, OwnershipFact)>,
    /// One for each of the unit's files.
    #[serde(borrow)]
    pub files: Vec<PackedFile<'b>>,
    pub warning_counts: BTreeMap<String, usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedFile<'b> {
    /// The indices of its functions.
    pub functions: Vec<usize>,
    /// The [`sysm_cpp_extract::BodyText`] of each.
    #[serde(borrow)]
    pub texts: &'b Bytes,
    /// Its [`sysm_cpp_extract::Notes`].
    #[serde(borrow)]
    pub notes: &'b Bytes,
    pub warnings: Vec<(u32, String)>,
    pub dormant: Vec<Span>,
}

pub(super) fn encode(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    // Only a path that isn't Unicode can fail, and the empty result then fails to decode.
    postcard::to_stdvec(value).unwrap_or_default()
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

pub(super) fn pack(Extracted { facts, files, warning_counts, .. }: &Extracted) -> Vec<u8> {
    let functions = Vec::from_iter(facts.functions.iter().map(encode));
    let callees = Vec::from_iter(facts.callees.values().map(encode));
    let types = Vec::from_iter(facts.types.iter().map(|entry| encode(&entry)));
    let texts = files.iter().map(|file| encode(&Vec::from_iter(file.bodies.iter().map(|(_, text)| text))));
    let texts = Vec::from_iter(texts);
    let notes = Vec::from_iter(files.iter().map(|file| encode(&file.notes)));
    let files = files.iter().zip(texts.iter().zip(&notes)).map(|(file, (texts, notes))| PackedFile {
        functions: file.bodies.iter().map(|&(index, _)| index).collect(),
        texts: Bytes::new(texts),
        notes: Bytes::new(notes),
        warnings: file.warnings.clone(),
        dormant: file.dormant.clone(),
    });
    lz4_flex::compress_prepend_size(&encode(&Packed {
        functions: functions.iter().map(|bytes| Bytes::new(bytes)).collect(),
        callees: facts.callees.keys().copied().zip(callees.iter().map(|bytes| Bytes::new(bytes))).collect(),
        types: types.iter().map(|bytes| Bytes::new(bytes)).collect(),
        traits: facts.traits.iter().copied().collect(),
        ownership_facts: facts.ownership_facts.iter().copied().collect(),
        files: files.collect(),
        warning_counts: warning_counts.clone(),
    }))
}

/// Gives `read` what [`pack`] was given.
pub(super) fn unpack<T>(bytes: &[u8], read: impl FnOnce(Packed<'_>) -> Option<T>) -> Option<T> {
    read(postcard::from_bytes(&lz4_flex::decompress_size_prepended(bytes).ok()?).ok()?)
}
