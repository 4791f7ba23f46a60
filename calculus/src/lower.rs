//! From the resolved form to flow graphs.

use rustc_hash::FxHashMap;
use sysm_base::flow::{self, Builder, Effect, Graph, Need, Origin, PlaceId, Site, SiteId, Target};
use sysm_base::{Diagnostic, Edit, Pragmas, Span};

use crate::program::Program;
use crate::resolved::*;

/// The flow graphs of a program.
#[derive(Debug)]
pub struct Lowered {
    /// One for each body without a syntax or static error, in source order.
    pub graphs: Vec<Graph>,
    /// The syntax and static errors, in source order.
    pub errors: Vec<Diagnostic>,
}

impl Program {
    pub fn lower(&self) -> Lowered {
        let (graphs, errors) = self.map_graphs(|graph| graph);
        Lowered { graphs, errors }
    }

    /// Lowers every body in parallel and keeps only what `each` makes of its graph, in source order.
    /// Also gives the syntax and static errors.
    pub fn map_graphs<T: Send>(&self, each: impl Fn(Graph) -> T + Sync) -> (Vec<T>, Vec<Diagnostic>) {
        self.map_routines(self.bodies(), |routine| each(self.graph_of(routine)))
    }

    pub fn graph_of(&self, routine: Routine<'_>) -> Graph {
        lower(routine, self.pragmas(), self.has_aliases(), &[])
    }

    /// Lowers every body with the detail that choosing aliases needs, whether or not it has any yet.
    pub fn lower_for_aliases(&self) -> Lowered {
        let (graphs, errors) = self.map_routines(self.bodies(), |routine| lower(routine, self.pragmas(), true, &[]));
        Lowered { graphs, errors }
    }

    /// Like [`Program::lower_for_aliases`], for the function behind each call of the library.
    pub fn lower_library_calls(&self) -> Vec<Graph> {
        let Ok(Resolved { routines }) = self.resolve() else { return Vec::new() };
        let mut given = FxHashMap::default();
        let mut note = |expr: &Expr<'_>| {
            if let ExprKind::Call(call) = &expr.kind
                && let Callee::Function(FunctionId(callee), _) = call.callee
            {
                given.insert(callee, Vec::from_iter(call.arguments.iter().map(written_function)));
            }
        };
        routines.iter().for_each(|routine| routine.walk(&mut |statement| statement.walk_expressions(&mut note)));
        let called = routines.into_iter().filter(|routine| routine.is_library);
        let with_given = called.filter_map(|routine| Some((given.get(&routine.span)?, routine)));
        with_given.map(|(given, routine)| lower(routine, self.pragmas(), true, given)).collect()
    }

    pub fn rebid(site: &Site, bid: Bid) -> Edit {
        match site.keyword {
            Some(keyword) => Edit::new(keyword, bid.keyword()),
            None if bid == Bid::Move => Edit::new(Span::at(site.span.start), "move "),
            None => Edit::new(Span::at(site.span.start), [bid.keyword(), " "].concat()),
        }
    }
}

fn written_function(expr: &Expr<'_>) -> Option<Span> {
    let (ExprKind::Function(FunctionId(span)) | ExprKind::Closure(_, FunctionId(span))) = expr.kind else {
        return None;
    };
    Some(span)
}

/// Takes the routine, so that its memory is free before the graph is analysed.
fn lower(routine: Routine<'_>, pragmas: &Pragmas, for_aliases: bool, given: &[Option<Span>]) -> Graph {
    let mut lowering = Lowering { given, ..Lowering::new(&routine, pragmas, for_aliases) };
    lowering.statements(&routine.statements);
    lowering.market_demands();
    let name = match (routine.kind, routine.name) {
        (RoutineKind::TopLevel, _) => "top level".into(),
        (_, None) => "closure".into(),
        (_, Some(name)) => ["fn ", name].concat(),
    };
    lowering.graph.finish(name, routine.span)
}

struct Lowering<'r> {
    routine: &'r Routine<'r>,
    pragmas: &'r Pragmas,
    /// Whether to note what could be an alias, and give a variable to each argument and loop source that could.
    for_aliases: bool,
    /// The function that each parameter is known to hold. The library assigns to none that it calls.
    given: &'r [Option<Span>],
    graph: Builder,
    closure: Option<PlaceId>,
    slots: Vec<PlaceId>,
    unbound: Vec<Option<PlaceId>>,
    /// Where `return` goes.
    exit: Target,
    /// Where `continue` and `break` go.
    loops: Vec<(Target, Target)>,
}

