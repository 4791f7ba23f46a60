//! One preamble, and the units that are read through it.

use std::path::{Path, PathBuf};

use sysm_base::fingerprint;

use super::fit::narrow;
use super::fork::in_copy;
use super::hoisted::{Hoisted, Seen};
use super::misfit::{Misfit, first_error};
use super::plan::SharedHeaders;
use crate::tree::parse::ParseError;
use crate::tree::{HOISTED_FILES, Unit};

pub(crate) struct Preamble {
    /// Only a copy of this process takes it.
    unit: Option<Unit>,
    /// The name and the first lines of the made-up main file.
    main: (PathBuf, String),
    hoisted: Hoisted,
}

/// The text of a main file that includes `source` after its preamble, which the `;` ends.
fn with_source(main: &(PathBuf, String), source: Option<&Path>) -> (PathBuf, Vec<u8>) {
    let include = source.map(|source| format!("#include \"{}\"\n", source.display())).unwrap_or_default();
    (main.0.clone(), format!("{};\n{include}", main.1).into())
}

impl Preamble {
    /// libclang keeps a preamble only for a file that exists. So `stand_in` lends its name, and is never read.
    pub fn build(
        stand_in: &Path,
        headers: &SharedHeaders,
        flags: &[String],
        unsaved: &[(PathBuf, Vec<u8>)],
    ) -> Result<Self, Misfit> {
        let main = (stand_in.to_owned(), headers.directives());
        let unit = Unit::parse_to_share(stand_in, flags, &[unsaved, &[with_source(&main, None)]].concat())?;
        first_error(&unit)?;
        Ok(Preamble { hoisted: Hoisted::of(&unit, headers.leading.is_some())?, unit: Some(unit), main })
    }

    /// Whether `unsaved` has another text for one of its files, or its files have changed on the disk.
    pub fn is_stale(&self, directory: &Path, unsaved: &[(PathBuf, Vec<u8>)]) -> bool {
        let is_changed = |file: &Seen| {
            let path = directory.join(&file.path);
            let names = [path.canonicalize().unwrap_or_default(), path.clone()];
            let held = unsaved.iter().rfind(|(own, _)| names.contains(own)).map(|(_, bytes)| fingerprint(bytes));
            held.or_else(|| std::fs::read(&path).ok().map(|bytes| fingerprint(&bytes))) != Some(file.fingerprint)
        };
        let mut files = self.hoisted.files.iter().zip(&self.hoisted.includes.files);
        files.any(|(file, node)| !node.is_standard && is_changed(file))
    }

    /// Parses `source`, and gives what `describe` makes of that and of the standard headers that it has in the build,
    /// which the unit doesn't list.
    pub fn read(
        &mut self,
        source: &Path,
        unsaved: &[(PathBuf, Vec<u8>)],
        describe: impl FnOnce(Result<(&Unit, Vec<Seen>), Misfit>) -> Vec<u8>,
    ) -> Result<Vec<u8>, Misfit> {
        Ok(in_copy(|| describe(self.parse(source, unsaved)))?)
    }

    fn parse(&mut self, source: &Path, unsaved: &[(PathBuf, Vec<u8>)]) -> Result<(&Unit, Vec<Seen>), Misfit> {
        HOISTED_FILES.get_or_init(|| std::mem::take(&mut self.hoisted.contents));
        let unit = self.unit.take().ok_or(ParseError::Crashed)?;
        self.unit = Some(unit.reparse(&[unsaved, &[with_source(&self.main, Some(source))]].concat())?);
        let unit = self.unit.as_ref().ok_or(ParseError::Crashed)?;
        first_error(unit)?;
        Ok((unit, narrow(unit, &self.hoisted, &self.main.0, source)?))
    }
}
