//! System M to flow graphs. The same walk finds the static errors.

mod expression;
mod statement;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sysm_base::flow::{Bid, Builder, Effect, Graph, Need, Parameter, PlaceId, Site, Target};
use sysm_base::{Code, Diagnostic, Edit, Span};

use crate::Program;
use crate::scope::{Binding, Body, Role, Scope};
use crate::syntax::Name;

/// The flow graphs of a program.
#[derive(Debug)]
pub struct Lowered {
    /// One for each body without a syntax or static error, in source order.
    pub graphs: Vec<Graph>,
    /// The syntax and static errors, in source order.
    pub errors: Vec<Diagnostic>,
}

impl Program {
    /// Lowers every body.
    pub fn lower(&self) -> Lowered {
        let (graphs, errors) = self.map_graphs(|graph| graph);
        Lowered { graphs, errors }
    }

    /// Lowers every body in parallel and keeps only what `each` makes of its graph, in source order.
    /// Also gives the syntax and static errors.
    pub fn map_graphs<T: Send>(&self, each: impl Fn(Graph) -> T + Sync) -> (Vec<T>, Vec<Diagnostic>) {
        self.map_graphs_of(self.bodies(), each)
    }

    /// The same for some of its bodies.
    pub fn map_graphs_of<T: Send>(
        &self,
        bodies: Vec<Body<'_>>,
        each: impl Fn(Graph) -> T + Sync,
    ) -> (Vec<T>, Vec<Diagnostic>) {
        self.map_bodies(bodies, self.has_aliases(), each)
    }

    /// Lowers every body with the detail that choosing aliases needs, whether or not it has any yet.
    pub fn lower_for_aliases(&self) -> Lowered {
        let (graphs, errors) = self.map_bodies(self.bodies(), true, |graph| graph);
        Lowered { graphs, errors }
    }

    fn map_bodies<T: Send>(
        &self,
        bodies: Vec<Body<'_>>,
        for_aliases: bool,
        each: impl Fn(Graph) -> T + Sync,
    ) -> (Vec<T>, Vec<Diagnostic>) {
        let bodies: Vec<_> =
            bodies.into_par_iter().with_min_len(16).map(|body| lower(body, for_aliases).map(&each)).collect();
        let (mut results, mut errors) = (Vec::with_capacity(bodies.len()), self.parse_errors().to_vec());
        for body in bodies {
            match body {
                Ok(result) => results.push(result),
                Err(found) => errors.extend(found),
            }
        }
        errors.sort_by_key(|error| error.span);
        (results, errors)
    }

    /// The edit that gives a site of this program the bid `bid`.
    pub fn rebid(site: &Site, bid: Bid) -> Edit {
        match site.keyword {
            Some(keyword) => Edit::new(keyword, bid.keyword()),
            None if bid == Bid::Move => Edit::new(Span::at(site.span.start), "move "),
            None => Edit::new(Span::at(site.span.start), [bid.keyword(), " "].concat()),
        }
    }
}

struct Lowering<'p> {
    program: &'p Program,
    scope: Scope<'p>,
    graph: Builder,
    /// The place of each variable of the scope.
    variables: Vec<PlaceId>,
    unbound: FxHashMap<&'p str, PlaceId>,
    /// The function's own value, of which its captures are fields.
    closure: Option<PlaceId>,
    /// Where `return` goes; the top level has none.
    exit: Option<Target>,
    /// Where `continue` and `break` go.
    loops: Vec<(Target, Target)>,
    errors: Vec<Diagnostic>,
    has_syntax_error: bool,
    /// Whether to note what could be an alias, and give a variable to each argument and loop source that could.
    for_aliases: bool,
    span: Span,
}

fn lower(body: Body<'_>, for_aliases: bool) -> Result<Graph, Vec<Diagnostic>> {
    let mut lowering = Lowering::new(body, for_aliases);
    lowering.statements(body.statements());
    lowering.market_demands(body);
    if lowering.has_syntax_error {
        // The lost text may have bound any name, so errors of scope would be guesses.
        return Err(Vec::new());
    }
    if !lowering.errors.is_empty() {
        return Err(lowering.errors);
    }
    let name = match body.function.map(|function| function.name) {
        None => "top level".into(),
        Some(None) => "closure".into(),
        Some(Some(name)) => ["fn ", body.program.text(name)].concat(),
    };
    Ok(lowering.graph.finish(name, body.span()))
}

