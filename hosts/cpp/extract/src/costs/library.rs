//! What a library's function copies, as its instantiated body shows.

use std::rc::Rc;

use crate::costs::weight::Scales;
use crate::tree::{Cursor, Type};

impl<'u> Scales<'u> {
    /// The costly types that `function` may copy, itself or by way of a library's functions.
    pub fn copied_by(&self, function: Cursor<'u>) -> Rc<[Type<'u>]> {
        self.copied.get(function, || {
            // A recursive call adds nothing.
            self.copied.set(function, Rc::new([]));
            let mut copied = Vec::new();
            for &named in self.tree.mentions(function).iter() {
                let found = match named.class().filter(|_| named.is_copy_or_move()).map(Cursor::ty) {
                    Some(class) if !named.is_move() || self.immovable(class).is_some() => Rc::from([class]),
                    None if named.is_in_system_header() || is_boxing(named) => self.copied_by(named),
                    _ => continue,
                };
                for &ty in found.iter() {
                    if self.costs(ty) && !copied.contains(&ty) {
                        copied.push(ty);
                    }
                }
            }
            copied.into()
        })
    }
}

/// Whether it makes a class template from a value of one of its arguments. To its callers, a program's own box is what a
/// library's would be.
pub(super) fn is_boxing(function: Cursor<'_>) -> bool {
    let held = function.class().filter(|_| function.is_constructor()).map(|class| class.ty().template_arguments());
    held.is_some_and(|held| matches!(function.ty().parameters()[..], [only] if held.contains(&only.remove_cvref())))
}
