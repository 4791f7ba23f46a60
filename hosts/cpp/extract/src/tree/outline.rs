//! The functions of a main file whose bodies don't affect how the rest of it compiles. While the user types in one, the
//! others can be skipped.

use clang_sys::*;
use serde::{Deserialize, Serialize};
use sysm_base::Span;

use crate::tree::{Cursor, TokenKind, Tree, Type, is_closure};

/// How a skipped body begins. A form feed is white space that nobody types there.
const SKIPPED: &[u8] = b"{\x0c";

/// One such function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlined {
    /// The word that other code calls it by.
    pub name: String,
    /// Its whole definition.
    pub span: Span,
    /// From its `{` to its `}`.
    pub body: Span,
    /// The description of some other function depends on its body.
    pub is_consulted: bool,
}

impl Outlined {
    /// Empties its body in `text`. Every offset and line stays as it is.
    pub fn skip(&self, text: &mut [u8]) {
        let inside = &mut text[self.body.start as usize + 1..self.body.end as usize - 1];
        inside.iter_mut().filter(|byte| !matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = b' ');
        if let Some(blank) = inside.iter().position(|&byte| byte == b' ') {
            inside.copy_within(..blank, 1);
            inside[0] = SKIPPED[1];
        }
    }
}

impl<'u> Tree<'u> {
    /// In the order of the text. None lies within another.
    pub fn outline(&self) -> Vec<Outlined> {
        let mut outline = Vec::from_iter(self.index.definitions.iter().filter_map(|&each| self.outlined(each)));
        outline.sort_by_key(|function| function.span);
        outline.dedup_by(|inner, outer| inner.span.start < outer.span.end);
        outline
    }

    fn outlined(&self, function: Cursor<'u>) -> Option<Outlined> {
        let (file, span) = function.extent().filter(|&(file, _)| file == self.main_file)?;
        let mut scopes = function.scopes();
        // A type's traits depend on its destructor's body, and a lambda's on its own.
        let is_plain = function.is_function()
            && function.kind() != CXCursor_Destructor
            && !self.index.instantiated.contains(&function)
            && !scopes.any(|scope| scope.is_function() || is_closure(scope));
        if !is_plain {
            return None;
        }
        let body = function.children().pop().filter(|body| body.kind() == CXCursor_CompoundStmt)?;
        let text = self.text(file);
        let (_, body) = body.extent().filter(|&(own, _)| own == file)?;
        let (tokens, mut head) = (text.within(body), text.words(Span::new(span.start, body.start)));
        let is_spelled = tokens.first().zip(tokens.last()).is_some_and(|(open, close)| {
            (text.of(open), text.of(close)) == ("{", "}") && open.span.to(close.span) == body
        });
        let mut result =
            std::iter::successors(Some(function.ty().result()), |ty: &Type<'u>| ty.referent().or(ty.pointee()));
        let is_needed = head.any(|word| matches!(word, "constexpr" | "consteval" | "auto"))
            || result.any(|ty| ty.kind() == CXType_Auto)
            || tokens.iter().any(|token| token.kind == TokenKind::Directive && defines(text.of(token)));
        let is_consulted = self.known.consulted.borrow().contains(&function);
        (is_spelled && !is_needed).then(|| Outlined { name: function.name(), span, body, is_consulted })
    }

    /// The skipped bodies, and the headers' own functions, which are as they were.
    pub fn left_out_of_draft(&self) -> impl Iterator<Item = Cursor<'u>> {
        let is_skipped =
            |it: &Cursor<'u>| it.children().pop().and_then(Cursor::bytes).is_some_and(|it| it.starts_with(SKIPPED));
        let written = self.index.definitions.iter().copied().filter(|each| !self.index.instantiated.contains(each));
        written.filter(move |it| it.location().is_some_and(|at| at.file != self.main_file || is_skipped(it)))
    }
}

/// Whether a directive may affect code after the function that it is in.
fn defines(directive: &str) -> bool {
    let word = directive[1..].split(|it: char| !it.is_ascii_alphabetic()).find(|word| !word.is_empty());
    !matches!(word, Some("if" | "ifdef" | "ifndef" | "elif" | "else" | "endif"))
}
