//! A loop over a range. The tree shows its variable and its range, and none of the calls that walk it.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Op, Path, Pointer};
use sysm_models::Kind;

use crate::describe::Describer;
use crate::describe::value::Value;
use crate::tree::types::{Family, members};
use crate::tree::{Cursor, Node, Type};

const STEPS: &[&str] = &["operator++", "operator!=", "operator=="];

impl<'u> Describer<'_, 'u> {
    pub(super) fn range_loop(&mut self, node: &Node<'u>, variable: &Node<'u>, range: &Node<'u>, body: &Node<'u>) {
        let (span, ty) = (self.span_of(range), range.ty());
        self.facts.statement(span);
        self.note_unvisited_head(node);
        let (value, temporaries) = self.with_temporaries(|this| this.operand(range));
        let temporary = self.name_temporary(value, range, &temporaries);
        // Only the range itself lasts through the loop, until C++23 makes all last.
        let (own, others): (Vec<_>, Vec<_>) = temporaries.iter().partition(|each| Some(each.at) == value.at());
        self.end_temporaries(&others);
        self.end_borrowed(&own);
        self.extend_temporaries(&temporaries);
        self.need(value, ty, span);
        self.need_viewed(range);
        let at = self.address(value, ty, span);
        // The loop calls `begin`, `end` and more where no name shows which overloads they are.
        if self.context.is_described(ty) && !self.inherits_container_range(ty) {
            let mut named = Vec::new();
            range.walk(&mut |part| {
                named.extend(part.referenced().and_then(|variable| self.variables.get(&variable)?.owner))
            });
            for owner in named.into_iter().chain(value.subject()).map(Some) {
                if ty.is_const() { self.keep_const(owner) } else { self.note_mutable_use(owner) }
            }
        }
        let mut iterator = None;
        variable.walk(&mut |part| {
            let named = part
                .referenced()
                .filter(|named| part.kind() == CXCursor_DeclRefExpr && named.kind() == CXCursor_VarDecl);
            iterator =
                iterator.or(named.filter(|named| !self.variables.contains_key(named) && !named.has_global_storage()));
        });
        let position = match iterator {
            Some(iterator) => self.begin_range(iterator, at, ty, span),
            None => {
                self.push(Op::Unknown { at }, span);
                self.world
            }
        };
        let steps: Vec<Cursor<'u>> = iterator.map(|iterator| self.steps_of(iterator.ty(), ty)).unwrap_or_default();
        let is_modelled = |ty: Type<'u>| self.context.types.shape(ty).family != Family::Unknown;
        let is_known = iterator.is_some_and(|iterator| is_modelled(iterator.ty()));
        let visit = self.begin_visit(range, Value { owner: value.owner.or(temporary), ..value }, variable, body);
        let rounds = self.count_rounds(variable.cursor, range);
        let begin_round = |this: &mut Self, after| {
            if let Some(visit) = visit {
                let element = this.visit(visit, span);
                this.facts.branch(after);
                if let Some(rounds) = rounds {
                    this.next_round(rounds);
                }
                return this.declare_as(variable, true, Some(element));
            }
            let reached = this.follow(position, Path::Reach, span);
            steps.iter().for_each(|&step| this.call_back(step, reached, reached, position, span));
            if !is_known {
                this.push(Op::Write { at: reached, ty: sysm_facts::Symbol::ANY }, span);
                this.change_anything(span);
            }
            let current = if steps.is_empty() && is_known { this.load(position, span) } else { reached };
            this.may_use(current, span);
            this.may_throw();
            this.facts.branch(after);
            if let Some(rounds) = rounds {
                this.next_round(rounds);
            }
            this.declare(variable, true);
        };
        self.repeat(node, body, begin_round, |_, _| {});
    }

    /// Whether `class` has its `begin` and `end` from a container of the library's alone.
    fn inherits_container_range(&self, class: Type<'u>) -> bool {
        let (types, class_and_bases) = (&self.context.types, self.context.types.class_and_bases(class));
        let is_container = |&base: &Type<'u>| types.shape(base).is(Kind::Container);
        let adds_none = |base: &Type<'u>| {
            let mut members = base.declaration().into_iter().flat_map(members);
            types.shape(*base).family == Family::Class && !members.any(|it| matches!(&*it.name(), "begin" | "end"))
        };
        class_and_bases.iter().any(is_container)
            && class_and_bases.iter().all(|base| is_container(base) || adds_none(base))
    }

    /// Declares the hidden iterator, and gives its address.
    fn begin_range(&mut self, iterator: Cursor<'u>, range: Pointer, ty: Type<'u>, span: Span) -> Pointer {
        let position = self.declare_local(iterator, iterator.ty());
        // The call of `begin` is the iterator's initialiser, and names the range by a hidden reference.
        let Some(begin) = iterator.initialiser().map(Node::new) else {
            self.push(Op::Unknown { at: range }, span);
            return position;
        };
        begin.walk(&mut |part| {
            let named = part
                .referenced()
                .filter(|named| part.kind() == CXCursor_DeclRefExpr && named.kind() == CXCursor_VarDecl);
            self.variables
                .extend(named.filter(|named| !named.has_global_storage()).map(|named| (named, Value::object(range))));
        });
        self.full_expression(|this| {
            this.initialise(position, iterator.ty(), &begin, crate::describe::copy::Sink::Other)
        });
        self.enter_scope(position, iterator.ty(), None, span);
        for end in self.ends_of(ty) {
            let reached = self.follow(range, Path::Reach, span);
            self.call_back(end, range, reached, position, span);
            self.enter_scope(position, end.ty().result(), None, span);
        }
        position
    }

    /// The program's functions that may give the end of a range of this type.
    fn ends_of(&self, range: Type<'u>) -> Vec<Cursor<'u>> {
        match self.context.types.shape(range).family {
            Family::Modelled(Kind::Text | Kind::Container | Kind::Wrapper | Kind::View) | Family::Array => Vec::new(),
            _ => [self.context.methods_named(range, &["end"]), self.free_functions(&["end"], range)].concat(),
        }
    }

    /// The program's functions that may step or compare an iterator, itself or within a library's.
    fn steps_of(&self, iterator: Type<'u>, range: Type<'u>) -> Vec<Cursor<'u>> {
        let (context, mut steps) = (self.context, Vec::new());
        let shape = context.types.shape(iterator);
        for sentinel in self
            .ends_of(range)
            .into_iter()
            .map(|end| end.ty().result().remove_cvref())
            .filter(|&end| end != iterator.remove_cvref())
        {
            steps.extend([context.methods_named(sentinel, STEPS), self.free_functions(STEPS, sentinel)].concat());
        }
        if context.is_described(iterator) {
            steps.extend([context.methods_named(iterator, STEPS), self.free_functions(STEPS, iterator)].concat());
        } else if iterator.is_class() && !context.types.shape(range).is(Kind::Container) {
            for &ty in
                context.types.reachable(iterator).iter().chain(&shape.pointees).filter(|&&ty| context.is_described(ty))
            {
                steps.extend(context.methods_named(ty, &[STEPS, &["operator()", "operator*"]].concat()));
            }
        }
        steps
    }

    fn free_functions(&self, names: &[&str], operand: Type<'u>) -> Vec<Cursor<'u>> {
        let class_and_bases = self.context.types.class_and_bases(operand);
        let takes_it = |function: &&Cursor<'u>| {
            function.ty().parameters().iter().any(|parameter| class_and_bases.contains(&parameter.remove_cvref()))
        };
        let declared: Vec<_> = names.iter().flat_map(|name| self.context.index.named(name)).collect();
        let instantiated = self.context.index.definitions.iter().filter(|each| {
            each.kind() == CXCursor_FunctionDecl
                && self.context.index.instantiated.contains(each)
                && names.contains(&&*each.name())
        });
        declared.iter().chain(instantiated).filter(|each| each.is_function()).filter(takes_it).copied().collect()
    }
}
