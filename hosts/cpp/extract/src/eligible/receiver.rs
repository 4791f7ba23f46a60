//! Which arguments a callee copies, and would move instead if they were rvalues.

use std::rc::Rc;

use clang_sys::*;
use sysm_base::Span;
use sysm_models::{Copies, FunctionModel, Kind};

use crate::eligible::Eligibility;
use crate::tree::{CallForm, Cursor, Family, Node, Receiver, Type};

/// Where a copy goes. For a share, that decides when a move would release it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sink {
    /// Into something that lasts, with none of the program's code run on the way.
    Stored,
    /// Into something that lasts, over an older value.
    Assigned,
    /// Into a parameter.
    Passed,
    Other,
    /// It may be no copy at all, or another one for an rvalue.
    Doubtful,
}

/// A call, as far as it is known before its operands are described.
pub(crate) struct Recipient<'r, 'u> {
    pub callee: Cursor<'u>,
    pub model: Option<&'u FunctionModel>,
    pub form: &'r CallForm<'r, 'u>,
    pub parameters: Vec<Type<'u>>,
    /// The class of its object, or else of its result.
    pub holder: Type<'u>,
    pub sink: Sink,
}

/// Whether a share that is stored in `target` certainly ends later than the function's parameters. One in a
/// temporary or in another parameter may not.
pub(crate) fn outlasts_parameters<'u>(target: Option<&Node<'u>>) -> bool {
    let ends_soon = |part: &Node<'u>| match (part.kind(), part.referenced()) {
        (CXCursor_CallExpr, Some(callee)) => part.ty().is_class() && !callee.ty().result().is_reference(),
        (CXCursor_DeclRefExpr, Some(variable)) => variable.kind() == CXCursor_ParmDecl && variable.ty().is_class(),
        (kind, _) => kind == CXCursor_CXXFunctionalCastExpr,
    };
    // Only the first operand leads to the target. The key in `map[key]` doesn't.
    let mut path = std::iter::successors(target, |node| node.expressions().next());
    !path.any(ends_soon)
}

