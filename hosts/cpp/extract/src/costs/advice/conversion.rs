//! An argument that is copied into a temporary, only to bind to a `const&`.

use sysm_base::{Code as Kind, Diagnostic};

use crate::costs::advice::clue::Findings;
use crate::costs::code::Code;
use crate::costs::copies::{Copy, Manner, Target};
use crate::costs::source::is_lvalue;
use crate::costs::wording::{conversion_help, declared_type, function_name};
use crate::notes::Weight;

pub(super) fn review<'c, 'u>(code: &Code<'c, 'u>, copies: &[Copy<'c, 'u>], found: &mut Findings) {
    for copy in copies.iter().filter(|copy| code.scales.weight(copy.ty) >= Weight::Flat) {
        let (Manner::Converted(_), Target::Lent(callee, parameter)) = (copy.manner, copy.target) else { continue };
        // A library's function that stores its argument needs the new object, and can't be given an overload.
        if !copy.source.is_some_and(is_lvalue) || callee.is_in_system_header() {
            continue;
        }
        let (from, to) = (code.copied_type(copy), declared_type(parameter));
        let message = format!(
            "this `{from}` is copied into a temporary `{to}`, only to bind to a `const&` of {}",
            function_name(callee)
        );
        let advice = Diagnostic::new(Kind::ConversionTemporary, copy.span, message);
        found.advise(advice.with_help(conversion_help(callee, parameter, &from)));
    }
}
