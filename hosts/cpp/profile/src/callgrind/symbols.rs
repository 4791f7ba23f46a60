//! The frames at an address, from a program's debug information. callgrind itself gives only the innermost line, which
//! for an inlined copy is in the library's header.

use addr2line::Loader;
use rustc_hash::FxHashMap;

use crate::recording::{Address, Frame, Recording};

/// Fills a recording's tables of strings and addresses, with each entry once.
#[derive(Default)]
pub(super) struct Symbols {
    pub recording: Recording,
    loaders: FxHashMap<String, Option<Loader>>,
    strings: FxHashMap<String, usize>,
    addresses: FxHashMap<Vec<Frame>, usize>,
}

impl Symbols {
    /// A mangled name is made readable.
    pub fn string(&mut self, text: &str) -> usize {
        intern(&mut self.strings, &mut self.recording.strings, text)
    }

    /// `function` is the name of the symbol around it, which has the signature that the debug information may lack.
    pub fn address(&mut self, object: &str, address: u64, function: usize) -> usize {
        if !self.loaders.contains_key(object) {
            self.loaders.insert(object.into(), Loader::new(object).ok());
        }
        let mut frames = Vec::new();
        let mut found = self.loaders[object].as_ref().and_then(|loader| loader.find_frames(address).ok());
        while let Some(frame) = found.as_mut().and_then(|found| found.next().ok()?) {
            let mut string = |text: Option<&str>| {
                text.map_or(0, |text| intern(&mut self.strings, &mut self.recording.strings, text))
            };
            let (file, line) = frame.location.map_or((None, None), |location| (location.file, location.line));
            let name = frame.function.as_ref().and_then(|name| name.raw_name().ok());
            frames.push(Frame { function: string(name.as_deref()), file: string(file), line: line.unwrap_or(0) });
        }
        let outermost = frames.pop().unwrap_or_default();
        frames.push(if function == 0 { outermost } else { Frame { function, ..outermost } });
        *self.addresses.entry(frames).or_insert_with_key(|frames| {
            self.recording.addresses.push(Address { module: 1, frames: frames.clone() });
            self.recording.addresses.len() - 1
        })
    }
}

fn intern(indices: &mut FxHashMap<String, usize>, strings: &mut Vec<String>, text: &str) -> usize {
    indices.get(text).copied().unwrap_or_else(|| {
        strings.push(if text.starts_with("_Z") {
            addr2line::demangle_auto(text.into(), None).into()
        } else {
            text.into()
        });
        indices.insert(text.into(), strings.len() - 1);
        strings.len() - 1
    })
}
