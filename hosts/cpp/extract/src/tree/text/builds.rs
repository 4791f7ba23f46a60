//! What the text of a unit's own files says of all the project's builds.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;

use crate::tree::{Entity, File, Macros, Text};

#[derive(Default)]
pub(crate) struct OtherBuilds {
    pub macros: Macros,
    /// The scope and the name of all that several branches declare.
    pub redeclared: FxHashSet<(String, String)>,
    /// Those of all that any branch declares.
    pub members: FxHashSet<(String, String)>,
    /// The headers that another branch includes some other header for.
    pub alternatives: FxHashSet<File>,
    /// The namespaces that another branch uses some other namespace for.
    pub namespaces: FxHashSet<String>,
}

impl OtherBuilds {
    pub fn of(own: &[(File, Rc<Text>)]) -> Self {
        let (mut builds, mut aliases) = (OtherBuilds::default(), FxHashMap::default());
        let alternatives = FxHashSet::from_iter(own.iter().flat_map(|(_, text)| text.alternative_headers()));
        for &(file, ref text) in own {
            let is_alternative =
                file.path().file_name().and_then(|name| name.to_str()).is_some_and(|name| alternatives.contains(name));
            builds.alternatives.extend(is_alternative.then_some(file));
            builds.macros.add(text, is_alternative);
            builds.namespaces.extend(text.alternative_namespaces().map(String::from));
            let declared = if text.branches().is_empty() { Vec::new() } else { text.declared() };
            let named = declared.iter().filter(|it| !matches!(it.entity, Entity::Base | Entity::Overrider));
            for each in named.filter(|it| text.is_conditional(it.offset)) {
                let (name, alias) = ((each.scope.to_owned(), each.name.to_owned()), aliased(text, each.offset));
                // Headers that were joined into one may each have the same alias.
                let is_repeated = *aliases.entry(name.clone()).or_insert(alias.clone()) == alias && alias.is_some();
                if !builds.members.insert(name.clone()) && !is_repeated {
                    builds.redeclared.insert(name);
                }
            }
        }
        builds
    }
}

/// The words of the type, if the name at `offset` is declared as in `using name = space::type;`.
fn aliased(text: &Text, offset: u32) -> Option<Vec<&str>> {
    let words = Vec::from_iter(text.from(offset).iter().skip(1).take(5).map(|token| text.of(token)));
    let is_alias = text.within(Span::new(0, offset)).last().is_some_and(|token| text.of(token) == "using");
    (is_alias && matches!(words[..], ["=", _, "::", _, ";"])).then_some(words)
}
