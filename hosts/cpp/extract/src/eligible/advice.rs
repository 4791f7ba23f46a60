//! Classes that are copied where their authors expect a move. No edit is safe there, so this only reports them.

use clang_sys::*;
use sysm_base::{Code, Diagnostic, Span};

use crate::eligible::Eligibility;
use crate::tree::{Cursor, File, Type, has_user_body, members};

impl<'u> Eligibility<'u> {
    /// `ty` is copied from an rvalue, or is the element of a vector.
    pub fn advise_on_class(&self, ty: Type<'u>, is_in_vector: bool) {
        let Some(class) =
            ty.remove_cvref().declaration().filter(|class| class.is_class() && !class.is_in_system_header())
        else {
            return;
        };
        if !self.advised.borrow_mut().insert((ty.remove_cvref(), is_in_vector)) {
            return;
        }
        let (members, name) = (members(class), class.name());

        let destructor = members.iter().find(|member| member.kind() == CXCursor_Destructor);
        let has_movable_part = self.types.shape(ty).parts.iter().any(|&part| self.types.is_cheaper_to_move(part));
        let declares_copy_or_move = members.iter().any(|it| it.is_copy() || it.is_move());
        if has_movable_part
            && !declares_copy_or_move
            && let Some(&destructor) = destructor
        {
            let message = format!("this destructor leaves `{name}` with no move operations, so its moves are copies");
            let help = "remove the destructor, or declare the move constructor and the move assignment";
            self.advise(destructor, Code::SuppressedMove, message, help);
        }
        let can_copy = members.iter().any(|member| member.is_copy_constructor() && !member.is_deleted());
        let may_throw =
            |member: &&Cursor<'u>| member.is_move_constructor() && has_user_body(**member) && member.may_throw();
        if is_in_vector
            && can_copy
            && let Some(&constructor) = members.iter().find(may_throw)
        {
            let message =
                format!("this move constructor may throw, so a growing `std::vector<{name}>` copies its elements");
            self.advise(constructor, Code::ThrowingMove, message, "declare it `noexcept` if it can't throw");
        }
    }

    fn advise(&self, member: Cursor<'u>, code: Code, message: String, help: &str) {
        let Some(at) = member.location().filter(|at| !at.is_in_macro) else { return };
        let span = Span::new(at.offset, at.offset + member.name().split('<').next().map_or(0, str::len) as u32);
        self.add_advice(at.file, Diagnostic::new(code, span, message).with_help(help));
    }

    pub fn add_advice(&self, file: File, advice: Diagnostic) {
        if self.tree.wanted.contains(&file) && !self.tree.text(file).pragmas.keeps(advice.span.start) {
            let mut notes = self.notes.borrow_mut();
            let known = &mut notes.entry(file).or_default().advice;
            if !known.contains(&advice) {
                known.push(advice);
            }
        }
    }
}
