//! Costs that only a person can remove. Each kind has a file, which gives leads and the traits that those ask for.

mod adviser;
mod boxed;
mod clue;
mod conversion;
mod field;
mod getter;
mod reserve;
mod sink;

pub(crate) use adviser::Adviser;
