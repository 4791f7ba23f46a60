//! What the user can choose.

use serde_json::Value;

/// Which inlay hints show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub moves: bool,
    pub copies: bool,
    pub scalars: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { moves: true, copies: true, scalars: false }
    }
}

impl Settings {
    /// Takes what `given` sets, bare or under `sysm`, and says whether it speaks of hints at all.
    pub fn update(&mut self, given: &Value) -> bool {
        let hints = &given.get("sysm").unwrap_or(given)["inlayHints"];
        for (key, setting) in [("moves", &mut self.moves), ("copies", &mut self.copies), ("scalars", &mut self.scalars)]
        {
            *setting = hints[key].as_bool().unwrap_or(*setting);
        }
        hints.is_object()
    }
}
