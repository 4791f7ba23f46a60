//! How the parts of one function name each other.

use serde::{Deserialize, Serialize};

use crate::Level;

macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

indices! {
    /// A name for an address. The first ones are the function's arguments, one for each slot.
    Pointer,
    /// An index into [`crate::Function::objects`].
    Object,
    /// An index into [`crate::Function::fields`].
    FieldId,
    /// An index into [`crate::Function::sites`].
    SiteId,
}

impl Object {
    /// Every object that other code can reach.
    pub const WORLD: Object = Object(0);
    /// The world again, as the holder of the pointers that were given to code that couldn't be read.
    pub const UNSEEN: Object = Object(1);
    pub(crate) const PER_SLOT: u32 = Level::OBJECTS.len() as u32;

    /// What the argument in `slot` leads to, at each of the [`Level::OBJECTS`].
    pub fn of_slot(slot: usize) -> [Object; Level::OBJECTS.len()] {
        std::array::from_fn(|level| Object(2 + slot as u32 * Self::PER_SLOT + level as u32))
    }

    /// Whether it is [`Object::WORLD`] or [`Object::UNSEEN`]. A pointer that is stored in either has escaped for good.
    pub fn is_escape_root(self) -> bool {
        self <= Object::UNSEEN
    }
}
