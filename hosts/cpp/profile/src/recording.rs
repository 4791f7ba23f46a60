//! heaptrack's interpreted data: one record on each line, with numbers in hexadecimal and tables that count from 1.

use std::collections::BTreeSet;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use sysm_base::Cost;

/// The newest format that is known. From 3 on, a string is preceded by its length.
const NEWEST_FORMAT: u64 = 3;

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error("it isn't a recording of heaptrack's, or is cut short; a compressed one must end in .zst or .gz")]
    NotOne,
    #[error("sysm can't read heaptrack's format {0}")]
    UnknownFormat(u64),
    #[error("it has no stacks; if it was made with --raw, interpret it first")]
    NoStacks,
}

/// Why a recording ends early.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("its last lines are missing")]
    CutShort,
    #[error("line {0} is damaged")]
    Line(u64),
    #[error(transparent)]
    Io(std::io::Error),
}

/// A function that is running, or that was inlined into one. The numbers index [`Recording::strings`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    pub function: usize,
    pub file: usize,
    pub line: u32,
}

#[derive(Debug, Default)]
struct Address {
    module: usize,
    /// Innermost first.
    frames: Vec<Frame>,
}

#[derive(Debug, Default)]
struct Stack {
    address: usize,
    caller: usize,
    cost: Cost,
}

/// What one run allocated, summed by stack. Its size doesn't grow with the number of allocations.
#[derive(Debug, Default)]
pub struct Recording {
    pub damage: Option<Damage>,
    pub(super) strings: Vec<String>,
    format: Option<u64>,
    has_footer: bool,
    addresses: Vec<Address>,
    stacks: Vec<Stack>,
    /// Each size with each stack that asked for it.
    requests: Vec<(u64, usize)>,
}

impl Recording {
    /// Reads as far as the data is whole.
    pub fn read(mut data: impl BufRead) -> Result<Recording, RecordingError> {
        let (strings, addresses, stacks) = (vec![String::new()], vec![Address::default()], vec![Stack::default()]);
        let mut recording = Recording { strings, addresses, stacks, ..Recording::default() };
        let mut line = Vec::new();
        for number in 1_u64.. {
            line.clear();
            recording.damage = match data.read_until(b'\n', &mut line) {
                Ok(0) if recording.has_footer => break,
                Ok(0) => Some(Damage::CutShort),
                Ok(_) => recording.add(&line).is_none().then_some(Damage::Line(number)),
                Err(error) => Some(Damage::Io(error)),
            };
            if recording.damage.is_some() || recording.format > Some(NEWEST_FORMAT) {
                break;
            }
        }
        match recording.format {
            None => Err(RecordingError::NotOne),
            Some(format) if !(2..=NEWEST_FORMAT).contains(&format) => Err(RecordingError::UnknownFormat(format)),
            Some(_) if recording.damage.is_some() && recording.addresses.len() == 1 => Err(RecordingError::NoStacks),
            Some(_) => Ok(recording),
        }
    }

    fn add(&mut self, line: &[u8]) -> Option<()> {
        let line = line.strip_suffix(b"\n")?;
        let rest = line.get(2..).unwrap_or_default();
        let mut numbers = rest.split(|&byte| byte == b' ').map(hexadecimal);
        let mut below = |bound: usize| usize::try_from(numbers.next()??).ok().filter(|&index| index < bound);
        match (line.first(), self.format) {
            (Some(b'v'), None) => self.format = Some(numbers.nth(1)??),
            (_, None) => return None,
            (Some(b'+'), _) => {
                let (bytes, stack) = self.requests[below(self.requests.len())?];
                self.stacks[stack].cost += Cost { allocations: 1, bytes, instructions: 0 };
            }
            (Some(b'a'), _) => self.requests.push((below(usize::MAX)? as u64, below(self.stacks.len())?)),
            (Some(b't'), _) => {
                let (address, caller) = (below(self.addresses.len())?, below(self.stacks.len())?);
                self.stacks.push(Stack { address, caller, cost: Cost::default() });
            }
            (Some(b'i'), _) => self.addresses.push(self.address(&numbers.skip(1).collect::<Option<Vec<_>>>()?)?),
            (Some(b's'), Some(format)) => {
                let text = if format < 3 { rest } else { rest.splitn(2, |&byte| byte == b' ').nth(1)? };
                self.strings.push(String::from_utf8_lossy(text).into());
            }
            _ => self.has_footer |= line.starts_with(b"# ips:"),
        }
        Some(())
    }