impl<'r> Lowering<'r> {
    fn new(routine: &'r Routine<'r>, pragmas: &'r Pragmas, for_aliases: bool) -> Self {
        let mut graph = Builder::default();
        let closure = (routine.kind == RoutineKind::Closure).then(|| {
            let closure = graph.variable(routine.name.unwrap_or("<closure>"));
            graph.supply_on_entry(closure);
            routine.captures.iter().for_each(|capture| graph.capture(closure, capture));
            closure
        });
        let slots: Vec<PlaceId> = routine.slots().map(|name| graph.variable(name)).collect();
        for (&Parameter { span, ask, .. }, &place) in routine.parameters.iter().zip(&slots) {
            graph.supply_on_entry(place);
            if for_aliases && routine.kind != RoutineKind::TopLevel {
                graph.parameter(flow::Parameter { place, span, ask, is_pinned: pragmas.keeps(span.start) });
            }
        }
        let (exit, unbound) = (graph.target(), vec![None; routine.unbound.len()]);
        Lowering { routine, pragmas, for_aliases, given: &[], graph, closure, slots, unbound, exit, loops: Vec::new() }
    }

    fn market_demands(&mut self) {
        let end = self.routine.span.end;
        self.graph.place(self.exit);
        self.graph.statement(Span::at(end));
        if let Some(closure) = self.closure {
            self.graph.push(Effect::Demand(Need::Closure), closure, Span::new(end - 1, end));
        }
        for demanded in &self.routine.demanded {
            match &demanded.kind {
                ExprKind::Read(place) => self.demand(place, Need::Market),
                _ => self.evaluate(demanded),
            }
        }
    }

    fn place(&mut self, place: &Place<'_>) -> PlaceId {
        let root = match place.root {
            Root::Slot(slot) => self.slots[slot as usize],
            Root::Closure => self.closure.expect("only a closure has captures or a self name"),
            Root::Unbound(index) => *self.unbound[index as usize]
                .get_or_insert_with(|| self.graph.variable(self.routine.unbound[index as usize])),
        };
        place.fields.iter().fold(root, |parent, field| self.graph.field(parent, field))
    }

    fn demand(&mut self, place: &Place<'_>, need: Need) {
        let id = self.place(place);
        self.graph.push(Effect::Demand(need), id, place.span);
    }

    /// With an `origin`, the write may make an alias.
    fn write(&mut self, target: &Place<'_>, effect: Effect, origin: Option<Origin>) {
        let place = self.place(target);
        match origin {
            Some(origin) => self.graph.bind(place, origin, target.span),
            None => self.graph.write(effect, place, target.span),
        }
    }

