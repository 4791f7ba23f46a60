//! Files are read at several paces, which must agree, so that blocks end at every kind of place.

mod forms;
mod limits;
mod random;
mod reading;
mod refusals;
mod settings;
mod writing;
