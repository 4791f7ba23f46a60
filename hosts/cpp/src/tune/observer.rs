//! What tuning tells while it works.

use sysm_base::progress::Progress;

pub trait Observer {
    /// A sentence on what is being done, or was found.
    fn say(&self, sentence: &str);

    /// Shows the progress of one analysis.
    fn watch(&self, analysis: &mut dyn FnMut(&dyn Progress));
}
