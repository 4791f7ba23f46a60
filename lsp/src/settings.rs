//! What the user can choose.

use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ClientSettings {
    /// Which inlay hints show.
    pub moves: bool,
    pub copies: bool,
    pub scalars: bool,
    /// The path of a saved profile, or empty.
    pub profile: String,
}

impl Default for ClientSettings {
    fn default() -> Self {
        ClientSettings { moves: true, copies: true, scalars: false, profile: String::new() }
    }
}

impl ClientSettings {
    /// Takes what `given` sets, bare or under `sysm`, and says whether it has any of these settings.
    pub fn update(&mut self, given: &Value) -> bool {
        let given = given.get("sysm").unwrap_or(given);
        let (hints, profile) = (&given["inlayHints"], given["profile"].as_str());
        for (key, setting) in [("moves", &mut self.moves), ("copies", &mut self.copies), ("scalars", &mut self.scalars)]
        {
            *setting = hints[key].as_bool().unwrap_or(*setting);
        }
        if let Some(profile) = profile {
            self.profile = profile.into();
        }
        hints.is_object() || profile.is_some()
    }
}
