//! How shapes flow through statements.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::classes::{Classes, ELEMENTS, Slot, Task};
use super::instances::Instances;
use crate::ir::*;

/// What lies deeper in a shape is tagged, since C++ compilers recurse through types.
const DEEPEST: usize = 40;

/// The functions that a call of each shape can reach.
pub(super) type Targets = FxHashMap<Shape, Vec<(Routine, FunctionId)>>;

struct Inference<'a, 'p> {
    instances: &'a Instances<'p>,
    arities: &'a [usize],
    classes: Classes<'p>,
    /// For each function that is called, the slot of its result. Those of its variables follow.
    frames: Vec<Option<Slot>>,
    tasks: Vec<(Slot, &'a Stmt<'p>)>,
    queue: VecDeque<Task>,
    is_queued: Vec<bool>,
    /// The task in hand, and its function's frame.
    task: Task,
    frame: Slot,
}

/// The unit's lists and records are numbered as the classes are, and aren't measured yet.
pub(super) fn infer(mut instances: Instances<'_>, arities: Vec<usize>) -> (Unit<'_>, Targets) {
    let mut inference = Inference {
        instances: &instances,
        arities: &arities,
        classes: Classes::new(instances.literals),
        frames: vec![None; instances.functions.len()],
        tasks: Vec::new(),
        queue: VecDeque::new(),
        is_queued: Vec::new(),
        task: 0,
        frame: 0,
    };
    let top = inference.enter(0);
    let inputs = &instances.functions[0].variables[..instances.functions[0].parameters];
    inputs.iter().zip(top + 1..).for_each(|(input, slot)| inference.classes.raise(slot, input.shape));
    inference.run();
    while inference.tag_the_deep() {
        inference.run();
    }
    let Inference { classes, frames, .. } = inference;
    for (function, frame) in instances.functions.iter_mut().zip(frames) {
        let Some(frame) = frame else {
            function.body.clear();
            continue;
        };
        function.shapes_mut(&mut |shape| *shape = classes.canonical(*shape));
        function.result = function.result.map(|_| classes.shape(frame));
        function
            .variables
            .iter_mut()
            .zip(frame + 1..)
            .for_each(|(variable, slot)| variable.shape = classes.shape(slot));
    }
    let (shapes, mut targets) = tabulate(&classes, &instances);
    targets.insert(Shape::Tagged, instances.generic);
    (Unit { functions: instances.functions, shapes, arities }, targets)
}

fn tabulate<'p>(classes: &Classes<'p>, instances: &Instances<'p>) -> (Shapes<'p>, Targets) {
    // For each class, its literals' routines. For each field, how many literals have it.
    let mut literals = vec![Vec::new(); instances.literals];
    let mut given = FxHashMap::<(usize, &str), usize>::default();
    let mut add = |class: usize, routine: Routine, names: Vec<&'p str>| {
        literals[class].push(routine);
        names.into_iter().for_each(|name| *given.entry((class, name)).or_default() += 1);
    };
    for function in &instances.functions {
        walk(&function.body, &mut |statement| {
            if let StmtKind::Generate(_, Series { source: Source::Rows(Shape::Record(class), columns), .. }, _) =
                &statement.kind
            {
                add(*class, 0, columns.iter().map(|&(name, _)| name).collect());
            }
            statement.exprs(&mut |expr| match &expr.kind {
                ExprKind::Record(Shape::Record(class), code, fields) => {
                    add(*class, code.routine, fields.iter().map(|&(name, _)| name).collect());
                }
                ExprKind::Builtin(Shape::Dict(class), ..) => add(*class, 0, vec![KEY, VALUE]),
                _ => {}
            });
        });
    }
    let (mut shapes, mut targets) = (Shapes::default(), Targets::default());
    for (number, mut routines) in literals.into_iter().enumerate() {
        let class = classes.class(number);
        shapes.elements.push(class.fields.get(ELEMENTS).map_or(Shape::Never, |&slot| classes.shape(slot)));
        let mut record = Record::default();
        if !routines.is_empty() {
            for (&name, &slot) in &class.fields {
                let (shape, given) = (classes.shape(slot), given.get(&(number, name)).copied().unwrap_or(0));
                if shape != Shape::Never || given > 0 {
                    record.fields.push(Field { name, shape, is_optional: given < routines.len() });
                }
            }
            routines.sort_unstable();
            routines.dedup();
            record.routines = routines;
            targets.insert(Shape::Record(number), class.functions.clone().into_iter().collect());
        }
        shapes.records.push(record);
    }
    (shapes, targets)
}

