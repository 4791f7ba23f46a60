//! heaptrack's interpreted data: one record on each line, with numbers in hexadecimal and tables that count from 1.

use std::io::BufRead;

use sysm_base::Cost;

use crate::recording::{Address, Damage, Frame, Recording, RecordingError, Stack};

/// The newest format that is known. From 3 on, a string is preceded by its length.
const NEWEST_FORMAT: u64 = 3;

#[derive(Default)]
struct Reader {
    recording: Recording,
    format: Option<u64>,
    has_footer: bool,
    /// Each size with each stack that asked for it.
    requests: Vec<(u64, usize)>,
}

/// Reads as far as the data is whole.
pub fn read_heaptrack(mut data: impl BufRead) -> Result<Recording, RecordingError> {
    let (mut reader, mut line) = (Reader::default(), Vec::new());
    for number in 1_u64.. {
        line.clear();
        reader.recording.damage = match data.read_until(b'\n', &mut line) {
            Ok(0) if reader.has_footer => break,
            Ok(0) => Some(Damage::CutShort),
            Ok(_) => reader.add(&line).is_none().then_some(Damage::Line(number)),
            Err(error) => Some(Damage::Io(error)),
        };
        if reader.recording.damage.is_some() || reader.format > Some(NEWEST_FORMAT) {
            break;
        }
    }
    let Reader { recording, format, .. } = reader;
    match format {
        None => Err(RecordingError::NotOne),
        Some(format) if !(2..=NEWEST_FORMAT).contains(&format) => Err(RecordingError::UnknownFormat(format)),
        Some(_) if recording.damage.is_some() && recording.addresses.len() == 1 => Err(RecordingError::NoStacks),
        Some(_) => Ok(recording),
    }
}

impl Reader {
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
                self.recording.stacks[stack].cost += Cost { allocations: 1, bytes, instructions: 0 };
            }
            (Some(b'a'), _) => self.requests.push((below(usize::MAX)? as u64, below(self.recording.stacks.len())?)),
            (Some(b't'), _) => {
                let (address, caller) = (below(self.recording.addresses.len())?, below(self.recording.stacks.len())?);
                self.recording.stacks.push(Stack { address, caller, cost: Cost::default() });
            }
            (Some(b'i'), _) => {
                let address = self.address(&numbers.skip(1).collect::<Option<Vec<_>>>()?)?;
                self.recording.addresses.push(address);
            }
            (Some(b's'), Some(format)) => {
                let text = if format < 3 { rest } else { rest.splitn(2, |&byte| byte == b' ').nth(1)? };
                self.recording.strings.push(String::from_utf8_lossy(text).into());
            }
            _ => self.has_footer |= line.starts_with(b"# ips:"),
        }
        Some(())
    }

    /// `numbers` are a module, then a function, a file and a line for each frame. The first frame may lack its ends.
    fn address(&self, numbers: &[u64]) -> Option<Address> {
        let string = |number: Option<&u64>| {
            Some(*number.unwrap_or(&0) as usize).filter(|&index| index < self.recording.strings.len())
        };
        let frame = |parts: &[u64]| {
            let line = parts.get(2).map_or(0, |&line| line as u32);
            Some(Frame { function: string(parts.first())?, file: string(parts.get(1))?, line })
        };
        let mut frames: Vec<Frame> = numbers.get(1..)?.chunks(3).map(frame).collect::<Option<_>>()?;
        frames.resize(frames.len().max(1), Frame::default());
        Some(Address { module: string(numbers.first())?, frames })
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
        let recording = read_heaptrack(WHOLE.as_bytes()).unwrap();
        let stacks =
            Vec::from_iter(recording.stacks().map(|(addresses, cost)| (recording.frames_of(&addresses)[0].line, cost)));
        assert_eq!(stacks, [(31, Cost { allocations: 2, bytes: 64, instructions: 0 })]);
        assert_eq!((recording.program(), recording.damage.is_none()), ("/a", true));
    }

    #[test]
    fn what_precedes_damage_is_kept() {
        for damage in ["+ 7\n", "t 1 2\n", "i 10 1 9\n", "a 1\n", "+ 0"] {
            let recording = read_heaptrack([WHOLE, damage].concat().as_bytes()).unwrap();
            assert!(matches!(recording.damage, Some(Damage::Line(14))));
            assert_eq!(recording.stacks().map(|(_, cost)| cost.allocations).sum::<u64>(), 2);
        }
    }

    #[test]
    fn one_that_is_cut_between_lines_says_so() {
        assert!(read_heaptrack(WHOLE.split_once('#').unwrap().0.as_bytes()).unwrap().damage.is_some());
    }

    #[test]
    fn other_data_is_refused() {
        for (data, reason) in
            [("", "isn't a recording"), ("int main() {}\n", "isn't a recording"), ("v 20000 9\n", "format 9")]
        {
            assert!(read_heaptrack(data.as_bytes()).unwrap_err().to_string().contains(reason));
        }
        assert!(read_heaptrack(&b"v 10400 3\nt 7f00 0\n"[..]).unwrap_err().to_string().contains("--raw"));
    }
}
