//! Reading a [`Value`] from text, with the C++ that compiled programs use.

#![allow(unsafe_code)]

use std::collections::btree_map::Entry;
use std::ffi::{CStr, c_char};
use std::slice;
use std::str::FromStr;

use crate::value::{Constant, Value};

/// The reader's source, a C++ header that needs no library.
pub const READER_HEADER: &str = include_str!("../reader/reader.hpp");

/// Why a text is not a [`Value`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at character {character}: {mistake}")]
pub struct ParseValueError {
    mistake: String,
    character: usize,
}

impl FromStr for Value {
    type Err = ParseValueError;

    fn from_str(text: &str) -> Result<Value, ParseValueError> {
        let (mut value, mut scratch) = (Value::from(Constant::Unit), vec![0; text.len() + 1]);
        let builder = Builder { set, add_element, add_field };
        // SAFETY: `scratch` has the room that the reader asks for.
        let Mistake { character, words } =
            unsafe { sysm_read_value(text.as_ptr(), text.len(), scratch.as_mut_ptr(), &builder, &mut value) };
        if character == 0 {
            return Ok(value);
        }
        // SAFETY: each is a literal, or a name that ends with a zero in `scratch`.
        let mistake = words.map(|piece| unsafe { CStr::from_ptr(piece) }.to_string_lossy()).concat();
        Err(ParseValueError { mistake, character })
    }
}

#[repr(u8)]
#[expect(dead_code, reason = "the reader makes them")]
enum Shallow {
    Integer,
    Boolean,
    String,
    List,
    Real,
}

/// The reader is done with a place before it touches the parent again, so these references never overlap.
#[repr(C)]
struct Builder {
    set: unsafe extern "C" fn(&mut Value, Shallow, i64, *const u8) -> bool,
    add_element: extern "C" fn(&mut Value) -> &mut Value,
    add_field: unsafe extern "C" fn(&mut Value, *const c_char) -> Option<&mut Value>,
}

#[repr(C)]
struct Mistake {
    character: usize,
    words: [*const c_char; 3],
}

unsafe extern "C" {
    #[expect(improper_ctypes, reason = "the reader only passes a place on")]
    fn sysm_read_value(text: *const u8, size: usize, scratch: *mut u8, builder: &Builder, place: &mut Value)
    -> Mistake;
}

unsafe extern "C" fn set(place: &mut Value, shallow: Shallow, number: i64, bytes: *const u8) -> bool {
    // SAFETY: a string or a real has `number` bytes.
    let text = || String::from_utf8_lossy(unsafe { slice::from_raw_parts(bytes, number as usize) });
    place.shallow = match shallow {
        Shallow::Integer => Constant::Integer(number),
        Shallow::Boolean => Constant::Boolean(number != 0),
        Shallow::List => Constant::List(Vec::new()),
        Shallow::String => Constant::String(text().into()),
        Shallow::Real => match text().parse() {
            Ok(real) if f64::is_finite(real) => Constant::Real(real),
            _ => return false,
        },
    };
    true
}

extern "C" fn add_element(place: &mut Value) -> &mut Value {
    let Constant::List(elements) = &mut place.shallow else { unreachable!("the reader has made it a list") };
    elements.push_mut(Constant::Unit.into())
}

unsafe extern "C" fn add_field(place: &mut Value, name: *const c_char) -> Option<&mut Value> {
    // SAFETY: a name ends with a zero.
    match place.dependents.entry(unsafe { CStr::from_ptr(name) }.to_string_lossy().into()) {
        Entry::Vacant(field) => Some(field.insert(Constant::Unit.into())),
        Entry::Occupied(_) => None,
    }
}
