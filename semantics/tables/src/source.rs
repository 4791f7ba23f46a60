//! Cutting a file into blocks of whole rows.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::sync::{Mutex, PoisonError};

use crate::error::Fault;

/// The most bytes in a row or a line, without its ending.
pub(crate) const LONGEST_ROW: usize = 8 << 20;

/// So many bytes follow a block, so that a word or a vector can be loaded from anywhere in it.
pub(crate) const PADDING: usize = 64;

#[derive(Default)]
pub(crate) struct Block {
    /// Its bytes, which have a final line ending, and then `PADDING` digits.
    pub padded: Vec<u8>,
    pub size: usize,
    /// If false, it has none.
    pub may_have_quotes: bool,
    /// Whether it is only the start of a row that is too long.
    pub is_cut_short: bool,
}

impl Block {
    pub fn bytes(&self) -> &[u8] {
        &self.padded[..self.size]
    }

    fn make_room(&mut self, size: usize) {
        self.padded.resize(self.padded.len().max(size + PADDING), 0);
    }
}

pub(crate) struct Source {
    file: File,
    /// The size of a regular file, or 0.
    pub file_size: u64,
    block_size: usize,
    heeds_quotes: bool,
    /// What was read and is in no block yet.
    rest: Vec<u8>,
    has_read_all: bool,
}

impl Source {
    pub fn open(path: &str, heeds_quotes: bool, block_size: usize) -> Result<Source, Fault> {
        // Opening a named pipe again would wait for ever, so this comes first.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() && !metadata.is_dir() {
            claim_stream((metadata.dev(), metadata.ino()))?;
        }
        let (mut file, mut rest) = (File::open(path)?, Vec::new());
        file.by_ref().take(4).read_to_end(&mut rest)?;
        match rest[..] {
            [0xEF, 0xBB, 0xBF, ..] => drop(rest.drain(..3)),
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255] | [1..=255, 0, 1..=255, 0] => {
                return Err(Fault::after(b"", 1, "the file seems to be in UTF-16; save it as UTF-8"));
            }
            [0x1F, 0x8B, ..] | [b'P', b'K', 3, 4] => {
                return Err(Fault::after(b"", 1, "the file is compressed, or is a workbook; save it as plain text"));
            }
            _ => {}
        }
        let file_size = if metadata.is_file() { metadata.len() } else { 0 };
        Ok(Source { file, file_size, block_size, heeds_quotes, rest, has_read_all: false })
    }

    /// Fills `block` with the next rows. False at the end, or if the next row needs a larger block and it may not grow.
    pub fn fill(&mut self, block: &mut Block, may_grow: bool) -> io::Result<bool> {
        let mut size = self.rest.len();
        block.make_room(size);
        block.padded[..size].copy_from_slice(&self.rest);
        self.rest.clear();
        let (mut searched, mut quotes) = (0, 0);
        (block.size, block.is_cut_short) = loop {
            // A CR needs one more byte to show whether it is the whole ending.
            size = self.read(block, size, (searched + self.block_size).min(LONGEST_ROW + 2))?;
            let fresh = &block.padded[searched..size];
            // Searching is quicker than counting, and many files have none.
            if self.heeds_quotes && memchr::memchr(b'"', fresh).is_some() {
                quotes += memchr::memchr_iter(b'"', fresh).count();
            }
            if self.has_read_all && size <= LONGEST_ROW {
                break (size, false);
            }
            match self.last_row_end(&block.padded[..size], searched.saturating_sub(1), quotes) {
                Some(end) => break (end, false),
                None if !may_grow => break (0, false),
                None if size > LONGEST_ROW + 1 || self.has_read_all => break (size, true),
                None => searched = size,
            }
        };
        block.may_have_quotes = quotes > 0;
        self.rest.extend_from_slice(&block.padded[block.size..size]);
        if !matches!(block.bytes(), [] | [.., b'\r' | b'\n']) {
            block.padded[block.size] = b'\n';
            block.size += 1;
        }
        block.make_room(block.size);
        block.padded[block.size..][..PADDING].fill(b'0');
        Ok(block.size > 0)
    }

    /// Makes `bytes` the next to be read.
    pub fn put_back(&mut self, bytes: &[u8]) {
        self.rest.splice(..0, bytes.iter().copied());
    }

    /// Reads until the block, which has `size` bytes, has `wanted`, and gives how many it has.
    fn read(&mut self, block: &mut Block, mut size: usize, wanted: usize) -> io::Result<usize> {
        block.make_room(wanted);
        while size < wanted && !self.has_read_all {
            match self.file.read(&mut block.padded[size..wanted]) {
                Ok(0) => self.has_read_all = true,
                Ok(count) => size += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(size)
    }

    /// Where the last whole row ends, if that is after `from`. `bytes` has so many `quotes`.
    fn last_row_end(&self, bytes: &[u8], from: usize, mut quotes: usize) -> Option<usize> {
        for at in memchr::memrchr3_iter(b'\n', b'\r', b'"', &bytes[from..]).map(|at| from + at) {
            let (text_size, is_whole) = match bytes[at] {
                b'"' => {
                    quotes -= usize::from(self.heeds_quotes);
                    continue;
                }
                b'\r' => (at, self.has_read_all || at + 1 < bytes.len()),
                _ => (at - usize::from(bytes[..at].ends_with(b"\r")), true),
            };
            if is_whole && quotes.is_multiple_of(2) && text_size <= LONGEST_ROW {
                return Some(at + 1);
            }
        }
        None
    }
}

/// A pipe gives its bytes to whichever read comes first, and fusion may change which that is.
fn claim_stream(identity: (u64, u64)) -> Result<(), Fault> {
    static CLAIMED: Mutex<Vec<(u64, u64)>> = Mutex::new(Vec::new());
    let mut claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
    if claimed.contains(&identity) {
        return Err(Fault::new("a pipe or a device can be read only once; keep the list that the first read gave"));
    }
    claimed.push(identity);
    Ok(())
}
