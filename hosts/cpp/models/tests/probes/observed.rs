//! What a probe saw, and whether an entry allows it.

use sysm_models::{Flow, FunctionModel, Kind, Models, Operand, Reach, Term, messages};

use crate::table::{Form, Probe, plain_name};

/// A set of the objects of one probe, a bit for each.
type Objects = u64;

/// For each object, those that it points to.
type Graph = [Objects; 64];

// `watch.h` has the same first two numbers, and leaves the last ones free.
const RESULT: Objects = 1 << 0;
const RETURNED: Objects = 1 << 1;
const NEW: Objects = 1 << 62;
const WORLD: Objects = 1 << 63;

/// One call of the real library.
pub struct Observed {
    pub probe: Probe,
    /// The types of `this`, the arguments and the result.
    pub types: Vec<String>,
    operands: Vec<Objects>,
    before: Graph,
    after: Graph,
    changed: Objects,
    has_called_back: bool,
    returns_reference: bool,
}

/// The probes' messages are those of `descriptor.proto`.
fn as_entry(class: String) -> String {
    if class.ends_with("Proto") { messages::MESSAGE.into() } else { class }
}

fn members(objects: Objects) -> impl Iterator<Item = usize> {
    let sets = std::iter::successors(Some(objects), |rest| Some(rest & rest.wrapping_sub(1)));
    sets.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

fn targets(graph: &Graph, objects: Objects) -> Objects {
    members(objects).fold(0, |all, object| all | graph[object])
}

fn add_targets(graph: &mut Graph, objects: Objects, targets: Objects) {
    members(objects).for_each(|object| graph[object] |= targets);
}

impl Observed {
    /// Reads the probe's line of the report.
    pub fn new(probe: Probe, line: &str) -> Self {
        let fields: Vec<&str> = line.split('\t').collect();
        let [_, types, operands, before, after, changed, has_called_back, returns_reference, result] = fields[..]
        else {
            panic!("{} reported `{line}`", probe.text)
        };
        let numbers = |field: &str| field.split_whitespace().map(|n| n.parse().unwrap()).collect::<Vec<u64>>();
        let graph = |field| {
            let sets = numbers(field);
            std::array::from_fn(|object| sets.get(object).copied().unwrap_or(0))
        };
        Observed {
            probe,
            types: [types, result].concat().split_terminator(';').map(plain_name).map(as_entry).collect(),
            operands: numbers(operands).iter().map(|object| 1 << object).collect(),
            before: graph(before),
            after: graph(after),
            changed: changed.parse().unwrap(),
            has_called_back: has_called_back == "1",
            returns_reference: returns_reference == "1",
        }
    }

    /// The qualified name of what was called. A method's class is the one that the compiler saw.
    pub fn name(&self) -> String {
        match self.probe.form {
            Form::Method if self.types[0] == messages::MESSAGE => {
                format!("{}::{}", self.types[0], messages::accessor(&self.probe.name))
            }
            Form::Method => format!("{}::{}", self.types[0], self.probe.name),
            Form::Constructor => format!("{}::new", self.types.last().unwrap()),
            Form::Function | Form::Type => self.probe.name.clone(),
        }
    }

    /// All that the call did and its entry doesn't allow.
    pub fn faults(&self, models: &Models) -> Vec<String> {
        let Some(model) = models.function_named(&self.name(), self.probe.arity) else {
            return vec!["it has no entry".into()];
        };
        let mut faults = Vec::new();
        let listed = model.changes.iter().chain(&model.fills).fold(0, |all, term| all | self.place(&self.before, term));
        let refilled = if model.refills { self.operand(Operand::This) } else { 0 };
        for object in members(self.changed & !listed & !refilled & !self.moved()) {
            faults.push(format!("it changes {}", self.term_for(object)));
        }
        let allowed = self.allowed(model, models);
        for (holder, mut allowed) in allowed.into_iter().enumerate() {
            if 1 << holder & (RESULT | self.operand(Operand::This)) != 0 {
                allowed |= self.moved();
            }
            for object in members(self.after[holder] & !allowed & !(1 << holder)) {
                faults.push(format!("{} keeps a pointer to {}", self.term_for(holder), self.term_for(object)));
            }
        }
        if self.has_called_back && model.calls.is_none() {
            faults.push("it calls a function object".into());
        }
        faults
    }

    /// What each object may point to after the call.
    fn allowed(&self, model: &FunctionModel, models: &Models) -> Graph {
        // Sources are read from the state before the call, so that no flow can stand in for another. Only what is
        // allocated, and what escapes, is there already.
        let mut start = self.before;
        for flow in &model.flows {
            let sources = self.sources(&self.before, flow);
            let early = if flow.target.operand == Operand::World { sources } else { sources & NEW };
            add_targets(&mut start, self.place(&self.before, &flow.target), early);
        }
        let mut allowed = start;
        for flow in &model.flows {
            add_targets(&mut allowed, self.place(&start, &flow.target), self.sources(&start, flow));
        }
        // The report counts a new block as part of the first object that points to it.
        let owners = (0..64).filter(|&object| allowed[object] & NEW != 0).fold(0, |all, object| all | 1 << object);
        let held = allowed[NEW.trailing_zeros() as usize];
        add_targets(&mut allowed, owners, held | owners & !RESULT);
        if self.result_holds_nothing(models) {
            allowed[0] = 0;
        }
        // It counts a block that has changed owner as part of the old one. The pointers in it must flow too.
        for Flow { target, sources, .. } in &model.moves {
            let to = self.place(&self.before, target);
            for from in sources.iter().flat_map(|source| members(self.place(&self.before, source))) {
                if self.before[from] & !(1 << from) & !targets(&allowed, to) == 0 {
                    add_targets(&mut allowed, to, 1 << from);
                    allowed[from] |= to;
                }
            }
        }
        allowed
    }

    /// Flows into a type that can hold no pointer are dropped, so they allow nothing.
    fn result_holds_nothing(&self, models: &Models) -> bool {
        let kind = models.type_named(self.types.last().unwrap()).map(|model| model.kind);
        let is_value = !self.returns_reference || self.probe.form == Form::Constructor;
        is_value && matches!(kind, Some(Kind::Plain | Kind::Text))
    }

    /// Whatever the entry says, sysm takes it that an rvalue may be moved into the object or the result.
    fn moved(&self) -> Objects {
        self.probe.moved.iter().fold(0, |all, &position| all | self.arguments()[position])
    }

    fn arguments(&self) -> &[Objects] {
        &self.operands[usize::from(self.probe.form == Form::Method)..]
    }

    fn operand(&self, operand: Operand) -> Objects {
        match operand {
            Operand::This if self.probe.form == Form::Method => self.operands[0],
            Operand::This | Operand::Result => RESULT,
            Operand::Argument(index) => self.arguments().get(index).copied().unwrap_or(0),
            Operand::Arguments => self.arguments().iter().fold(0, |all, one| all | one),
            Operand::Last => self.arguments().last().copied().unwrap_or(0),
            Operand::New => NEW,
            Operand::World => WORLD,
            Operand::Calls => 0,
        }
    }

    /// The objects that a term names.
    fn place(&self, graph: &Graph, term: &Term) -> Objects {
        let step = |objects| members(objects).fold(0, |all, object| all | graph[object] & !(1 << object));
        let object = self.operand(term.operand);
        match term.reach {
            Reach::Address | Reach::Object => object,
            Reach::Pointee => step(object),
            Reach::Beyond => (0..64).fold(step(object), |all, _| all | step(all)),
        }
    }

    /// What the sources of a flow point to.
    fn sources(&self, graph: &Graph, flow: &Flow) -> Objects {
        let source = |term: &Term| {
            let place = self.place(graph, term);
            // An object's pointers to its own blocks aren't among those that it holds.
            let held = members(place).fold(0, |all, object| all | graph[object] & !(1 << object));
            match term.reach {
                _ if term.operand == Operand::Calls => RETURNED,
                _ if term.operand == Operand::World => held,
                Reach::Address => place,
                _ if term.is_converted => place | held,
                _ => held,
            }
        };
        flow.sources.iter().fold(0, |all, term| all | source(term))
    }

    /// The shortest term for an object.
    fn term_for(&self, object: usize) -> String {
        if 1 << object == RESULT {
            return if self.probe.form == Form::Constructor { "`this`" } else { "`result`" }.into();
        }
        let this = (self.probe.form == Form::Method).then(|| "this".to_owned());
        let names: Vec<String> = this.into_iter().chain((1..=self.probe.arity).map(|n| n.to_string())).collect();
        let mut reached = self.operands.clone();
        for stars in ["", "*", "**"] {
            if let Some(index) = reached.iter().position(|objects| objects >> object & 1 == 1) {
                return format!("`{stars}{}`", names[index]);
            }
            reached.iter_mut().for_each(|objects| *objects = targets(&self.before, *objects));
        }
        "another object".into()
    }
}