impl<'a, 'p> Inference<'a, 'p> {
    fn enter(&mut self, function: FunctionId) -> Slot {
        if let Some(frame) = self.frames[function] {
            return frame;
        }
        let frame = self.classes.new_slot();
        self.frames[function] = Some(frame);
        let function = &self.instances.functions[function];
        function.variables.iter().for_each(|_| _ = self.classes.new_slot());
        walk(&function.body, &mut |statement| {
            self.classes.woken.push(self.tasks.len());
            self.tasks.push((frame, statement));
            self.is_queued.push(false);
        });
        frame
    }

    fn run(&mut self) {
        loop {
            let woken = self.classes.woken.drain(..);
            self.queue.extend(woken.filter(|&task| !std::mem::replace(&mut self.is_queued[task], true)));
            let Some(task) = self.queue.pop_front() else { return };
            let (frame, statement) = self.tasks[task];
            (self.task, self.frame, self.is_queued[task]) = (task, frame, false);
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &'a Stmt<'p>) {
        match &statement.kind {
            StmtKind::Assign(target, value) => {
                let shape = self.expr(value);
                self.write(target, shape);
            }
            &StmtKind::Call(ref target, Callee::Service(service, list), ref arguments) => {
                self.service(service, list, arguments);
                target
                    .iter()
                    .zip(services::result(service, list))
                    .for_each(|(target, shape)| self.write(target, shape));
            }
            StmtKind::Call(target, callee, arguments) => self.call(target.as_ref(), *callee, arguments),
            StmtKind::Append(list, value) => {
                let (shape, list) = (self.expr(value), self.place(list));
                let element = self.within(list, None);
                self.raise(element, shape);
            }
            StmtKind::Extend(list, more) => {
                let (shape, list) = (self.expr(more), self.place(list));
                self.raise(list, shape);
                self.within(list, None);
            }
            StmtKind::Generate(target, series, _) => {
                let shape = self.series(series);
                self.write(target, shape);
            }
            StmtKind::Each(target, list, _) => {
                let list = self.place(list);
                let (_, element) = self.within(list, None);
                self.write(target, element);
            }
            StmtKind::Return(Some(value)) => {
                let shape = self.expr(value);
                self.classes.raise(self.frame, shape);
            }
            _ => statement.operands(&mut |operand| _ = self.expr(operand)),
        }
    }

    fn call(&mut self, target: Option<&Place<'p>>, callee: Callee, arguments: &[Expr<'p>]) {
        let shapes: Vec<Shape> = arguments.iter().map(|argument| self.expr(argument)).collect();
        let callees = match (callee, shapes.first()) {
            (Callee::Function(function), _) => vec![function],
            (_, Some(&Shape::Record(class))) => {
                self.classes.add_caller(class, self.task);
                self.taking(
                    shapes.len() - 1,
                    self.classes.class(class).functions.iter().map(|(&one, &other)| (one, other)),
                )
            }
            (_, Some(Shape::Tagged)) => self.taking(shapes.len() - 1, self.instances.generic.iter().copied()),
            _ => Vec::new(),
        };
        // The target is looked at even if the call always fails.
        target.inspect(|target| self.write(target, Shape::Never));
        for callee in callees {
            let (frame, function) = (self.enter(callee), &self.instances.functions[callee]);
            let given = &shapes[shapes.len() - function.parameters..];
            given.iter().zip(frame + 1..).for_each(|(&shape, slot)| self.classes.raise(slot, shape));
            // A closure is changed where it lies, so that place has its parameter's shape.
            if let (FunctionKind::Closure, Some(held)) = (function.kind, arguments.first().and_then(Expr::place)) {
                let own = self.classes.read(frame + 1, self.task);
                self.write(held, own);
            }
            let result = self.classes.read(frame, self.task);
            target.inspect(|target| self.write(target, result));
        }
    }

