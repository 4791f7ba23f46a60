//! What sysm tells its user. Every output format is rendered from this one type.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Edit, Source, Span, spell};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The program is wrong.
    Error,
    /// Something that was asked for could not be done.
    Warning,
    /// The program could be cheaper.
    Hint,
    /// The program could be cheaper, but a person has to decide how.
    Advice,
}

impl Severity {
    /// The word that output formats use.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Hint => "hint",
            Severity::Advice => "advice",
        }
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $summary:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Code {
            $(#[doc = $summary] $variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            /// The spelling in output, such as `use-after-move`.
            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// One sentence on what the code means.
            pub fn summary(self) -> &'static str {
                match self { $(Code::$variant => $summary,)* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)* }
            }
        }
    };
}

// A new code goes last, since SARIF names each by its position.
codes! {
    Syntax "syntax" Error "The text doesn't follow the grammar.",
    Static "static" Error "The text follows the grammar, but breaks a rule of scope or placement.",
    UseAfterMove "use-after-move" Error "A place is used after its value was moved away.",
    Unsupplied "unsupplied" Error "A place is used where it may be unassigned or null.",
    ClosureMarket "closure-market" Error "A function returns with a hole in its closure.",
    StaleAlias "stale-alias" Error "An alias is used after its owner changed.",
    AliasMisuse "alias-misuse" Error "An alias is moved from, written through or called.",
    Fault "fault" Error "A run ended in a fault.",
    LastCopy "last-copy" Hint "A copy can be a move.",
    NeedlessTemporary "needless-temporary" Hint "An assignment can be removed.",
    NeedlessCopy "needless-copy" Hint "A copy can be an alias.",
    Unproved "unproved" Warning "A change was not proved, so it was not made.",
    SuppressedMove "suppressed-move" Advice "A destructor leaves its class with no move operations.",
    ThrowingMove "throwing-move" Advice "A vector copies its elements, since their move constructor may throw.",
    CopyingMove "copying-move" Advice "A `std::move` copies.",
    ConversionTemporary "conversion-temporary" Advice "An argument is copied into a temporary, only to bind to a `const&`.",
    UnchangedField "unchanged-field" Advice "A field that nothing changes gets a deep copy.",
    BoxedCopy "boxed-copy" Advice "A function returns a boxed copy that its callers only read.",
    CopyingGetter "copying-getter" Advice "A getter's result is copied from an object that isn't used again.",
    ExactReserve "exact-reserve" Advice "A `reserve` makes a vector reallocate in each round of a loop.",
    ExtraMove "extra-move" Advice "A large parameter is taken by value in a loop, only to be moved on.",
    Type "type" Error "An expression or a declaration doesn't have the type that it needs.",
    Unsupported "unsupported" Error "The program uses a part of its language that sysm doesn't have.",
}

impl Code {
    /// Whether this kind of finding means that the file could not be analysed in full.
    pub fn prevents_analysis(self) -> bool {
        matches!(self, Code::Syntax | Code::Static | Code::Type | Code::Unsupported)
    }
}

/// A remark on a piece of source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub code: Code,
    /// One line that stands by itself.
    pub message: String,
    /// The name or token that it is about.
    pub span: Span,
    /// A few words to show under `span`.
    pub label: Cow<'static, str>,
    /// The other places that play a part, the most important first.
    pub related: Vec<Label>,
    /// What to change.
    pub help: Option<String>,
    /// The edits that make that change, where sysm knows them.
    pub fix: Vec<Edit>,
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Diagnostic {
            code,
            message: message.into(),
            span,
            label: Cow::default(),
            related: Vec::new(),
            help: None,
            fix: Vec::new(),
        }
    }

    #[must_use]
    pub fn with_label(mut self, label: impl Into<Cow<'static, str>>) -> Self {
        self.label = label.into();
        self
    }

    #[must_use]
    pub fn with_related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Label { span, message: message.into() });
        self
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    #[must_use]
    pub fn with_fix(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        let edits = edits.into_iter();
        // A file may have a million findings, each with one edit.
        self.fix.reserve_exact(edits.size_hint().0);
        self.fix.extend(edits);
        self
    }
}

/// The warning that the proof refused the `edit` at `span`.
pub fn unproved(source: &Source, span: Span, edit: &str, reason: &str) -> Diagnostic {
    let message = format!("`{}` stays a copy, since its {edit} was not proved: {reason}", spell(source, span));
    Diagnostic::new(Code::Unproved, span, message).with_label("left as it is")
}