impl<'p> Lowering<'p> {
    fn new(body: Body<'p>, for_aliases: bool) -> Self {
        let (program, scope, mut graph) = (body.program, Scope::of(body), Builder::default());
        let closure = body.function.filter(|function| function.is_closure).map(|function| {
            let closure = graph.variable(function.name.map_or("<closure>", |name| program.text(name)));
            graph.supply_on_entry(closure);
            closure
        });
        let mut errors = Vec::new();
        let mut variables = Vec::with_capacity(scope.variables.len());
        for variable in &scope.variables {
            let name = program.text(variable.span);
            let place = match (variable.role, closure) {
                (Role::SelfName, Some(closure)) => closure,
                (Role::Capture, Some(closure)) => graph.capture(closure, name),
                _ => graph.variable(name),
            };
            if let Role::Parameter(ask) = variable.role {
                graph.supply_on_entry(place);
                if for_aliases && body.function.is_some() {
                    let is_pinned = program.pragmas().keeps(variable.span.start);
                    graph.parameters.push(Parameter { place, span: variable.span, ask, is_pinned });
                }
            }
            variables.push(place);
        }
        for &(repeat, first) in &scope.repeats {
            let message = format!("`{}` is declared twice", program.text(repeat));
            errors.push(Diagnostic::new(Code::Static, repeat, message).with_related(first, "first declared here"));
        }
        let exit = body.function.map(|_| graph.target());
        Lowering {
            program,
            scope,
            graph,
            variables,
            unbound: FxHashMap::default(),
            closure,
            exit,
            loops: Vec::new(),
            errors,
            has_syntax_error: false,
            for_aliases,
            span: body.span(),
        }
    }

    fn market_demands(&mut self, body: Body<'p>) {
        let exit = self.exit.unwrap_or_else(|| self.graph.target());
        self.graph.place(exit);
        let end = body.span().end;
        self.graph.statement(Span::at(end));
        if let Some(closure) = self.closure {
            self.graph.push(Effect::Demand(Need::Closure), closure, Span::new(end - 1, end));
        } else if body.function.is_none() {
            for name in self.program.demanded() {
                if let Some(place) = self.place(name) {
                    self.graph.push(Effect::Demand(Need::Market), place, name.span());
                }
            }
        }
    }

    /// Reports a static error about the text at `span`, which the message begins with.
    fn error(&mut self, span: Span, rest_of_message: &str) {
        let first_line = self.program.text(span).lines().next().unwrap_or_default();
        self.errors.push(Diagnostic::new(Code::Static, span, format!("`{first_line}` {rest_of_message}")));
    }

    /// The place that `name` stands for. A top-level function has none.
    fn place(&mut self, name: &Name) -> Option<PlaceId> {
        self.place_of(name, self.scope.resolve(name.root))
    }

    fn place_of(&mut self, name: &Name, binding: Binding<'p>) -> Option<PlaceId> {
        let root = match binding {
            Binding::Variable(index) => self.variables[index],
            Binding::Unbound => {
                let text = self.program.text(name.root);
                *self.unbound.entry(text).or_insert_with(|| self.graph.variable(text))
            }
            Binding::Function(_, function) if name.fields.is_empty() => {
                if self.for_aliases
                    && let Some(function) = function
                {
                    self.graph.function_values.push(function.span);
                }
                return None;
            }
            Binding::Function(..) => {
                self.error(name.root, "is a top-level function, and has no fields");
                return None;
            }
            Binding::Builtin(_) => {
                self.error(name.root, "is a built-in, and can only be called");
                return None;
            }
        };
        Some(name.fields.iter().fold(root, |place, &field| self.graph.field(place, self.program.text(field))))
    }

    fn is_self_name(&self, binding: Binding<'p>) -> bool {
        matches!(binding, Binding::Variable(index) if self.scope.variables[index].role == Role::SelfName)
    }
}