    fn service(&mut self, service: Service, list: Shape, arguments: &[Expr<'p>]) {
        let shapes = Vec::from_iter(arguments.iter().map(|argument| self.expr(argument)));
        if list == Shape::List(services::SETTINGS) {
            self.raise_field(services::SETTINGS, ELEMENTS, Shape::List(services::STRINGS));
            self.raise_field(services::STRINGS, ELEMENTS, Shape::Text);
        }
        match (service, list, &shapes[..]) {
            (Service::Post, Shape::List(messages), &[_, message]) => self.raise_field(messages, ELEMENTS, message),
            (Service::WriteRow, _, &[.., Shape::List(cells)]) => self.raise_field(cells, ELEMENTS, Shape::Text),
            _ => {}
        }
    }

    fn taking(&self, arity: usize, functions: impl Iterator<Item = (Routine, FunctionId)>) -> Vec<FunctionId> {
        functions.filter(|&(routine, _)| self.arities[routine] == arity).map(|(_, function)| function).collect()
    }

    fn series(&mut self, Series { source, operands }: &Series<'p>) -> Shape {
        operands.iter().for_each(|operand| _ = self.expr(operand));
        match *source {
            Source::Range => Shape::Integer,
            Source::Lines => Shape::Text,
            Source::Rows(row, ref columns) => {
                if let Shape::Record(class) = row {
                    columns.iter().for_each(|&(name, shape)| self.raise_field(class, name, shape));
                }
                row
            }
        }
    }

    fn expr(&mut self, expr: &Expr<'p>) -> Shape {
        if let ExprKind::Place(place) = &expr.kind {
            return self.place(place).1;
        }
        let mut operands = Vec::new();
        expr.operands(&mut |operand| operands.push(self.expr(operand)));
        match expr.kind {
            ExprKind::Range(Shape::List(class), _) => self.raise_field(class, ELEMENTS, Shape::Integer),
            ExprKind::List(Shape::List(class), _) => {
                operands.iter().for_each(|&element| self.raise_field(class, ELEMENTS, element));
            }
            ExprKind::Record(Shape::Record(class), code, ref fields) => {
                fields.iter().zip(&operands).for_each(|((name, _), &shape)| self.raise_field(class, name, shape));
                if code.routine != 0 {
                    self.classes.add_function(class, code);
                }
            }
            ExprKind::Binary(..) => self.classes.meet(operands[0], operands[1]),
            ExprKind::Builtin(made, builtin, _) => self.builtin(made, builtin, &operands),
            _ => {}
        }
        let mut operands = operands.into_iter();
        expr.shape(&mut |_| operands.next().unwrap_or(Shape::Never))
    }

    /// What is looked for gets the shape of what it is compared with.
    fn builtin(&mut self, made: Shape, builtin: Builtin, operands: &[Shape]) {
        match (made, builtin, operands) {
            (Shape::Dict(class), ..) => [KEY, VALUE].into_iter().for_each(|name| _ = self.classes.field(class, name)),
            (Shape::List(class), Builtin::Split, _) => self.raise_field(class, ELEMENTS, Shape::Text),
            (Shape::List(class), Builtin::Entries, &[Shape::Dict(entry)]) => {
                self.raise_field(class, ELEMENTS, Shape::Record(entry));
            }
            (_, Builtin::Has | Builtin::Remove, &[Shape::Dict(class), key]) => self.raise_field(class, KEY, key),
            (_, Builtin::Find, &[Shape::List(class), sought]) => self.raise_field(class, ELEMENTS, sought),
            _ => {}
        }
    }

    fn raise_field(&mut self, class: usize, name: &'p str, shape: Shape) {
        let slot = self.classes.field(class, name);
        self.classes.raise(slot, shape);
    }

    fn write(&mut self, target: &Place<'p>, shape: Shape) {
        let target = self.place(target);
        self.raise(target, shape);
    }

    fn raise(&mut self, (slot, _): Found, shape: Shape) {
        slot.inspect(|&slot| self.classes.raise(slot, shape));
    }

    fn look_at(&mut self, slot: Slot) -> Found {
        (Some(slot), self.classes.read(slot, self.task))
    }

    fn place(&mut self, place: &Place<'p>) -> Found {
        let root = self.look_at(self.frame + 1 + place.root);
        // A character can be read from an untagged string, but has no field and can't change.
        let last_field = place.steps.iter().rposition(|(step, _)| matches!(step, Step::Field(_)));
        let may_be_character = |depth| !place.access.changes() && last_field.is_none_or(|field| field < depth);
        place.steps.iter().enumerate().fold(root, |owner, (depth, (step, _))| match step {
            Step::Field(name) => self.within(owner, Some(name)),
            Step::Element(index) => match (self.expr(index), owner.1) {
                (key, Shape::Dict(class)) => {
                    self.raise_field(class, KEY, key);
                    self.within((None, Shape::Record(class)), Some(VALUE))
                }
                (_, Shape::Tag | Shape::Text) if may_be_character(depth) => (None, Shape::Text),
                _ => self.within(owner, None),
            },
        })
    }

    /// A field of `owner`, or its elements. An owner of another kind becomes tagged.
    fn within(&mut self, owner: Found, field: Option<&'p str>) -> Found {
        let slot = match (owner.1, field) {
            (Shape::Record(class), Some(name)) => self.classes.field(class, name),
            (Shape::List(class), None) => self.classes.field(class, ELEMENTS),
            (Shape::Never, _) => return (None, Shape::Never),
            _ => {
                self.raise(owner, Shape::Tagged);
                return (None, Shape::Tagged);
            }
        };
        self.look_at(slot)
    }

    /// Tags the slots that make a shape too deep, or a list one of itself. Says whether there were any.
    fn tag_the_deep(&mut self) -> bool {
        let (mut heights, mut deep) = (FxHashMap::default(), Vec::new());
        for class in 0..self.instances.literals {
            self.height(Shape::Record(class), &mut heights, &mut deep);
            let elements = |&slot: &Slot| match self.classes.shape(slot) {
                Shape::List(class) => self.classes.class(class).fields.get(ELEMENTS).copied(),
                _ => None,
            };
            let first = self.classes.class(class).fields.get(ELEMENTS).copied();
            let mut inner = std::iter::successors(first, elements).take(DEEPEST + 2);
            deep.extend(first.filter(|&first| inner.by_ref().skip(1).any(|slot| slot == first)));
        }
        deep.iter().for_each(|&slot| self.classes.raise(slot, Shape::Tagged));
        !deep.is_empty()
    }

    fn height(&self, shape: Shape, heights: &mut FxHashMap<usize, usize>, deep: &mut Vec<Slot>) -> usize {
        let (Shape::List(class) | Shape::Record(class) | Shape::Dict(class)) = self.classes.canonical(shape) else {
            return 0;
        };
        if let Some(&height) = heights.get(&class) {
            return height;
        }
        heights.insert(class, 0);
        let mut tallest = 0;
        for &slot in self.classes.class(class).fields.values() {
            match self.height(self.classes.shape(slot), heights, deep) {
                DEEPEST.. => deep.push(slot),
                height => tallest = tallest.max(height),
            }
        }
        heights.insert(class, tallest + 1);
        tallest + 1
    }
}

/// A place's slot, unless it is within a tagged value or none, and its shape.
type Found = (Option<Slot>, Shape);
