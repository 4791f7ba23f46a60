//! Which arguments a callee copies, and would move instead if they were rvalues.

use clang_sys::*;

use super::Call;
use super::library::forwards;
use crate::clang::{Cursor, Type};
use crate::context::Callee;
use crate::lower::Lowering;
use crate::lower::copy::Sink;
use crate::reason::Reason;
use crate::types::{Family, members};

const DOUBTFUL: Sink = Sink::Doubtful(Reason::Receiver);

impl<'c, 'u> Lowering<'c, 'u> {
    pub(super) fn find_sinks(&self, call: &mut Call<'c, 'u>) {
        let Some(callee) = call.callee else { return };
        let skipped = usize::from(call.object().is_some());
        let types: Vec<Type<'u>> = call.arguments[skipped..].iter().map(|argument| argument.ty.plain()).collect();
        let sinks = if callee.is_copy_constructor() {
            vec![Some(self.sink_of(call.node))]
        } else if callee.is_copy_assignment() {
            vec![Some(Sink::Stored)]
        } else if call.is_standard {
            self.library_sinks(call, &types)
        } else {
            let is_candidate = |index: usize| {
                call.arguments[skipped + index].node.is_some_and(|node| self.context.types.gains(node.ty()))
            };
            (0..types.len())
                .map(|index| is_candidate(index).then(|| self.own_sink(call, callee, index)).flatten())
                .collect()
        };
        for (argument, sink) in call.arguments[skipped..].iter_mut().zip(sinks) {
            let is_lvalue = argument.parameter.is_some_and(|parameter| parameter.kind() == CXType_LValueReference);
            argument.sink = sink.filter(|_| is_lvalue);
        }
    }

    /// The objects that a library call builds from its last arguments, each with how many of them it takes.
    pub(super) fn built_by(&self, call: &Call<'c, 'u>, count: usize) -> Vec<(Type<'u>, usize)> {
        let holder = call.object().map_or(call.node.ty(), |object| object.ty).plain();
        let (shape, parts) = (self.context.types.shape(holder), holder.template_arguments());
        let (Some(kind), Some(&first)) = (shape.standard_name.as_deref(), parts.first()) else { return Vec::new() };
        let has_position = matches!(&*call.name, "emplace_hint" | "emplace_after")
            || (call.name == "emplace" && matches!(kind, "vector" | "deque" | "list"));
        let count = count.saturating_sub(usize::from(has_position));
        match (&*call.name, kind) {
            ("make_pair" | "make_tuple" | "pair" | "tuple", "pair" | "tuple") if parts.len() == count => {
                parts.into_iter().map(|part| (part, 1)).collect()
            }
            ("optional" | "operator=", "optional") if count == 1 => vec![(first, 1)],
            (name, _) if !forwards(name) => Vec::new(),
            (_, _) if kind.ends_with("map") && parts.len() > 1 && count > 1 => vec![(first, 1), (parts[1], count - 1)],
            (_, "variant" | "pair" | "tuple") => Vec::new(),
            _ if kind.ends_with("map") => Vec::new(),
            _ => vec![(first, count)],
        }
    }

    fn library_sinks(&self, call: &Call<'c, 'u>, types: &[Type<'u>]) -> Vec<Option<Sink>> {
        let mut sinks = vec![None; types.len()];
        let holder = call.object().map_or(call.node.ty(), |object| object.ty).plain();
        let kind = self.context.types.shape(holder).standard_name.clone().unwrap_or_default();
        let is_container = matches!(self.context.types.shape(holder).family, Family::Owner | Family::Wrapper)
            && !matches!(&*kind, "basic_string" | "path");
        let is_element = |ty: Type<'u>| {
            let parts: Vec<Type<'u>> = holder.template_arguments().into_iter().map(Type::plain).collect();
            let is_entry = kind.ends_with("map")
                && parts.len() > 1
                && ty.template_arguments().into_iter().map(Type::plain).eq(parts[..2].iter().copied());
            is_entry || if kind == "variant" { parts.contains(&ty) } else { parts.first() == Some(&ty) }
        };
        // A set or a map may refuse an element, and the object of a constructor may be a temporary.
        let lasting = match call.object() {
            Some(object)
                if !kind.ends_with("set")
                    && !kind.ends_with("map")
                    && object.node.is_none_or(|node| node.unwrapped().kind() != CXCursor_CallExpr) =>
            {
                Sink::Stored
            }
            Some(_) => Sink::Other,
            None => {
                if self.sink_of(call.node) == Sink::Stored {
                    Sink::Stored
                } else {
                    Sink::Other
                }
            }
        };
        match (&*call.name, types) {
            ("push_back" | "push_front" | "push" | "insert" | "operator[]" | "variant", [last])
            | ("insert" | "insert_after", [_, last])
                if is_container && is_element(*last) =>
            {
                sinks[types.len() - 1] = Some(lasting)
            }
            ("operator=", [only]) if kind == "variant" && is_element(*only) => sinks[0] = Some(lasting),
            _ => {
                let built = self.built_by(call, types.len());
                let mut next = types.len() - built.iter().map(|(_, count)| count).sum::<usize>();
                for (target, count) in built {
                    let given = &types[next..next + count];
                    for index in 0..count {
                        sinks[next + index] = match given {
                            [only] if target.referent().is_none() && *only == target.plain() => Some(lasting),
                            _ => self.constructor_sink(target, given, index),
                        };
                    }
                    next += count;
                }
            }
        }
        sinks
    }

