//! What the standard library does with the objects that it is given.

use super::{Argument, Call};
use crate::clang::{Cursor, Type};
use crate::lower::memory::{Fit, Loc};
use crate::lower::{Input, Lowering};
use crate::types::Family;

const DEREFERENCES: &[&str] = &["operator*", "operator->", "operator[]"];
const NULL_TESTS: &[&str] = &["operator bool", "operator==", "operator!=", "get"];

/// The functions that build something from their arguments, whatever those are.
pub(super) fn forwards(name: &str) -> bool {
    name.contains("emplace")
        || name.starts_with("make_")
        || matches!(name, "insert_or_assign" | "allocate_shared" | "construct_at")
}

/// The C functions that keep no pointer, beyond what they return or are asked to store.
pub(super) fn is_forgetful(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "puts",
        "fputs",
        "fgets",
        "fwrite",
        "fread",
        "fopen",
        "popen",
        "open",
        "creat",
        "read",
        "write",
        "getenv",
        "setenv",
        "atoi",
        "atol",
        "atoll",
        "atof",
        "stat",
        "lstat",
        "stat64",
        "access",
        "unlink",
        "remove",
        "rename",
        "mkdir",
        "rmdir",
        "chdir",
        "getcwd",
        "opendir",
        "realpath",
        "readlink",
        "perror",
        "system",
        "chmod",
        "truncate",
        "__assert_fail",
    ];
    let name = name.trim_start_matches("__builtin_");
    let is_text = ["str", "mem", "wcs"].iter().any(|prefix| name.starts_with(prefix)) && !name.contains("tok");
    is_text || name.contains("printf") || name.contains("scanf") || NAMES.contains(&name)
}

impl<'c, 'u> Lowering<'c, 'u> {
    /// Whether the call leaves nothing of the object's old value.
    pub(super) fn replaces(&self, call: &Call<'c, 'u>, object: &Argument<'c, 'u>) -> bool {
        let shape = self.context.types.shape(object.ty);
        let is_optional = shape.standard_name.as_deref() == Some("optional");
        match (&*call.name, shape.family) {
            ("operator=", _) if call.is_transfer() => true,
            _ if !call.is_standard => false,
            // What is cleared keeps its comparison, and the room that pointers to new elements may count on.
            (_, Family::Owner) if self.keeps_state(object) => false,
            ("operator=" | "clear" | "assign", Family::Owner)
            | ("operator=" | "reset", Family::Unique | Family::Shared | Family::Erased) => true,
            // Assigning a value to an optional that has one assigns to that value, in the type's own way.
            ("operator=", _) => {
                let is_simple =
                    |&part| !matches!(self.context.types.shape(part).family, Family::Class | Family::Wrapper);
                is_optional && shape.parts.iter().all(is_simple)
            }
            ("reset" | "emplace", _) => is_optional,
            _ => false,
        }
    }

    fn keeps_state(&self, container: &Argument<'c, 'u>) -> bool {
        let (types, ty) = (&self.context.types, container.ty.plain());
        let is_map = types.shape(ty).standard_name.as_ref().is_some_and(|name| name.ends_with("map"));
        ty.template_arguments().into_iter().skip(1 + usize::from(is_map)).any(|policy| types.gains(policy))
            || container.value.at.iter().any(|loc| self.walk.reserved.contains(&loc.place))
    }

    /// Whether the call can neither release nor count anything that is shared.
    pub(super) fn is_quiet(&self, call: &Call<'c, 'u>) -> bool {
        let is_plain = |ty: Type<'u>| {
            let facts = self.context.types.facts(ty.pointee().unwrap_or(ty));
            !facts.shares
                && !facts.points_anywhere
                && !facts.has_loud_destructor
                && !ty.pointee().is_some_and(Type::is_function)
        };
        let only_looks = DEREFERENCES[..2].contains(&&*call.name) || NULL_TESTS.contains(&&*call.name);
        let is_stream = |argument: &Argument<'c, 'u>| self.context.types.shape(argument.ty).family == Family::Stream;
        let is_own_manipulator = |argument: &Argument<'c, 'u>| {
            argument.ty.pointee().is_some_and(Type::is_function)
                && !argument.node.and_then(|node| node.unwrapped().referenced()).is_some_and(Cursor::is_standard)
        };
        let is_output = call.name == "operator<<"
            && call.arguments.first().is_some_and(is_stream)
            && !call.arguments.iter().any(is_own_manipulator);
        let is_on_pointer =
            call.arguments.first().is_some_and(|first| self.context.types.shape(first.ty).family == Family::Shared);
        call.is_standard
            && (is_output
                || (only_looks && is_on_pointer)
                || (is_plain(call.node.ty()) && call.arguments.iter().all(|argument| is_plain(argument.ty))))
    }

    /// Counts a use of a smart pointer variable as one that only looks through it.
    pub(super) fn note_use_of_pointer(&mut self, argument: &Argument<'c, 'u>, only_looks: bool) {
        let loc = argument
            .value
            .only()
            .filter(|loc| argument.value.is_direct && self.memory.places[loc.place].parent.is_none());
        if let Some(root) = loc.map(|loc| self.memory.root_of(loc)) {
            self.memory.roots[root].uses.through += u32::from(only_looks);
        }
    }

    pub(super) fn pass_to_library(&mut self, call: &Call<'c, 'u>, argument: &Argument<'c, 'u>) {
        let (value, name) = (&argument.value, &*call.name);
        let (span, is_object) = (value.name.unwrap_or(argument.span), argument.input == Input::This);
        if let Some(pointer) = value.followed().filter(|loc| self.is_smart_pointer(loc.place)) {
            let is_dereferenced = is_object && DEREFERENCES.contains(&name);
            self.note_use_of_pointer(argument, is_dereferenced || NULL_TESTS.contains(&name));
            if is_dereferenced {
                self.read_at(Loc { fit: Fit::Whole, ..pointer }, span);
            } else if argument.is_mutable || NULL_TESTS.contains(&name) {
                // Code that tests for null has provided for it.
                self.may_refill(&value.at, span);
            }
            return;
        }
        let kind = self.context.types.shape(argument.ty).standard_name.clone().unwrap_or_default();
        if is_object && name == "reserve" && kind == "vector" {
            self.walk.reserved.extend(value.at.iter().map(|loc| loc.place));
        }
        let is_output = match is_object {
            true if name.starts_with('~') || (kind == "array" && (argument.is_mutable || name == "size")) => true,
            true if name == "erase" => {
                call.arguments.iter().skip(1).all(|each| each.node.is_some_and(|node| node.is_default_argument()))
            }
            true => {
                matches!(
                    name,
                    "swap" | "operator=" | "emplace" | "reset" | "open" | "fill" | "clear" | "assign" | "resize"
                ) && argument.is_mutable
                    && (name != "emplace" || self.context.types.shape(argument.ty).family == Family::Wrapper)
                    || (name == "str" && call.arguments.len() > 1)
            }
            false => {
                argument.is_mutable
                    && !forwards(name)
                    && !call.is_construction()
                    && !matches!(name, "operator<<" | "operator=" | "insert" | "begin" | "end" | "get")
            }
        };
        if is_output {
            self.may_refill(&value.at, span);
        } else {
            self.read(value, span);
        }
    }
}
