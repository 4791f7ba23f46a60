//! The reader behind `read_table` and `read_lines`, the writer of tables, and the reader of peers' settings.
//!
//! A file is cut into blocks of whole rows. Vector instructions index each block's cells, and a loop for each column
//! converts them. Compiled programs call the same code through `border`.

mod batch;
mod border;
mod cells;
mod crew;
mod digits;
mod encoding;
mod error;
mod index;
mod layout;
mod lines;
mod opening;
mod options;
mod reader;
mod settings;
mod source;
mod table;
mod writer;

pub use batch::{Batch, Cell};
pub use error::Error;
pub use options::{Column, Kind, Setting, parse_columns};
pub use reader::{Pace, Reader, share_cores};
pub use settings::read_settings;
pub use writer::Writer;
