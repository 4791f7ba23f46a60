//! Why a copy is made and what would remove it, in words.

use sysm_base::{Reason, Span};

use crate::costs::code::Code;
use crate::costs::copies::{Copy, Manner, Target};
use crate::costs::source::{Origin, Owner, is_lvalue};
use crate::costs::weight::Immovable;
use crate::notes::ListedCopy;
use crate::tree::{CallForm, Cursor, Type, is_closure, usual_name};

/// A longer type loses its template arguments, and a longer source all but its first token.
const LONGEST_NAME: usize = 80;

pub(super) fn type_name(ty: Type<'_>) -> String {
    let name = usual_name(ty.remove_cvref().name());
    let class = ty.remove_cvref().declaration().filter(|_| name.len() > LONGEST_NAME && name.contains('<'));
    class.map_or(name, |class| format!("{}<…>", class.qualified_name()))
}

/// As its declaration spells it, if that is short.
pub(super) fn declared_type(declaration: Cursor<'_>) -> String {
    Some(declaration.type_name()).filter(|it| it.len() <= LONGEST_NAME).unwrap_or_else(|| type_name(declaration.ty()))
}

/// In backquotes, unless it is a lambda.
pub(super) fn function_name(function: Cursor<'_>) -> String {
    match function.class() {
        Some(class) if is_closure(class) => "the lambda".into(),
        Some(class) if function.is_constructor() => format!("the constructor of `{}`", class.name()),
        _ => format!("`{}`", function.name()),
    }
}

/// What to do about an argument of type `from` that is converted for a `const&` parameter.
pub(super) fn conversion_help(callee: Cursor<'_>, parameter: Cursor<'_>, from: &str) -> String {
    let (function, to) = (function_name(callee), declared_type(parameter));
    if parameter.ty().remove_cvref().declaration().is_some_and(|class| class.qualified_name() == "std::function") {
        "pass `std::ref` of it, if the call keeps no copy".into()
    } else if callee.is_in_system_header() {
        format!("pass the `{to}` that already holds it")
    } else {
        format!("pass the `{to}` that already holds it, or let {function} take `const {from}&` too")
    }
}

impl<'c, 'u> Code<'c, 'u> {
    pub fn listed(&self, copy: &Copy<'c, 'u>) -> ListedCopy {
        let (reason, cause, help) = self.diagnose(copy);
        let first_token = self.text.within(copy.span).first().filter(|_| copy.span.range().len() > LONGEST_NAME);
        ListedCopy {
            span: first_token.map_or(copy.span, |token| token.span),
            expression: self.span_of(self.full_expression(copy.maker)),
            type_name: self.copied_type(copy),
            weight: self.scales.weight(copy.ty),
            in_loop: self.is_in_loop(copy.maker),
            is_incidental: matches!(copy.manner, Manner::Shifted(_)),
            reason,
            cause,
            owner: whose(copy.origin),
            note: self.note(copy),
            help,
        }
    }

    pub fn copied_type(&self, copy: &Copy<'c, 'u>) -> String {
        let source = copy.source.filter(|source| source.ty().remove_cvref() == copy.ty);
        source.map_or_else(|| type_name(copy.ty), |source| declared_type(source.cursor))
    }

    fn note(&self, copy: &Copy<'c, 'u>) -> String {
        match (copy.manner, copy.target) {
            (Manner::Converted(_), Target::Lent(callee, parameter)) => {
                format!(
                    "{} takes a `const {}&`, so a temporary gets a copy",
                    function_name(callee),
                    declared_type(parameter)
                )
            }
            (Manner::Converted(to), _) => format!("it is copied into a new `{}`", type_name(to)),
            (Manner::Argument(callee), _) => format!("{} makes the copy", function_name(callee)),
            (Manner::Direct, Target::Parameter(callee, _)) => format!("{} takes it by value", function_name(callee)),
            (Manner::Direct, Target::Capture) => "the lambda captures it by copy".into(),
            _ => String::new(),
        }
    }

