//! Writes a recipe as a C++ function: its source, its site, and its chain of carriers in the right order.

use crate::chain::{self, Chain, Origin};
use crate::pattern::{fill, mentions};
use crate::project::{File, Project, SITE_MARK};
use crate::recipe::{FORBIDDEN, Hazard, Layout, Order, Recipe};
use crate::tables::sites::Copies;

/// One of the functions that a recipe gives.
#[derive(Clone, Copy)]
pub struct Variant {
    pub is_twin: bool,
    /// Whether the site is written with the edit already made.
    pub is_forced: bool,
}

impl Variant {
    pub const FORBIDDEN: Self = Self { is_twin: false, is_forced: false };
    pub const TWIN: Self = Self { is_twin: true, is_forced: false };

    pub fn forced(self) -> Self {
        Self { is_forced: true, ..self }
    }

    pub fn name(self, recipe: &Recipe) -> String {
        let kind = if self.is_twin { "twin" } else { "forbidden" };
        format!("{kind}_{}{}", recipe.number, if self.is_forced { "_forced" } else { "" })
    }
}

pub fn project_of(recipes: &[Recipe], variants: &[Variant]) -> Project {
    let mut project = Project::default();
    for recipe in recipes {
        for &variant in variants {
            write(recipe, variant, &mut project);
        }
    }
    project
}

fn write(recipe: &Recipe, variant: Variant, project: &mut Project) {
    let Recipe { source, storage, .. } = recipe;
    let leaf_type = [("L", source.leaf.type_name)];
    let defined = project.define("Source", vec![(recipe.home(), fill(source.definition, &leaf_type))]);
    let type_name = fill(&fill(source.type_name, &leaf_type), &[("N", &defined)]);
    let value = fill(&source.value(), &[("S", &type_name)]);

    let name = variant.name(recipe);
    let inner = format!("{name}_body");
    let values = [("S", &*type_name), ("v", &value), ("f", &inner)];
    let defined = project.define("Storage", vec![(File::Cases, fill(storage.definition, &values))]);
    let [parameter, declaration, call, place] = [storage.parameter, storage.declaration, storage.call, storage.place]
        .map(|pattern| fill(&fill(pattern, &values), &[("N", &defined)]));

    let body = body(recipe, variant, project, &Origin { place: &place, type_name: &type_name, path: source.path });
    let code = format!(
        "static void {inner}({parameter}) {{\n{declaration}\n{type_name} other = {value};\n{body}\n}}
        void {name}() {{\n{call}\n}}"
    );
    project.add_function(name, &code);
}

fn body(recipe: &Recipe, variant: Variant, project: &mut Project, source: &Origin) -> String {
    let layout = if variant.is_twin { recipe.twin } else { FORBIDDEN };
    let copy = match recipe.site.copies {
        Copies::Leaf | Copies::EachElement => {
            Origin { place: "copy", type_name: recipe.source.leaf.type_name, path: "$s" }
        }
        Copies::Source | Copies::Variable | Copies::Argument => Origin { place: "copy", ..*source },
    };
    let origin = match recipe.hazard {
        _ if layout.points_elsewhere => &Origin { place: "other", ..*source },
        Hazard::CopyIsViewed => &copy,
        Hazard::Move | Hazard::SourceChanges => source,
    };
    let Chain { statements, later_use } = chain::write(recipe, project, origin);
    let use_after =
        |first: &str| format!("{{\n{}\n}}", fill(recipe.later_use.code, &[("FIRST", first), ("USE", &later_use)]));
    let use_first = match layout.order {
        Order::ScopeEndsFirst => format!("{{\n{statements}{}\n}}", use_after("")),
        Order::UseFirst | Order::UseLast => format!("{statements}{}", use_after("")),
    };
    let site_pattern = site(recipe, variant, layout, project, source, &copy);
    let site = |then: &str| format!("{{\n{}\n}}", fill(&site_pattern, &[("THEN", then)]));

    let show_copy = if recipe.site.copies == Copies::Argument { "".into() } else { format!("show({});", leaf(&copy)) };
    // This also keeps the source alive, so that a move can't stand in for the `const&`.
    let change_source = format!("change({0});\nshow({0});", leaf(source));
    match (recipe.hazard, layout.order) {
        (Hazard::Move, Order::UseLast) if mentions(&site_pattern, "THEN") => {
            format!("{statements}{}", site(&use_after("")))
        }
        (Hazard::Move, Order::UseLast) => format!("{statements}{}", use_after(&site(""))),
        (Hazard::Move, _) => format!("{use_first}\n{}", site("")),
        (Hazard::SourceChanges, Order::UseLast) => {
            format!("{statements}{}\n{change_source}", site(&format!("{}\n{show_copy}", use_after(""))))
        }
        (Hazard::SourceChanges, _) => format!("{use_first}\n{}\n{change_source}", site(&show_copy)),
        (Hazard::CopyIsViewed, Order::UseLast) => {
            site(&format!("{show_copy}\n{statements}{}", use_after(&change_source)))
        }
        (Hazard::CopyIsViewed, _) => site(&format!("{show_copy}\n{use_first}\n{change_source}")),
    }
}

fn leaf(origin: &Origin) -> String {
    fill(origin.path, &[("s", origin.place)])
}

/// The site's statements, with `$THEN` still to fill in.
fn site(
    recipe: &Recipe,
    variant: Variant,
    layout: Layout,
    project: &mut Project,
    source: &Origin,
    copy: &Origin,
) -> String {
    let place = source.place;
    let declared = |type_name: &str| match recipe.hazard {
        _ if variant.is_forced => format!("const {type_name}&"),
        // The pointer must be taken in the same way before and after the edit.
        Hazard::CopyIsViewed => format!("const {type_name}"),
        Hazard::Move | Hazard::SourceChanges => type_name.to_owned(),
    };
    let moved = if variant.is_forced { format!("std::move({place})") } else { place.to_owned() };
    let captured = if variant.is_forced { format!("{place} = {moved}") } else { place.to_owned() };
    let edited = [
        ("MOVED", &*moved),
        ("CAPTURED", &captured),
        ("DECLARED", &declared(copy.type_name)),
        ("AUTO", &declared("auto")),
    ];
    let call = if layout.order == Order::UseLast { "then();" } else { "" };
    let others = [("S", source.type_name), ("s", place), ("l", &leaf(source)), ("copy", &leaf(copy)), ("CALL", call)];
    let complete = |pattern: &str| -> String {
        let mark = |line: &str| match fill(line, &edited) {
            filled if filled == line => filled + "\n",
            filled => format!("{filled}{SITE_MARK}{}\n", variant.name(recipe)),
        };
        fill(&pattern.lines().map(mark).collect::<String>(), &others)
    };
    let name =
        project.define("site", recipe.site.definitions.iter().map(|(file, text)| (*file, complete(text))).collect());
    fill(&complete(recipe.site.code), &[("N", &name)])
}
