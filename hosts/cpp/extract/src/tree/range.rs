//! The functions that a loop over a range calls, none of which libclang shows.

use clang_sys::*;
use sysm_models::Kind;

use crate::tree::{Cursor, Family, Tree, Type, members};

const STEPS: &[&str] = &["operator++", "operator!=", "operator=="];

impl<'u> Tree<'u> {
    /// Whether `class` has its `begin` and `end` from a container of the library's alone.
    pub fn inherits_container_range(&self, class: Type<'u>) -> bool {
        let (types, class_and_bases) = (&self.types, self.types.class_and_bases(class));
        let is_container = |&base: &Type<'u>| types.is(base, Kind::Container);
        let adds_none = |base: &Type<'u>| {
            let mut members = base.declaration().into_iter().flat_map(members);
            types.shape(*base).family == Family::Class && !members.any(|it| matches!(&*it.name(), "begin" | "end"))
        };
        class_and_bases.iter().any(is_container)
            && class_and_bases.iter().all(|base| is_container(base) || adds_none(base))
    }

    /// The program's functions that may give the end of a range of this type.
    pub fn ends_of(&self, range: Type<'u>) -> Vec<Cursor<'u>> {
        match self.types.shape(range).family {
            Family::Modelled(Kind::Text | Kind::Container | Kind::Wrapper | Kind::View) | Family::Array => Vec::new(),
            _ => [self.methods_named(range, &["end"]), self.free_functions(&["end"], range)].concat(),
        }
    }

    /// The program's functions that may step or compare an iterator, itself or within a library's.
    pub fn steps_of(&self, iterator: Type<'u>, range: Type<'u>) -> Vec<Cursor<'u>> {
        let mut steps = Vec::new();
        let shape = self.types.shape(iterator);
        let sentinels = self.ends_of(range).into_iter().map(|end| end.ty().result().remove_cvref());
        for sentinel in sentinels.filter(|&end| end != iterator.remove_cvref()) {
            steps.extend([self.methods_named(sentinel, STEPS), self.free_functions(STEPS, sentinel)].concat());
        }
        if self.is_described(iterator) {
            steps.extend([self.methods_named(iterator, STEPS), self.free_functions(STEPS, iterator)].concat());
        } else if iterator.is_class() && !self.types.is(range, Kind::Container) {
            for &ty in self.types.reachable(iterator).iter().chain(&shape.pointees).filter(|&&ty| self.is_described(ty))
            {
                steps.extend(self.methods_named(ty, &[STEPS, &["operator()", "operator*"]].concat()));
            }
        }
        steps
    }

    fn free_functions(&self, names: &[&str], operand: Type<'u>) -> Vec<Cursor<'u>> {
        let class_and_bases = self.types.class_and_bases(operand);
        let takes_it = |function: &&Cursor<'u>| {
            function.ty().parameters().iter().any(|parameter| class_and_bases.contains(&parameter.remove_cvref()))
        };
        let declared: Vec<_> = names.iter().flat_map(|name| self.index.named(name)).collect();
        let instantiated = self.index.definitions.iter().filter(|each| {
            each.kind() == CXCursor_FunctionDecl
                && self.index.instantiated.contains(each)
                && names.contains(&&*each.name())
        });
        declared.iter().chain(instantiated).filter(|each| each.is_function()).filter(takes_it).copied().collect()
    }
}