    /// The reason, what lies behind it, and the help.
    fn diagnose(&self, copy: &Copy<'c, 'u>) -> (Reason, String, String) {
        let immovable = self.scales.immovable(copy.ty).map(why_immovable);
        let by_library = |callee, what: &str, help: &str| {
            let cause = format!("{} copies {what}", function_name(callee));
            match immovable.clone() {
                Some((why, help)) => (Reason::LibraryCopy, format!("{cause}; {why}"), help),
                None => (Reason::LibraryCopy, cause, help.into()),
            }
        };
        let is_rvalue = copy.source.is_some_and(|source| !is_lvalue(source));
        let is_const = copy.source.is_some_and(|source| source.ty().is_const());
        match (copy.manner, copy.target, copy.origin.owner) {
            (Manner::Converted(_), Target::Lent(callee, parameter), _) => {
                (Reason::Conversion, whose(copy.origin), conversion_help(callee, parameter, &self.copied_type(copy)))
            }
            (Manner::Initialiser(field), ..) => {
                let cause = format!("the initialiser of its field `{}` makes it", field.name());
                (Reason::NoEdit, cause, "change that initialiser, whose own line has the reason".into())
            }
            (Manner::Listed(callee), ..) => {
                let help = "add the elements one by one, with `emplace` or `push_back`";
                (Reason::InitializerList, format!("{} copies each element", function_name(callee)), help.into())
            }
            (Manner::Shifted(callee), ..) => {
                let what = "its elements whenever they change places, as when it grows";
                let (reason, cause, help) = by_library(callee, what, "declare that move constructor `noexcept`");
                let throwing = self.scales.throwing_move(copy.ty).filter(|_| immovable.is_none());
                let why = throwing.map(|ty| format!("; the move constructor of `{}` may throw", type_name(ty)));
                (reason, cause + &why.unwrap_or_default(), help)
            }
            (Manner::Elements(callee), _, owner) => {
                let takes_values = |it: &Cursor<'u>| it.ty().parameters().contains(&copy.ty);
                let operators = copy.maker.expressions().flat_map(|it| self.tree.call_operators(it.ty()));
                let help = match owner {
                    _ if operators.into_iter().any(|it| takes_values(&it)) => "let the function object take `const&`",
                    Owner::Local(_) => {
                        "wrap the iterators in `std::make_move_iterator`, if the elements aren't needed again"
                    }
                    _ => {
                        "use the elements where they are, or use `std::make_move_iterator` if their owner is done with them"
                    }
                };
                by_library(callee, "each element", help)
            }
            (Manner::Held(callee), ..) => by_library(
                callee,
                "what it holds",
                "reach that through a reference, or pass `std::move` of it if it isn't needed again",
            ),
            _ if is_rvalue => match (immovable.clone(), copy.manner) {
                _ if is_const => (Reason::Const, String::new(), "drop the `const`, so that it can be moved".into()),
                (Some((why, help)), _) => (Reason::NoGain, why, help),
                (None, Manner::Argument(callee)) => by_library(callee, "it", "make each value in its place instead"),
                (None, _) => {
                    let cause = "what gets it has no overload for an rvalue".into();
                    (Reason::Receiver, cause, "add one that moves".into())
                }
            },
            (Manner::Argument(callee), ..) if !is_const && self.copies_any_argument(copy) => by_library(
                callee,
                "it, and would copy an rvalue too",
                "use a function that takes an rvalue, if one copy will do",
            ),
            (_, _, Owner::Local(variable)) => self.diagnose_own(copy, variable, is_const),
            _ => (Reason::NotOwned, whose(copy.origin), self.help_for_unowned(copy, is_const)),
        }
    }

    /// Whether the function that makes `copy` takes it as a `const&`, and its model knows of no overload that moves.
    fn copies_any_argument(&self, copy: &Copy<'c, 'u>) -> bool {
        let form = CallForm::of(copy.maker);
        form.parameters().iter().any(|it| it.is_const_reference() && it.remove_cvref() == copy.ty)
            && self.tree.model_of_call(&form).is_some_and(|model| model.copies.is_none())
    }

    /// For a source that lies in the function's own `variable`.
    fn diagnose_own(&self, copy: &Copy<'c, 'u>, variable: Cursor<'u>, is_const: bool) -> (Reason, String, String) {
        let (name, by_reference) = (variable.name(), self.help_by_reference(copy, false));
        let or_else = |help: &str| by_reference.clone().unwrap_or_else(|| help.into());
        if let Some(later) = self.later_use(variable, copy.maker) {
            let cause = match self.span_of(later) {
                span if span == self.span_of(copy.maker) => format!("the next round of the loop uses `{name}`"),
                Span { start, .. } => format!("`{name}` is used on line {}", self.text.source.line(start)),
            };
            (Reason::UsedAgain, cause, or_else("write `std::move` around it, if no later use needs this value"))
        } else if is_const {
            (Reason::Const, whose(copy.origin), or_else("drop the `const`, and write `std::move` around it"))
        } else if let Some((why, help)) = self.scales.immovable(copy.ty).map(why_immovable) {
            (Reason::NoGain, why, help)
        } else {
            let help = match copy.target {
                Target::Capture => "capture it with `std::move`, if nothing reads it afterwards",
                _ => "write `std::move` around it, if nothing reads it afterwards",
            };
            (Reason::NoEdit, whose(copy.origin), or_else(help))
        }
    }

