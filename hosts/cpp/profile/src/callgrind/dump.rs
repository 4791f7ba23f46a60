//! What callgrind writes for one process. Valgrind's "Callgrind Format Specification" describes it.

use std::io::BufRead;

use rustc_hash::FxHashMap;

use crate::recording::{Damage, RecordingError};

/// Every other way to allocate leads to one of these.
const ALLOCATORS: &[&str] = &["malloc", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign"];

#[derive(Default)]
pub(super) struct Dump {
    pub program: String,
    pub objects: Names,
    pub functions: Names,
    pub records: Vec<Record>,
    pub instructions: u64,
    pub allocations: u64,
    pub damage: Option<Damage>,
}

/// What the instruction at an address ran: by itself, or in its calls of `callee`.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub object: usize,
    pub function: usize,
    pub address: u64,
    pub callee: Option<usize>,
    pub instructions: u64,
}

/// A name is given once, as `(7) name`, and after that as `(7)`.
#[derive(Default)]
pub(super) struct Names {
    pub all: Vec<String>,
    indices: FxHashMap<String, usize>,
}

impl Names {
    fn index(&mut self, text: &str) -> usize {
        let is_numbered = text.strip_prefix('(').is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
        let (key, name) = text.split_once(')').filter(|_| is_numbered).unwrap_or((text, text));
        *self.indices.entry(key.into()).or_insert_with(|| {
            // What follows a quote tells the levels of a recursion apart.
            self.all.push(name.split('\'').next().filter(|_| !name.contains('/')).unwrap_or(name).trim().into());
            self.all.len() - 1
        })
    }
}

#[derive(Default)]
struct Reader {
    dump: Dump,
    /// How many numbers precede the costs on a line, if the first is an address.
    positions: Option<usize>,
    has_events: bool,
    has_totals: bool,
    object: Option<usize>,
    function: Option<usize>,
    callee: Option<usize>,
    address: u64,
    /// The number of calls that the next line is about.
    calls: Option<u64>,
}

impl Dump {
    /// Reads as far as the data is whole.
    pub fn read(data: impl BufRead) -> Result<Dump, RecordingError> {
        let mut reader = Reader::default();
        for (number, line) in (1..).zip(data.split(b'\n')) {
            reader.dump.damage = match line {
                Ok(line) => reader.add(&String::from_utf8_lossy(&line)).is_none().then_some(Damage::Line(number)),
                Err(error) => Some(Damage::Io(error)),
            };
            if reader.dump.damage.is_some() {
                break;
            }
        }
        let Reader { mut dump, has_events, has_totals, positions, .. } = reader;
        dump.damage = dump.damage.or((!has_totals).then_some(Damage::CutShort));
        match positions {
            None if has_events => Err(RecordingError::NoAddresses),
            _ if dump.records.is_empty() => Err(RecordingError::NotOne),
            _ => Ok(dump),
        }
    }
}

impl Reader {
    fn add(&mut self, line: &str) -> Option<()> {
        if line.starts_with(|first: char| first.is_ascii_digit() || "+-*".contains(first)) {
            return self.add_cost(line);
        }
        let (key, value) = line.split_once(['=', ':']).unwrap_or_default();
        let mut words = value.split_whitespace();
        match key {
            "cmd" => self.dump.program = words.next()?.into(),
            "positions" => self.positions = (words.next()? == "instr").then(|| 1 + words.count()),
            "events" => self.has_events = words.next()? == "Ir",
            "totals" => self.has_totals = true,
            "ob" => self.object = Some(self.dump.objects.index(value)),
            "cob" => drop(self.dump.objects.index(value)),
            "fn" => self.function = Some(self.dump.functions.index(value)),
            "cfn" => self.callee = Some(self.dump.functions.index(value)),
            "calls" => self.calls = Some(number(words.next()?)?),
            _ => {}
        }
        Some(())
    }

    fn add_cost(&mut self, line: &str) -> Option<()> {
        let mut words = line.split_ascii_whitespace();
        let address = match words.next()?.split_at_checked(1)? {
            ("*", _) => self.address,
            ("+", step) => self.address.checked_add(number(step)?)?,
            ("-", step) => self.address.checked_sub(number(step)?)?,
            _ => number(line.split_ascii_whitespace().next()?)?,
        };
        let instructions = words.nth(self.positions.filter(|_| self.has_events)? - 1).map_or(Some(0), number)?;
        let (dump, function) = (&mut self.dump, self.function?);
        let callee = if let Some(calls) = self.calls.take() {
            let allocates = |function: usize| ALLOCATORS.contains(&&*dump.functions.all[function]);
            if allocates(self.callee?) && !allocates(function) {
                dump.allocations = dump.allocations.saturating_add(calls);
            }
            self.callee
        } else {
            (self.address, dump.instructions) = (address, dump.instructions.saturating_add(instructions));
            None
        };
        dump.records.push(Record { object: self.object?, function, address, callee, instructions });
        Some(())
    }
}

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or_else(|| text.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: &str = "# callgrind format\ncmd:  ./a b\npositions: instr line\nevents: Ir Dr\n\nob=(1) /a\n\
        fn=(1) main\n0x10 7 2 9\n+4 +1 3\ncob=(2) /libc\ncfn=(2) malloc'2\ncalls=3 0x80 0\n* * 60\n-1 *\n\
        ob=(2)\nfn=(2)\n0x80 0 60\ntotals: 65\n";

    #[test]
    fn compressed_names_and_positions_are_followed() {
        let dump = Dump::read(WHOLE.as_bytes()).unwrap();
        let records = Vec::from_iter(dump.records.iter().map(|it| (it.object, it.address, it.callee, it.instructions)));
        assert_eq!(
            records,
            [(0, 16, None, 2), (0, 20, None, 3), (0, 20, Some(1), 60), (0, 19, None, 0), (1, 128, None, 60)]
        );
        assert_eq!((&*dump.program, dump.instructions, dump.allocations), ("./a", 65, 3));
        assert!(dump.damage.is_none());
    }

    #[test]
    fn damage_and_missing_addresses_are_told() {
        assert!(matches!(
            Dump::read([WHOLE, "-999 0 1\n"].concat().as_bytes()).unwrap().damage,
            Some(Damage::Line(19))
        ));
        assert!(matches!(Dump::read(WHOLE.replace("totals", "#").as_bytes()).unwrap().damage, Some(Damage::CutShort)));
        assert!(matches!(Dump::read(WHOLE.replace("instr ", "").as_bytes()), Err(RecordingError::NoAddresses)));
    }
}
