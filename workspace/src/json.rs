//! JSON that is safe to show.

use serde::Serialize;
use sysm_base::is_unprintable;

/// `value` after a line break, with escapes also for the controls that JSON would let through.
pub fn on_new_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("plain data serialises");
    let mut line = String::with_capacity(json.len() + 1);
    line.push('\n');
    for character in json.chars() {
        if is_unprintable(character) {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line
}