/// What a name stands for, in terms that two overloads have in common.
#[derive(PartialEq)]
enum Meaning<'u> {
    /// A parameter or a local variable, by its position.
    Own(usize, Type<'u>),
    /// Any overload of a library's function, or a copy or a move.
    Library(Rc<str>),
    Other(Cursor<'u>),
}

impl<'u> Eligibility<'u> {
    /// For each argument: where the callee copies it to, if it would move an rvalue there.
    pub fn sinks(&self, call: &Recipient<'_, 'u>) -> Vec<Option<Sink>> {
        let own = |(position, argument): (usize, &&Node<'u>)| {
            let is_candidate = !argument.is_default_argument() && self.types.is_cheaper_to_move(argument.ty());
            if is_candidate { self.user_function_sink(call.callee, position) } else { None }
        };
        let sinks = match call.model {
            _ if call.callee.is_copy_constructor() => vec![Some(call.sink)],
            _ if call.callee.is_copy_assignment() => vec![Some(Sink::Assigned)],
            Some(model) => self.library_sinks(call, model),
            None if call.callee.is_standard() => Vec::new(),
            None => call.form.arguments.iter().enumerate().map(own).collect(),
        };
        let by_reference = call.parameters.iter().map(|ty| ty.kind() == CXType_LValueReference);
        sinks.into_iter().zip(by_reference).map(|(sink, is_reference)| sink.filter(|_| is_reference)).collect()
    }

    fn library_sinks(&self, call: &Recipient<'_, 'u>, model: &FunctionModel) -> Vec<Option<Sink>> {
        let (holder, types) = (call.holder, self.types);
        let given: Vec<Type<'u>> = call.parameters.iter().map(|ty| ty.remove_cvref()).collect();
        let (shape, mut sinks) = (types.shape(holder), vec![None; given.len()]);
        let is_element = |ty: Type<'u>| {
            let parts: Vec<Type<'u>> = holder.template_arguments().into_iter().map(Type::remove_cvref).collect();
            let is_entry = shape.is_map()
                && parts.len() > 1
                && ty.template_arguments().into_iter().map(Type::remove_cvref).eq(parts[..2].iter().copied());
            let is_first = (parts.len() == 1 || !shape.is(Kind::Wrapper))
                && parts.first().is_some_and(|&first| types.converts_by_move(ty, first));
            let is_alternative = |&part: &Type<'u>| {
                part.remove_cvref() == ty
                    || (self.tree.is_named(part, "boost::recursive_wrapper") && types.shape(part).parts == [ty])
            };
            // A message takes a string for a field.
            let is_field = shape.is_opaque() && parts.is_empty() && types.is(ty, Kind::Text);
            is_entry
                || is_first
                || is_field
                || (shape.is_recursive() && ty == holder)
                || (shape.is(Kind::Wrapper) && shape.parts.iter().any(is_alternative))
        };
        let is_construction = call.callee.is_constructor();
        // A set or a map may refuse an element, and the object may be a temporary.
        let is_lasting = match call.form.object.map(Receiver::node) {
            Some(object) if !is_construction => {
                !shape.model.is_some_and(|model| model.may_refuse)
                    && object.is_none_or(|node| node.unwrapped().kind() != CXCursor_CallExpr)
                    && outlasts_parameters(object)
            }
            _ => call.sink == Sink::Stored,
        };
        let lasting = if is_lasting { Sink::Stored } else { Sink::Other };
        if model.copies == Some(Copies::Last)
            && let Some(last) = call.form.arguments.iter().rposition(|argument| !argument.is_default_argument())
            && is_element(given[last])
        {
            sinks[last] = Some(lasting);
        }
        if model.copies == Some(Copies::Kept) {
            // A function object is described as called where it is.
            let is_callable = |&part: &Type<'u>| !self.tree.call_operators(part).is_empty();
            let is_data = |ty| types.is_cheaper_to_move(ty) && !types.reachable(ty).iter().any(is_callable);
            return given.into_iter().map(|ty| (ty.is_class() && is_data(ty)).then_some(Sink::Other)).collect();
        }
        let is_made_from = is_construction || call.callee.name() == "operator=";
        if let [only] = given[..]
            && is_made_from
            && types.converts_by_move(only, holder)
        {
            return vec![Some(lasting)];
        }
        for (target, positions) in self.tree.built_by(model, holder, &call.parameters) {
            let (given, sinks) = (&given[positions.clone()], &mut sinks[positions]);
            for (index, sink) in sinks.iter_mut().enumerate() {
                *sink = match *given {
                    [only] if !target.is_reference() && types.converts_by_move(only, target) => Some(lasting),
                    _ if self.is_taken_by_value(call.callee, target, given, index) => Some(Sink::Other),
                    _ => self.constructor_sink(target, given, index),
                };
            }
        }
        sinks
    }

    /// Whether the constructor that the library runs takes the argument at `index` by value. An rvalue there picks the
    /// same one, or none, unless some other takes an rvalue reference.
    fn is_taken_by_value(&self, callee: Cursor<'u>, class: Type<'u>, given: &[Type<'u>], index: usize) -> bool {
        let (types, shape) = (self.types, self.types.shape(class));
        let has_competing_overload = shape.constructors.iter().any(|other| {
            let parameters = other.ty().parameters();
            let is_pack = |last: &Type<'u>| other.kind() == CXCursor_FunctionTemplate && last.name().ends_with("...");
            other.kind() == CXCursor_UsingDeclaration
                || parameters.last().is_some_and(is_pack)
                || parameters.get(index).is_some_and(|ty| ty.is_rvalue_reference())
        });
        if shape.family != Family::Class || has_competing_overload || class.is_reference() {
            return false;
        }

        let is_its_constructor = |run: &&Cursor<'u>| {
            run.is_constructor()
                && !run.is_copy_or_move()
                && run.parent().is_some_and(|it| it.ty().remove_cvref() == class.remove_cvref())
        };
        let callbacks = self.tree.callbacks(callee);
        let [run] = Vec::from_iter(callbacks.iter().filter(is_its_constructor))[..] else { return false };
        run.ty().parameters().get(index).is_some_and(|&ty| {
            ty.is_class() && types.is_cheaper_to_move(ty) && types.converts_by_move(given[index], ty)
        })
    }

    /// An rvalue might pick another constructor, so all that might fit have to take the argument by value.
    fn constructor_sink(&self, class: Type<'u>, given: &[Type<'u>], index: usize) -> Option<Sink> {
        let shape = self.types.shape(class);
        let slots: Vec<Option<Type<'u>>> = match shape.family {
            _ if class.is_reference() || !self.types.is_cheaper_to_move(given[index]) => return None,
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
                let slots = fitting
                    .map(|(kind, parameters)| parameters.get(index).copied().filter(|_| kind == CXCursor_Constructor));
                slots.filter(|slot| !slot.is_some_and(|it| it.is_non_pointer_scalar() || it.is_pointer())).collect()
            }
            _ => return None,
        };
        let by_value = |slot: &Option<Type<'u>>| {
            slot.is_some_and(|slot| !slot.is_reference() && self.types.converts_by_move(given[index], slot))
        };
        slots.iter().any(by_value).then(|| if slots.iter().all(by_value) { Sink::Other } else { Sink::Doubtful })
    }

    /// The sink of an argument to a user-defined function that forwards it, or has an overload for rvalues.
    fn user_function_sink(&self, callee: Cursor<'u>, index: usize) -> Option<Sink> {
        let parameter =
            *callee.ty().parameters().get(index).filter(|parameter| parameter.kind() == CXType_LValueReference)?;
        let (scope, name) = (callee.parent()?, callee.name());
        let overloads = || {
            let is_namesake = |other: &str| other.split('<').next() == Some(&name);
            let namesakes = if scope.is_class() {
                self.tree.members_named(scope, is_namesake)
            } else {
                self.tree.index.named(&name)
            };
            namesakes.into_iter().filter(move |other| {
                (other.is_function() || other.kind() == CXCursor_FunctionTemplate) && is_namesake(&other.name())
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
        if !parameter.is_const_reference() {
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
        let definition = self.tree.consult(function)?;
        let (body, parameter) = (Node::new(definition), *definition.parameters().get(index)?);
        let is_variable = |node: &Node<'u>| node.named() == Some(parameter);
        let is_passed = |argument: &Node<'u>| {
            let (inner, form) = (argument.unwrapped(), CallForm::of(argument.unwrapped()));
            let casts = inner.kind() == CXCursor_CallExpr
                && form.callee.and_then(|callee| self.tree.model(callee, None, 1)).is_some_and(|model| model.casts);
            is_variable(inner) || (casts && form.arguments.iter().all(|only| is_variable(only.unwrapped())))
        };
        let (mut mentions, mut copies) = (0, 0);
        let mut may_repeat = definition.may_have_directive();
        body.walk(&mut |node| {
            mentions += usize::from(is_variable(node));
            let is_loop =
                matches!(node.kind(), CXCursor_WhileStmt..=CXCursor_IndirectGotoStmt | CXCursor_CXXForRangeStmt);
            may_repeat |= is_loop || node.kind() == CXCursor_LambdaExpr;
            let Some((callee, form)) = CallForm::of_direct_call(node) else { return };
            let Some(position) = form.arguments.iter().position(|argument| is_passed(argument)) else { return };
            let class = form.object_type().unwrap_or(node.ty());
            let model = self.tree.model(callee, Some(class), form.arity()).filter(|model| model.copies.is_some());
            let takes_as_it_is = form.arguments.len() == position + 1
                && class.remove_cvref().template_arguments().first().map(|first| first.remove_cvref())
                    == Some(parameter.ty().remove_cvref());
            copies += usize::from(callee.is_copy_or_move() || (model.is_some() && takes_as_it_is));
        });
        (mentions == 1 && copies == 1).then_some(!may_repeat)
    }

    /// The tokens of a definition after its parameters, with the parameter at `index` spelled as `@`.
    fn body_words(&self, function: Cursor<'u>, index: usize) -> Option<Vec<String>> {
        let definition = self.tree.consult(function)?;
        let parameters = definition.children().into_iter().filter(|child| child.kind() == CXCursor_ParmDecl);
        let names: Vec<String> = parameters.map(Cursor::name).collect();
        let (file, span) = definition.extent()?;
        let text = self.tree.text(file);
        let (_, close) = text.bracketed(text.from(definition.location()?.offset), "")?;
        let words = text.words(Span::new(close, span.end.max(close))).skip_while(|word| !matches!(*word, "{" | ":"));
        let own = names.get(index).or(names.last())?;
        // Each overload or instantiation has static variables of its own.
        let words: Vec<String> = words.map(|word| if word == own { "@" } else { word }.to_owned()).collect();
        let own_words = ["static", "thread_local", "__PRETTY_FUNCTION__", "__LINE__", "decltype"];
        let is_plain = !words.iter().any(|word| own_words.contains(&&**word));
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
        let definition = Node::new(self.tree.consult(function)?);
        let (mut own, mut meanings, mut has_macro) = (definition.parameters(), Vec::new(), false);
        for part in definition.children.iter().filter(|part| part.kind() != CXCursor_ParmDecl) {
            part.walk(&mut |node| {
                has_macro |= node.location().is_some_and(|at| at.is_in_macro);
                own.extend(node.is_declaration().then_some(node.cursor));
                let names = [CXCursor_CallExpr, CXCursor_DeclRefExpr, CXCursor_MemberRefExpr, CXCursor_MemberRef];
                let is_name = node.is_declaration() || names.contains(&node.kind());
                let Some(named) = node.referenced().filter(|_| is_name) else { return };
                let is_library = named.is_function() && (named.is_standard() || named.is_copy_or_move());
                meanings.extend(match own.iter().position(|&variable| variable == named) {
                    Some(index) => Some(Meaning::Own(index, named.ty().remove_cvref())),
                    None if is_library && self.tree.model(named, None, 1).is_some_and(|model| model.casts) => None,
                    None if is_library => Some(Meaning::Library(self.tree.qualified_name(named))),
                    None => Some(Meaning::Other(named.canonical())),
                });
            });
        }
        (!has_macro).then_some(meanings)
    }

    /// Whether the parameter's type, which an rvalue changes, is named in `std::forward` alone.
    fn only_forwards(&self, callee: Cursor<'u>, index: usize) -> bool {
        let Some(words) = self.meanings(callee).and_then(|_| self.body_words(callee, index)) else { return false };
        let forward = words.windows(6).find(|it| it[0] == "forward" && it[1] == "<" && it[3] == ">" && it[5] == "@");
        forward.is_some_and(|forward| words.iter().filter(|word| **word == forward[2]).count() == 1)
    }
}
