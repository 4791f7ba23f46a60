//! The numbers and types in a function that no other build or instantiation can give another meaning.

use clang_sys::*;
use rustc_hash::FxHashSet;
use sysm_base::Span;
use sysm_base::flow::Bounds;

use crate::tree::{Body, Cursor, Node, TokenKind, Type};

const TYPE_WORDS: &[&str] = &["const", "constexpr", "bool", "char", "short", "int", "long", "signed", "unsigned"];

/// `None` for any other type than an integer's, and for `char` and `wchar_t`, whose signs depend on a flag.
pub(crate) fn bounds_of(ty: Type<'_>) -> Option<Bounds> {
    let unused_bits = || 64u32.checked_sub(8 * ty.size()?);
    match ty.kind() {
        CXType_Bool => Some(Bounds { least: 0, greatest: 1 }),
        CXType_UChar | CXType_UShort | CXType_UInt | CXType_ULong | CXType_ULongLong => {
            Some(Bounds { least: 0, greatest: u64::MAX >> unused_bits()? })
        }
        CXType_SChar | CXType_Short | CXType_Int | CXType_Long | CXType_LongLong => {
            Some(Bounds { least: i64::MIN >> unused_bits()?, greatest: (i64::MAX >> unused_bits()?) as u64 })
        }
        _ => None,
    }
}

impl<'u> Body<'_, 'u> {
    /// A template's argument is a literal too, at the name of its parameter, and has no value here.
    pub fn literal_value(&self, literal: &Node<'u>) -> Option<i64> {
        let [token] = self.text.within(self.span_of(literal)) else { return None };
        match self.text.of(token) {
            "false" | "nullptr" => Some(0),
            "true" => Some(1),
            _ => literal.integer().filter(|&value| token.kind == TokenKind::Literal && value >= 0),
        }
    }

    /// Whether `name` means `enumerator` in every build.
    pub fn always_names(&self, name: &Node<'u>, enumerator: Cursor<'u>) -> bool {
        let span = self.span_of(name);
        self.text.within(span).last().is_some_and(|last| {
            self.text.of(last) == enumerator.name()
                && self.is_plainly_named(name.cursor, Span::new(span.start, last.span.start))
        })
    }

    /// Whether the operator after the first operand isn't a macro.
    pub fn has_own_operator(&self, node: &Node<'u>) -> bool {
        let next = node.children.first().and_then(|first| self.text.from(self.span_of(first).end).first());
        next.is_some_and(|token| token.kind == TokenKind::Punctuator)
    }

    /// Whether the enumeration is under no `#if` but its file's include guard, and takes its values from literals alone.
    pub fn has_fixed_values(&self, enumerator: Cursor<'u>) -> Option<bool> {
        let enumeration = enumerator.parent().filter(|it| !it.is_in_system_header() && it.template().is_none())?;

        let (file, span) = enumeration.extent()?;
        let (text, own) = (self.tree.text(file), Vec::from_iter(enumeration.children().into_iter().map(Cursor::name)));
        let body = Vec::from_iter(text.within(span).iter().skip_while(|token| text.of(token) != "{"));
        let is_plain = body.iter().all(|token| match token.kind {
            TokenKind::Word => own.iter().any(|name| name == text.of(token)),
            kind => kind != TokenKind::Directive,
        });
        let varies =
            self.tree.builds.alternatives.contains(&file) || text.branches().iter().any(|it| it.span.covers(span));
        Some(is_plain && !body.is_empty() && !varies && enumeration.scopes().all(|scope| scope.template().is_none()))
    }

    /// The text of a declaration before its name.
    pub fn type_of(&self, variable: Cursor<'u>) -> Span {
        let start = self.cursor_span(variable.canonical()).start;
        Span::new(start, self.name_of(variable).start.max(start))
    }

    /// Whether `variable` is an integer, an enumeration or a pointer, and the same in every build.
    pub fn has_fixed_type(&self, variable: Cursor<'u>) -> bool {
        let (ty, span) = (variable.ty(), self.type_of(variable));
        let words = Vec::from_iter(self.text.words(span).filter(|&word| word != "const"));
        let is_fixed = match words[..] {
            [.., "*"] => ty.is_pointer(),
            ["auto"] => ty.kind() == CXType_Bool,
            [] => false,
            _ => (bounds_of(ty).is_some() || ty.kind() == CXType_Enum) && self.is_plainly_named(variable, span),
        };
        is_fixed && !ty.is_volatile() && !variable.has_attributes() && self.is_spelled_out(&variable)
    }

    /// Whether the `span` of `cursor` has no name that another build or instantiation may give to another type.
    fn is_plainly_named(&self, cursor: Cursor<'u>, span: Span) -> bool {
        let is_fixed = |named: &Cursor<'u>| match named.kind() {
            CXCursor_Namespace | CXCursor_EnumDecl => true,
            CXCursor_TypedefDecl | CXCursor_TypeAliasDecl => named.is_in_system_header(),
            _ => named.is_class() && named.template().is_none(),
        };
        let mentioned = cursor.children().into_iter().filter(|it| !it.is_expression()).filter_map(Cursor::referenced);
        let names = Vec::from_iter(mentioned.filter(is_fixed).map(Cursor::name));
        let words = Vec::from_iter(self.text.words(span));
        words.iter().enumerate().all(|(index, &word)| {
            // libclang shows no type that `std` has by a `using`, such as `std::uint8_t`.
            let is_standard = words[..index].ends_with(&["std", "::"]);
            let is_known = is_standard || word == "::" || TYPE_WORDS.contains(&word) || names.contains(&word.into());
            is_known && !self.tree.macros().is_macro(word)
        })
    }

    /// The names in the function's text and its macros, apart from these mentions. The tree may not show what they do.
    pub fn names_not_among(&self, mentions: impl Iterator<Item = Cursor<'u>>) -> FxHashSet<String> {
        let spelled = mentions.filter(|node| self.is_spelled_out(node)).filter_map(|node| node.location());
        let known = FxHashSet::from_iter(spelled.map(|at| at.offset));
        let (mut names, mut previous) = (FxHashSet::default(), "");
        for token in self.text.within(self.span) {
            let word = self.text.of(token);
            let is_member = matches!(std::mem::replace(&mut previous, word), "." | "->" | "::");
            if token.kind == TokenKind::Word && (is_member || known.contains(&token.span.start) || names.insert(word)) {
                names.extend(self.tree.macros().words(word));
            }
        }
        names.into_iter().map(String::from).collect()
    }
}