    /// Which constructor the library picks can't be seen, so all that might fit have to take the argument by value.
    fn constructor_sink(&self, class: Type<'u>, given: &[Type<'u>], index: usize) -> Option<Sink> {
        let shape = self.context.types.shape(class);
        let slots: Vec<Option<Type<'u>>> = match (shape.family, shape.standard_name.as_deref()) {
            _ if class.referent().is_some() || !self.context.types.gains(given[index]) => return None,
            (Family::Wrapper, Some("pair" | "tuple"))
                if shape.parts.len() == given.len() && shape.pointees.is_empty() =>
            {
                vec![Some(shape.parts[index])]
            }
            (Family::Class, _) if !shape.bases.is_empty() && shape.constructors.is_empty() => return None,
            (Family::Class, _) if shape.constructors.is_empty() => {
                vec![class.plain().fields().get(index).map(|field| field.ty())]
            }
            (Family::Class, _) => {
                let parameters = shape.constructors.iter().map(|each| (each.kind(), each.ty().parameters()));
                let fitting = parameters
                    .filter(|(kind, parameters)| parameters.len() >= given.len() || *kind != CXCursor_Constructor);
                let slots = fitting
                    .map(|(kind, parameters)| parameters.get(index).copied().filter(|_| kind == CXCursor_Constructor));
                slots.filter(|slot| !slot.is_some_and(|slot| slot.is_inert() || slot.is_pointer())).collect()
            }
            _ => return None,
        };
        let by_value = |slot: &Option<Type<'u>>| {
            slot.is_some_and(|slot| slot.referent().is_none() && slot.plain() == given[index])
        };
        slots.iter().any(by_value).then(|| if slots.iter().all(by_value) { Sink::Other } else { DOUBTFUL })
    }

    /// A function of the program's that forwards its argument, or has a twin for rvalues.
    fn own_sink(&self, call: &Call<'c, 'u>, callee: Cursor<'u>, index: usize) -> Option<Sink> {
        let parameter =
            *callee.ty().parameters().get(index).filter(|parameter| parameter.kind() == CXType_LValueReference)?;
        let is_only_copied =
            || matches!(self.context.callee(callee), Callee::Seen(summary) if summary.only_copied.contains(&index));
        let scope = callee.parent()?;
        let overloads = || {
            let siblings = if scope.is_class() { members(scope) } else { self.context.index().named(&call.name) };
            siblings.into_iter().filter(|other| {
                (other.is_function() || other.kind() == CXCursor_FunctionTemplate)
                    && other.name().split('<').next() == Some(&call.name)
            })
        };
        if let Some(template) = callee.template().filter(|template| template.kind() == CXCursor_FunctionTemplate) {
            let patterns = template.ty().parameters();
            let pattern = patterns.get(index).or(patterns.last())?;
            let is_forwarding =
                pattern.name().contains("type-parameter") && pattern.name().trim_end_matches('.').ends_with("&&");
            let is_alone = overloads().all(|other| other.canonical() == template.canonical());
            return (is_forwarding && is_only_copied())
                .then(|| if is_alone && self.only_forwards(callee, index) { Sink::Other } else { DOUBTFUL });
        }
        let written = callee.template().unwrap_or(callee);
        let parameters = written.ty().parameters();
        let is_twin = |other: &Cursor<'u>| {
            let others = other.ty().parameters();
            let matches = |(at, (own, other)): (usize, (&Type<'u>, &Type<'u>))| {
                if at == index { other.is_rvalue_reference() && other.plain() == own.plain() } else { own == other }
            };
            others.len() == parameters.len()
                && parameters.iter().zip(&others).enumerate().all(matches)
                && other.is_const_method() == written.is_const_method()
        };
        let twin = overloads().find(is_twin).filter(|_| parameter.referent().is_some_and(Type::is_const))?;
        let is_same = !twin.is_virtual()
            && !callee.is_virtual()
            && twin.ty().result() == written.ty().result()
            && is_only_copied()
            && self.differ_by_a_move(written, twin, index);
        Some(if is_same { Sink::Other } else { DOUBTFUL })
    }

    /// The tokens of a definition after its parameters, with the parameter at `index` spelled as `@`.
    fn body_words(&self, function: Cursor<'u>, index: usize) -> Option<Vec<String>> {
        let definition = function.definition()?;
        let names: Vec<String> = definition
            .children()
            .iter()
            .filter(|child| child.kind() == CXCursor_ParmDecl)
            .map(|child| child.name())
            .collect();
        let (file, span) = self.context.extent(definition)?;
        let text = self.context.text(file);
        let (_, close) = text.bracketed(text.from(definition.location()?.offset), "")?;
        let words = text
            .words(sysm_calculus::Span::new(close, span.end.max(close)))
            .skip_while(|word| !matches!(*word, "{" | ":"));
        let own = names.get(index).or(names.last())?;
        Some(words.map(|word| if word == own { "@" } else { word }.to_owned()).collect())
    }

    fn differ_by_a_move(&self, copying: Cursor<'u>, moving: Cursor<'u>, index: usize) -> bool {
        let [copying, moving] =
            [copying, moving].map(|function| self.body_words(function, index).map(|words| words.join(" ")));
        copying.is_some()
            && copying
                == moving
                    .filter(|words| words.contains("std :: move ( @ )"))
                    .map(|words| words.replace("std :: move ( @ )", "@"))
    }

    /// Whether the parameter's type, which an rvalue changes, is named in `std::forward` alone.
    fn only_forwards(&self, callee: Cursor<'u>, index: usize) -> bool {
        self.body_words(callee, index).is_some_and(|words| {
            let is_forward =
                |window: &&[String]| window[0] == "forward" && window[1] == "<" && window[3] == ">" && window[5] == "@";
            words
                .windows(6)
                .find(is_forward)
                .is_some_and(|window| words.iter().filter(|word| **word == window[2]).count() == 1)
        })
    }
}
