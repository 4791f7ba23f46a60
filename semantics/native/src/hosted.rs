//! What a hosted program needs beyond its functions.

use indexmap::IndexSet;

use crate::emit::names::quoted;
use crate::ir::*;

/// How a [hosted](sysm_calculus::Program::parse_hosted) program runs.
#[derive(Clone, Debug)]
pub struct Peers {
    /// What the reader of the peers' settings expects.
    pub schema: String,
    /// For each line of the program, what a fault there names, such as `q6.k3:12`.
    pub places: Vec<String>,
    /// Whether each peer is a rank of MPI, and not a thread. Every message must then be a list of strings.
    pub mpi: bool,
}

impl Peers {
    /// The declaration of `hosting`, a `sysm::Hosting`.
    pub(crate) fn declaration(&self) -> String {
        let mut places = IndexSet::from([""]);
        let numbers = Vec::from_iter(self.places.iter().map(|place| places.insert_full(place).0.to_string()));
        let numbers: String = numbers.chunks(20).map(|row| format!("    {},\n", row.join(", "))).collect();
        let places: String = places.iter().map(|place| format!("    {},\n", quoted(place))).collect();
        let (schema, size, lines) = (quoted(&self.schema), self.schema.len(), self.places.len());
        format!(
            "\nconstexpr const char* fault_places[] = {{\n{places}}};
constexpr std::uint32_t place_of_line[] = {{\n    0,\n{numbers}}};
constexpr m::Hosting hosting{{{{{schema}, {size}}}, fault_places, place_of_line, {lines}}};
"
        )
    }
}

/// Gives messages the shape of a peer's settings, even where all their strings are literals.
pub(crate) fn post_strings(unit: &mut Unit) {
    for function in &mut unit.functions {
        walk_mut(&mut function.body, &mut |statement| {
            if let StmtKind::Call(_, Callee::Service(Service::Post | Service::Receive, list), _) = &mut statement.kind {
                *list = Shape::List(services::SETTINGS);
            }
        });
    }
}
