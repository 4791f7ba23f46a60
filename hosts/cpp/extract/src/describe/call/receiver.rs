//! Which arguments a callee copies, and would move instead if they were rvalues.

use std::ops::Range;

use clang_sys::*;
use sysm_base::Span;
use sysm_models::{Copies, Kind};

use super::{Call, Form};
use crate::describe::Describer;
use crate::describe::copy::Sink;
use crate::tree::types::{Family, members};
use crate::tree::{Cursor, Node, Type};

/// What a name stands for, in terms that two overloads have in common.
#[derive(PartialEq)]
enum Meaning<'u> {
    /// A parameter or a local variable, by its position.
    Own(usize, Type<'u>),
    /// Any overload of a library's function, or a copy or a move.
    Library(std::rc::Rc<str>),
    Other(Cursor<'u>),
}

impl<'u> Describer<'_, 'u> {
    /// `own` is the sink of the call's result.
    pub(super) fn find_sinks(&self, call: &mut Call<'_, 'u>, own: Sink) {
        if !self.is_wanted {
            return;
        }
        let Some(callee) = call.callee else { return };
        let sinks = match call.model {
            _ if callee.is_copy_constructor() => vec![Some(own)],
            _ if callee.is_copy_assignment() => vec![Some(Sink::Assigned)],
            Some(_) => self.library_sinks(call, own),
            None if callee.is_standard() => Vec::new(),
            None => {
                let is_candidate = |position: usize| {
                    call.arguments[position].node.is_some_and(|node| self.context.types.is_cheaper_to_move(node.ty()))
                };
                (0..call.arguments.len())
                    .map(
                        |position| {
                            if is_candidate(position) { self.user_function_sink(callee, position) } else { None }
                        },
                    )
                    .collect()
            }
        };
        for (argument, sink) in call.arguments.iter_mut().zip(sinks) {
            argument.sink = if argument.parameter.kind() == CXType_LValueReference { sink } else { None };
        }
    }

    fn holder(call: &Call<'_, 'u>) -> Type<'u> {
        call.object.map_or(call.result_type, |object| object.parameter).remove_cvref()
    }

    /// The objects that a library call builds, each with the positions of the arguments that it takes.
    pub(super) fn built_by(&self, call: &Call<'_, 'u>) -> Vec<(Type<'u>, Range<usize>)> {
        let (holder, count) = (Self::holder(call), call.arguments.len());
        let (shape, parts) = (self.context.types.shape(holder), holder.template_arguments());
        let start = match call.model.and_then(|model| model.copies) {
            Some(Copies::Each) if parts.len() == count => {
                return parts.into_iter().zip(0..).map(|(part, at)| (part, at..at + 1)).collect();
            }
            Some(Copies::Emplaced) => 0,
            Some(Copies::EmplacedAt) => 1,
            _ => return Vec::new(),
        };
        // In a piecewise construction, or with a hint that the model doesn't mention, the arguments don't line up with
        // the parts.
        let is_piecewise = call.arguments.iter().any(|argument| {
            self.context.types.shape(argument.parameter).is(Kind::Plain)
                && argument.parameter.remove_cvref().fields().is_empty()
        });
        let has_hint = call.arguments.get(start).is_some_and(|first| first.parameter.is_class());
        match parts[..] {
            _ if is_piecewise || has_hint || count < start => Vec::new(),
            [key, value, ..] if shape.model.is_some_and(|model| model.is_map) && count > start + 1 => {
                vec![(key, start..start + 1), (value, start + 1..count)]
            }
            _ if shape.model.is_some_and(|model| model.is_map) => Vec::new(),
            // Which alternative of a variant is made doesn't show in its arguments.
            [first, ..]
                if !shape.is(Kind::Wrapper)
                    || parts.len() == 1
                    || self.context.types.shape(parts[1]).is(Kind::Container) =>
            {
                vec![(first, start..count)]
            }
            _ => Vec::new(),
        }
    }

    fn library_sinks(&self, call: &Call<'_, 'u>, own: Sink) -> Vec<Option<Sink>> {
        let (holder, types) = (Self::holder(call), &self.context.types);
        let given: Vec<Type<'u>> = call.arguments.iter().map(|argument| argument.parameter.remove_cvref()).collect();
        let (shape, mut sinks) = (types.shape(holder), vec![None; given.len()]);
        let is_element = |ty: Type<'u>| {
            let parts: Vec<Type<'u>> = holder.template_arguments().into_iter().map(Type::remove_cvref).collect();
            let is_entry = shape.model.is_some_and(|model| model.is_map)
                && parts.len() > 1
                && ty.template_arguments().into_iter().map(Type::remove_cvref).eq(parts[..2].iter().copied());
            let is_first = (parts.len() == 1 || !shape.is(Kind::Wrapper))
                && parts.first().is_some_and(|&first| types.converts_by_move(ty, first));
            is_entry || is_first || (shape.is(Kind::Wrapper) && parts.contains(&ty))
        };
        // A set or a map may refuse an element, and the object may be a temporary.
        let is_lasting = match call.object {
            Some(object) if !call.is_construction() => {
                !shape.model.is_some_and(|model| model.may_refuse)
                    && object.node.is_none_or(|node| node.unwrapped().kind() != CXCursor_CallExpr)
                    && self.outlasts_parameters(object.node)
            }
            _ => own == Sink::Stored,
        };
        let lasting = if is_lasting { Sink::Stored } else { Sink::Other };
        if call.model.is_some_and(|model| model.copies == Some(Copies::Last))
            && let Some(last) = call.arguments.iter().rposition(|argument| argument.node.is_some())
            && is_element(given[last])
        {
            sinks[last] = Some(lasting);
        }
        let is_made_from = call.is_construction() || call.is(|callee| callee.name() == "operator=");
        if let [only] = given[..]
            && is_made_from
            && types.converts_by_move(only, holder)
        {
            return vec![Some(lasting)];
        }
        for (target, positions) in self.built_by(call) {
            for position in positions.clone() {
                sinks[position] = match given[positions.clone()] {
                    [only] if target.referent().is_none() && types.converts_by_move(only, target) => Some(lasting),
                    _ if self.is_taken_by_value(
                        call,
                        target,
                        &given[positions.clone()],
                        position - positions.start,
                    ) =>
                    {
                        Some(Sink::Other)
                    }
                    _ => self.constructor_sink(target, &given[positions.clone()], position - positions.start),
                };
            }
        }
        sinks
    }

    /// Whether the constructor that the library runs takes the argument at `index` by value. An rvalue there picks the
    /// same one, or none, unless some other takes an rvalue reference.
    fn is_taken_by_value(&self, call: &Call<'_, 'u>, class: Type<'u>, given: &[Type<'u>], index: usize) -> bool {
        let (types, shape) = (&self.context.types, self.context.types.shape(class));
        let has_competing_overload = shape.constructors.iter().any(|other| {
            let parameters = other.ty().parameters();
            let is_pack = |last: &Type<'u>| other.kind() == CXCursor_FunctionTemplate && last.name().ends_with("...");
            other.kind() == CXCursor_UsingDeclaration
                || parameters.last().is_some_and(is_pack)
                || parameters.get(index).is_some_and(|ty| ty.is_rvalue_reference())
        });
        if shape.family != Family::Class || has_competing_overload || class.referent().is_some() {
            return false;
        }
        let Some(callee) = call.callee else { return false };
        let is_its_constructor = |run: &&Cursor<'u>| {
            run.kind() == CXCursor_Constructor
                && !run.is_copy_or_move()
                && run.parent().is_some_and(|it| it.ty().remove_cvref() == class.remove_cvref())
        };
        let callbacks = self.context.callbacks(callee);
        let [run] = Vec::from_iter(callbacks.iter().filter(is_its_constructor))[..] else { return false };
        run.ty().parameters().get(index).is_some_and(|&ty| {
            ty.is_class() && types.is_cheaper_to_move(ty) && types.converts_by_move(given[index], ty)
        })
    }

    /// An rvalue might pick another constructor, so all that might fit have to take the argument by value.
    fn constructor_sink(&self, class: Type<'u>, given: &[Type<'u>], index: usize) -> Option<Sink> {
        let shape = self.context.types.shape(class);
        let slots: Vec<Option<Type<'u>>> = match shape.family {
            _ if class.referent().is_some() || !self.context.types.is_cheaper_to_move(given[index]) => return None,
            Family::Modelled(Kind::Wrapper)
                if shape.parts.len() == given.len() && given.len() > 1 && !shape.has_reference =>
            {
                vec![Some(shape.parts[index])]
            }
            Family::Class if !shape.bases.is_empty() && shape.constructors.is_empty() => return None,
            Family::Class if shape.constructors.is_empty() => {
                vec![class.remove_cvref().fields().get(index).map(|field| field.ty())]
            }
            Family::Class => {
                let parameters = shape.constructors.iter().map(|each| (each.kind(), each.ty().parameters()));
                let fitting = parameters
                    .filter(|(kind, parameters)| parameters.len() >= given.len() || *kind != CXCursor_Constructor);
                let slots =
                    fitting.map(
                        |(kind, parameters)| {
                            if kind == CXCursor_Constructor { parameters.get(index).copied() } else { None }
                        },
                    );
                slots
                    .filter(|slot| !slot.is_some_and(|slot| slot.is_non_pointer_scalar() || slot.is_pointer()))
                    .collect()
            }
            _ => return None,
        };
        let by_value = |slot: &Option<Type<'u>>| {
            slot.is_some_and(|slot| {
                slot.referent().is_none() && self.context.types.converts_by_move(given[index], slot)
            })
        };
        slots.iter().any(by_value).then(|| if slots.iter().all(by_value) { Sink::Other } else { Sink::Doubtful })
    }

    /// The sink of an argument to a user-defined function that forwards it, or has an overload for rvalues.
    fn user_function_sink(&self, callee: Cursor<'u>, index: usize) -> Option<Sink> {
        let parameter =
            *callee.ty().parameters().get(index).filter(|parameter| parameter.kind() == CXType_LValueReference)?;
        let (scope, name) = (callee.parent()?, callee.name());
        let overloads = || {
            let siblings = if scope.is_class() { members(scope) } else { self.context.index.named(&name) };
            siblings.into_iter().filter(|other| {
                (other.is_function() || other.kind() == CXCursor_FunctionTemplate)
                    && other.name().split('<').next() == Some(&name)
            })
        };
        if let Some(template) = callee.template().filter(|template| template.kind() == CXCursor_FunctionTemplate) {
            let patterns = template.ty().parameters();
            let pattern = patterns.get(index).or(patterns.last())?.name();
            let is_forwarding = pattern.starts_with("type-parameter") && pattern.trim_end_matches('.').ends_with("&&");
            let is_alone = overloads().all(|other| other.canonical() == template.canonical());
            let is_same = is_alone && self.only_forwards(callee, index);
            if !is_forwarding {
                return None;
            }
            let runs_once = self.copies_at_most_once(callee, index)?;
            return Some(if is_same && runs_once { Sink::Other } else { Sink::Doubtful });
        }
        let written = callee.template().unwrap_or(callee);
        let parameters = written.ty().parameters();
        let is_rvalue_overload = |other: &Cursor<'u>| {
            let others = other.ty().parameters();
            let matches = |(at, (own, other)): (usize, (&Type<'u>, &Type<'u>))| {
                if at == index {
                    other.is_rvalue_reference() && other.remove_cvref() == own.remove_cvref()
                } else {
                    own == other
                }
            };
            others.len() == parameters.len()
                && parameters.iter().zip(&others).enumerate().all(matches)
                && other.is_const_method() == written.is_const_method()
        };
        let rvalue_overload = overloads().find(is_rvalue_overload)?;
        if !parameter.referent().is_some_and(Type::is_const) {
            return None;
        }
        // Each has default arguments of its own.
        let mut parameters = rvalue_overload.parameters().into_iter().chain(written.parameters());
        let has_default_argument = parameters.any(|parameter| parameter.initialiser().is_some());
        let is_same = !rvalue_overload.is_virtual()
            && !callee.is_virtual()
            && !has_default_argument
            && rvalue_overload.ty().result() == written.ty().result()
            && self.copies_at_most_once(callee, index) == Some(true)
            && self.differ_by_a_move(written, rvalue_overload, index);
        Some(if is_same { Sink::Other } else { Sink::Doubtful })
    }

    /// Whether the function's copy of its parameter runs at most once. `None` unless that copy is its only use.
    fn copies_at_most_once(&self, function: Cursor<'u>, index: usize) -> Option<bool> {
        let (definition, context) = (self.context.consult(function)?, self.context);
        let (body, parameter) = (Node::new(definition), *definition.parameters().get(index)?);
        let is_variable = |node: &Node<'u>| node.kind() == CXCursor_DeclRefExpr && node.referenced() == Some(parameter);
        let is_passed = |argument: &Node<'u>| {
            let (inner, form) = (argument.unwrapped(), Form::of(argument.unwrapped()));
            let casts = inner.kind() == CXCursor_CallExpr
                && form.callee.and_then(|callee| context.model(callee, None, 1)).is_some_and(|model| model.casts);
            is_variable(inner) || (casts && form.arguments.iter().all(|only| is_variable(only.unwrapped())))
        };
        let (mut mentions, mut copies) = (0, 0);
        let mut may_repeat = definition.bytes().is_none_or(|bytes| bytes.contains(&b'#'));
        body.walk(&mut |node| {
            mentions += usize::from(is_variable(node));
            may_repeat |= matches!(
                node.kind(),
                CXCursor_WhileStmt..=CXCursor_IndirectGotoStmt | CXCursor_CXXForRangeStmt | CXCursor_LambdaExpr
            );
            let Some((callee, form)) = Form::of_direct_call(node) else { return };
            let Some(position) = form.arguments.iter().position(|argument| is_passed(argument)) else { return };
            let class = form.object_type().unwrap_or(node.ty());
            let model = context.model(callee, Some(class), form.arity()).filter(|model| model.copies.is_some());
            let takes_as_it_is = form.arguments.len() == position + 1
                && class.remove_cvref().template_arguments().first().map(|first| first.remove_cvref())
                    == Some(parameter.ty().remove_cvref());
            copies += usize::from(callee.is_copy_or_move() || (model.is_some() && takes_as_it_is));
        });
        (mentions == 1 && copies == 1).then_some(!may_repeat)
    }

    /// The tokens of a definition after its parameters, with the parameter at `index` spelled as `@`.
    fn body_words(&self, function: Cursor<'u>, index: usize) -> Option<Vec<String>> {
        let definition = self.context.consult(function)?;
        let parameters = definition.children().into_iter().filter(|child| child.kind() == CXCursor_ParmDecl);
        let names: Vec<String> = parameters.map(Cursor::name).collect();
        let (file, span) = self.context.extent(definition)?;
        let text = self.context.text(file);
        let (_, close) = text.bracketed(text.from(definition.location()?.offset), "")?;
        let words = text.words(Span::new(close, span.end.max(close))).skip_while(|word| !matches!(*word, "{" | ":"));
        let own = names.get(index).or(names.last())?;
        // Each overload or instantiation has static variables of its own.
        let words: Vec<String> = words.map(|word| if word == own { "@" } else { word }.to_owned()).collect();
        let is_plain = !words
            .iter()
            .any(|word| matches!(&**word, "static" | "thread_local" | "__PRETTY_FUNCTION__" | "__LINE__" | "decltype"));
        (is_plain && words.iter().filter(|word| *word == "@").count() == 1).then_some(words)
    }

    fn differ_by_a_move(&self, copying: Cursor<'u>, moving: Cursor<'u>, index: usize) -> bool {
        let are_alike = self.meanings(copying).is_some_and(|own| Some(own) == self.meanings(moving))
            && copying.is_noexcept() == moving.is_noexcept();
        let [copying, moving] =
            [copying, moving].map(|function| self.body_words(function, index).map(|words| words.join(" ")));
        let (Some(copying), Some(moving)) = (copying, moving) else { return false };
        moving.contains("std :: move ( @ )") && copying == moving.replace("std :: move ( @ )", "@") && are_alike
    }

    /// What the body of `function` names, in order, but for how it copies or moves. `None` if it uses a macro.
    fn meanings(&self, function: Cursor<'u>) -> Option<Vec<Meaning<'u>>> {
        let definition = Node::new(self.context.consult(function)?);
        let (mut own, mut meanings, mut has_macro) = (definition.parameters(), Vec::new(), false);
        for part in definition.children.iter().filter(|part| part.kind() != CXCursor_ParmDecl) {
            part.walk(&mut |node| {
                has_macro |= node.location().is_some_and(|at| at.is_in_macro);
                own.extend(node.is_declaration().then_some(node.cursor));
                let is_name = node.is_declaration()
                    || matches!(
                        node.kind(),
                        CXCursor_CallExpr | CXCursor_DeclRefExpr | CXCursor_MemberRefExpr | CXCursor_MemberRef
                    );
                let Some(named) = node.referenced().filter(|_| is_name) else { return };
                let is_library = named.is_function() && (named.is_standard() || named.is_copy_or_move());
                meanings.extend(match own.iter().position(|&variable| variable == named) {
                    Some(index) => Some(Meaning::Own(index, named.ty().remove_cvref())),
                    None if is_library && self.context.model(named, None, 1).is_some_and(|model| model.casts) => None,
                    None if is_library => Some(Meaning::Library(self.context.qualified_name(named))),
                    None => Some(Meaning::Other(named.canonical())),
                });
            });
        }
        (!has_macro).then_some(meanings)
    }

    /// Whether the parameter's type, which an rvalue changes, is named in `std::forward` alone.
    fn only_forwards(&self, callee: Cursor<'u>, index: usize) -> bool {
        self.meanings(callee).is_some()
            && self.body_words(callee, index).is_some_and(|words| {
                let is_forward = |window: &&[String]| {
                    window[0] == "forward" && window[1] == "<" && window[3] == ">" && window[5] == "@"
                };
                words
                    .windows(6)
                    .find(is_forward)
                    .is_some_and(|window| words.iter().filter(|word| **word == window[2]).count() == 1)
            })
    }
}
