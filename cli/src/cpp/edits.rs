//! The options that say which edits are offered.

use sysm_cpp_project::Options;

use crate::outcome::Reason;
use crate::settings::Settings;

#[derive(Default, clap::Args)]
pub(crate) struct EditArgs {
    /// Also turn copies that are only read into aliases: `ref` and `fwd`, or `const&` in C++
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    refs: Option<bool>,

    /// In C++, take the files that are read as the whole program, and also change declarations in headers; implies --refs
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    signatures: Option<bool>,

    /// In C++, also offer the edits that only this doubt holds back, such as earlier-release or hand-written:Matrix; may be repeated
    #[arg(long, value_name = "DOUBT[:TYPE]")]
    accept: Vec<String>,

    /// In C++, accept every doubt: also offer the edits that are likely to be right but can't be proved
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    unsafe_fixes: Option<bool>,
}

impl EditArgs {
    pub(crate) fn apply(&self, settings: &Settings, options: &mut Options) -> Result<(), Reason> {
        if (self.signatures, self.refs) == (Some(true), Some(false)) {
            return Err("--signatures implies --refs, so it can't go with --refs=false".into());
        }
        sysm_cpp::settings::choose_edits(settings, options).map_err(|error| error.to_string())?;
        options.signatures = self.signatures.unwrap_or(options.signatures && self.refs != Some(false));
        options.refs = options.signatures || self.refs.unwrap_or(settings.refs);
        options.unsafe_fixes = self.unsafe_fixes.unwrap_or(options.unsafe_fixes);
        self.accept.iter().try_for_each(|doubt| options.accepted.add(doubt))
    }
}