    /// `numbers` are a module, then a function, a file and a line for each frame. The first frame may lack its ends.
    fn address(&self, numbers: &[u64]) -> Option<Address> {
        let string =
            |number: Option<&u64>| Some(*number.unwrap_or(&0) as usize).filter(|&index| index < self.strings.len());
        let frame = |parts: &[u64]| {
            let line = parts.get(2).map_or(0, |&line| line as u32);
            Some(Frame { function: string(parts.first())?, file: string(parts.get(1))?, line })
        };
        let mut frames: Vec<Frame> = numbers.get(1..)?.chunks(3).map(frame).collect::<Option<_>>()?;
        frames.resize(frames.len().max(1), Frame::default());
        Some(Address { module: string(numbers.first())?, frames })
    }

    /// The program that ran, as its machine named it.
    pub fn program(&self) -> &str {
        self.strings.get(1).map_or("", String::as_str)
    }

    /// Whether the program itself is in some stack, and none of its frames has a line.
    pub fn lacks_debug_information(&self) -> bool {
        let mut own = self.addresses.iter().filter(|address| address.module == 1).peekable();
        own.peek().is_some() && own.flat_map(|address| &address.frames).all(|frame| frame.line == 0)
    }

    /// Whether any frame, as in a shared library, is in a file with the name of one of these.
    pub fn has_lines_in(&self, files: &[PathBuf]) -> bool {
        let names = BTreeSet::from_iter(files.iter().filter_map(|path| path.file_name()));
        self.frames()
            .any(|frame| Path::new(&self.strings[frame.file]).file_name().is_some_and(|name| names.contains(name)))
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.addresses.iter().flat_map(|address| &address.frames)
    }

    /// Each stack that allocated, outermost frame first.
    pub(super) fn stacks(&self) -> impl Iterator<Item = (Vec<Frame>, Cost)> {
        let allocating = self.stacks.iter().enumerate().filter(|(_, stack)| stack.cost.allocations > 0);
        allocating.map(|(index, stack)| {
            let callers = std::iter::successors(Some(index), |&index| Some(self.stacks[index].caller));
            let addresses =
                callers.take_while(|&index| index != 0).map(|index| &self.addresses[self.stacks[index].address]);
            let mut frames = Vec::from_iter(addresses.flat_map(|address| &address.frames).copied());
            frames.reverse();
            (frames, stack.cost)
        })
    }
}

fn hexadecimal(digits: &[u8]) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: &str =
        "v 10400 3\nX ./a\ns 2 /a\ns 4 main\ns 6 /a.cpp\ni 10 1 2 3 1f\nt 1 0\na 20 1\n+ 0\n- 0\n+ 0\n\n# ips: 1\n";

    #[test]
    fn allocations_are_summed_by_stack() {
        let recording = Recording::read(WHOLE.as_bytes()).unwrap();
        let stacks = Vec::from_iter(recording.stacks().map(|(frames, cost)| (frames[0].line, cost)));
        assert_eq!(stacks, [(31, Cost { allocations: 2, bytes: 64, instructions: 0 })]);
        assert_eq!((recording.program(), recording.damage.is_none()), ("/a", true));
    }

    #[test]
    fn what_precedes_damage_is_kept() {
        for damage in ["+ 7\n", "t 1 2\n", "i 10 1 9\n", "a 1\n", "+ 0"] {
            let recording = Recording::read([WHOLE, damage].concat().as_bytes()).unwrap();
            assert!(matches!(recording.damage, Some(Damage::Line(14))));
            assert_eq!(recording.stacks().map(|(_, cost)| cost.allocations).sum::<u64>(), 2);
        }
    }

    #[test]
    fn one_that_is_cut_between_lines_says_so() {
        assert!(Recording::read(WHOLE.split_once('#').unwrap().0.as_bytes()).unwrap().damage.is_some());
    }

    #[test]
    fn other_data_is_refused() {
        for (data, reason) in
            [("", "isn't a recording"), ("int main() {}\n", "isn't a recording"), ("v 20000 9\n", "format 9")]
        {
            assert!(Recording::read(data.as_bytes()).unwrap_err().to_string().contains(reason));
        }
        assert!(Recording::read(&b"v 10400 3\nt 7f00 0\n"[..]).unwrap_err().to_string().contains("--raw"));
    }
}