    fn statements(&mut self, statements: &[Stmt<'_>]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, &Stmt { ref kind, span }: &Stmt<'_>) {
        match kind {
            StmtKind::Assign(value, target) => {
                self.graph.statement(span);
                let site = self.offer(value).filter(|_| target.slot().is_some());
                self.write(target, Effect::Supply, site.map(Origin::Site));
            }
            StmtKind::Update(update) => {
                self.graph.statement(span);
                update.indices().for_each(|index| self.evaluate(index));
                if update.operator.is_some() {
                    self.demand(&update.place, Need::Read);
                }
                self.evaluate(&update.value);
                self.demand(&update.place, Need::Update);
            }
            StmtKind::Null(target) => {
                self.graph.statement(span);
                self.write(target, Effect::Null, None);
            }
            StmtKind::Observe(value) | StmtKind::Discard(value) => {
                self.graph.statement(span);
                self.evaluate(value);
            }
            StmtKind::If(arms, otherwise) => self.branches(span, arms, otherwise.as_ref()),
            StmtKind::While(arm) => {
                self.graph.statement(span.to(arm.head_span));
                self.repeat(span, arm, |this, after| {
                    this.evaluate(&arm.head);
                    if !matches!(arm.head.kind, ExprKind::Boolean(true)) {
                        this.graph.branch(after);
                    }
                });
            }
            StmtKind::For(arm, target) => {
                self.graph.statement(span.to(arm.head_span));
                let site = self.offer(&arm.head).filter(|_| target.slot().is_some());
                let list = site.map(|site| self.hold(site, "<list>", arm.head.span));
                self.repeat(span, arm, |this, after| {
                    list.into_iter().for_each(|list| this.graph.read(list, arm.head.span));
                    this.graph.branch(after);
                    this.write(target, Effect::Supply, site.map(Origin::Element));
                });
            }
            StmtKind::Continue => self.graph.jump(self.loops[self.loops.len() - 1].0),
            StmtKind::Break => self.graph.jump(self.loops[self.loops.len() - 1].1),
            StmtKind::Return(value) => {
                self.graph.statement(span);
                self.evaluate(value);
                self.graph.jump(self.exit);
            }
        }
    }

    fn branches(&mut self, span: Span, arms: &[Arm<'_>], otherwise: Option<&Block<'_>>) {
        let after = self.graph.target();
        for (index, arm) in arms.iter().enumerate() {
            let head = if index == 0 { span.to(arm.head_span) } else { arm.head_span };
            let next = self.graph.target();
            self.graph.statement(head);
            self.evaluate(&arm.head);
            self.graph.branch(next);
            self.graph.enter_region(false, head);
            self.statements(&arm.block.statements);
            self.graph.jump(after);
            self.graph.leave_region();
            self.graph.place(next);
        }
        if let Some(block) = otherwise {
            self.graph.enter_region(false, Span::new(block.span.start, block.span.start + 1));
            self.statements(&block.statements);
            self.graph.leave_region();
        }
        self.graph.place(after);
    }

    /// A loop. `begin_round` lowers what starts each round, given the way out.
    fn repeat(&mut self, span: Span, arm: &Arm<'_>, begin_round: impl FnOnce(&mut Self, Target)) {
        let (next, after) = (self.graph.target(), self.graph.target());
        self.graph.place(next);
        self.graph.enter_region(true, span.to(arm.head_span));
        begin_round(self, after);
        self.loops.push((next, after));
        self.statements(&arm.block.statements);
        self.loops.pop();
        self.graph.jump(next);
        self.graph.leave_region();
        self.graph.place(after);
    }

    /// `&&` and `||` need no edges: an expression supplies nothing, so the path that evaluates all of it demands and
    /// consumes whatever a shorter one does.
    fn evaluate(&mut self, expr: &Expr<'_>) {
        match &expr.kind {
            ExprKind::Integer(_) | ExprKind::Real(_) | ExprKind::Boolean(_) | ExprKind::String(_) => {}
            ExprKind::Select(owner, selectors) => {
                self.evaluate(owner);
                selectors.iter().filter_map(Selector::index).for_each(|index| self.evaluate(index));
            }
            &ExprKind::Function(function) => self.make_value(function),
            ExprKind::Read(place) => self.demand(place, Need::Read),
            &ExprKind::Take(ref place, bid, keyword) => _ = self.take(place, bid, keyword),
            ExprKind::Unary(operand, _) => self.evaluate(operand),
            ExprKind::Chain(first, links) => {
                self.evaluate(first);
                links.iter().for_each(|link| self.evaluate(&link.operand));
            }
            ExprKind::ShortCircuit { operands, .. } | ExprKind::List(operands) | ExprKind::Builtin(operands, _) => {
                operands.iter().for_each(|operand| self.evaluate(operand));
            }
            ExprKind::Record(fields) => fields.iter().for_each(|field| self.evaluate(&field.value)),
            ExprKind::Closure(captures, function) => {
                self.make_value(*function);
                captures.iter().for_each(|capture| self.evaluate(&capture.value));
            }
            ExprKind::Call(call) => self.call(call),
        }
    }

    fn make_value(&mut self, FunctionId(span): FunctionId) {
        if self.for_aliases {
            self.graph.function_value(span);
        }
    }

    /// Evaluates `expr`, and gives its site if that could make an alias.
    fn offer(&mut self, expr: &Expr<'_>) -> Option<SiteId> {
        if let (true, &ExprKind::Take(ref place, bid, keyword)) = (self.for_aliases, &expr.kind) {
            return Some(self.take(place, bid, keyword));
        }
        self.evaluate(expr);
        None
    }

    /// A variable that holds what `site` took until a call or a loop uses it.
    fn hold(&mut self, site: SiteId, purpose: &str, span: Span) -> PlaceId {
        let holder = self.graph.variable(purpose);
        self.graph.bind(holder, Origin::Site(site), span);
        holder
    }

    fn call(&mut self, call: &Call<'_>) {
        let (mut arguments, mut held) = (Vec::new(), Vec::new());
        for argument in &call.arguments {
            let site = self.offer(argument);
            arguments.extend(self.for_aliases.then_some(site));
            held.extend(site.map(|site| (self.hold(site, "<argument>", argument.span), argument.span)));
        }
        let callee = match &call.callee {
            &Callee::Function(FunctionId(span), _) => Some(span),
            Callee::Place(place) => {
                self.demand(place, Need::Call);
                let given = place.slot().and_then(|slot| *self.given.get(slot as usize)?);
                given.or(place.is_whole_closure().then_some(self.routine.span))
            }
        };
        held.into_iter().for_each(|(holder, span)| self.graph.read(holder, span));
        if self.for_aliases {
            self.graph.call(flow::Call { callee, arguments });
        }
    }

    fn take(&mut self, place: &Place<'_>, bid: Bid, keyword: Option<Span>) -> SiteId {
        let mut site = Site::new(self.place(place), place.span, bid);
        let is_forwarded = |slot: u32| self.routine.parameters.get(slot as usize).is_some_and(|it| it.ask == Ask::Fwd);
        site.keyword = keyword;
        site.pinned = if place.is_whole_closure() {
            Some("a closure can't move itself".into())
        } else if self.pragmas.keeps(place.span.start)
            || keyword.is_some_and(|keyword| self.pragmas.keeps(keyword.start))
        {
            Some("its line is marked `// sysm: keep`".into())
        } else if matches!(place.root, Root::Slot(slot) if is_forwarded(slot)) {
            Some("a move from a `fwd` parameter may copy all of it".into())
        } else {
            None
        };
        self.graph.take(site)
    }
}