    /// How the target could refer to the source. Only a source that `outlives` the call can be returned so.
    fn help_by_reference(&self, copy: &Copy<'c, 'u>, outlives: bool) -> Option<String> {
        let is_direct = copy.manner == Manner::Direct;
        Some(match copy.target {
            Target::Result if outlives && is_direct => "return a `const&`, if the callers only read it".into(),
            Target::Result if outlives => "return a pointer to const, if the callers only read it".into(),
            Target::Bound(_) => "declare it `const auto&`, or a `const&` of the source's own type".into(),
            Target::Variable(_) if is_direct => "declare the variable `const&`, if it is only read".into(),
            Target::Parameter(callee, _) if is_direct && !callee.is_in_system_header() => {
                format!("let {} take a `const&`, if it only reads it", function_name(callee))
            }
            Target::Capture if outlives => "capture it by reference, if the lambda doesn't outlive it".into(),
            _ => return None,
        })
    }

    fn help_for_unowned(&self, copy: &Copy<'c, 'u>, is_const: bool) -> String {
        let share = "hold it in a `std::shared_ptr` to const, so that a copy shares it";
        self.help_by_reference(copy, true).unwrap_or_else(|| match copy.origin.owner {
            Owner::Caller(_) if self.subject.is_copy() => {
                "this is the class's own copy: remove those of its objects".into()
            }
            Owner::Caller(parameter) if copy.origin.is_whole && parameter.ty().is_reference() => {
                format!(
                    "take `{}` by value or as `&&` and move it, if callers can give it up; or else {share}",
                    parameter.name()
                )
            }
            Owner::Capture(_) => "make the lambda `mutable` and move it, if the lambda runs only once".into(),
            _ if is_const => format!("keep a pointer to it, if it lasts long enough; or else {share}"),
            _ => format!("move it, if its owner is done with it; or else {share}"),
        })
    }
}

fn whose(Origin { owner, is_whole }: Origin<'_>) -> String {
    let named = |what: &str, declaration: Cursor<'_>| {
        format!("it {} the {what} `{}`", if is_whole { "is" } else { "lies in" }, declaration.name())
    };
    match owner {
        Owner::Local(variable) => named("function's own", variable),
        Owner::Caller(it) if it.ty().is_const_reference() => named("`const&` parameter", it),
        Owner::Caller(it) if it.ty().is_reference() => named("reference parameter", it),
        Owner::Caller(it) => format!("it is the caller's, behind the parameter `{}`", it.name()),
        Owner::This(Some(field)) => named("member", field),
        Owner::This(None) => format!("it {} `*this`", if is_whole { "is" } else { "lies in" }),
        Owner::Global(it) if it.parent().is_some_and(|scope| scope.is_function() || scope.is_class()) => {
            named("static", it)
        }
        Owner::Global(variable) => named("global", variable),
        Owner::Capture(variable) => named("lambda's capture", variable),
        Owner::Behind(Some(it)) if it.is_function() => format!("it is behind what {} returns", function_name(it)),
        Owner::Behind(Some(it)) => format!("it is behind `{}`, where other code may reach it", it.name()),
        Owner::Behind(None) => "other code may reach it".into(),
        Owner::Temporary => format!("it {} a temporary", if is_whole { "is" } else { "lies in" }),
    }
}

/// The cause, and the help.
fn why_immovable(immovable: Immovable<'_>) -> (String, String) {
    match immovable {
        Immovable::Class(class) => (
            format!("`{}` declares a copy or a destructor, and so has no move", type_name(class)),
            format!("give `{}` a `noexcept` move constructor and a move assignment", type_name(class)),
        ),
        Immovable::ConstField(field) => (
            format!("a move copies the const field `{}`", field.name()),
            format!("drop the `const` of `{}`", field.name()),
        ),
        Immovable::ConstPart(ty) => (
            format!("a move copies the const part of `{}`", type_name(ty)),
            "make that part in its place, as `emplace` does, or drop its `const`".into(),
        ),
    }
}
