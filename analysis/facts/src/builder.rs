//! How front ends make functions.

use sysm_base::Span;
use sysm_base::flow::{Bounds, Scalar};

use crate::{
    Block, Field, FieldId, Function, Number, Object, Op, Path, Pointer, Region, Site, SiteId, Storage, Symbol, Variable,
};

/// Somewhere to jump to, which may not be placed yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(u32);

/// Builds a [`Function`] in the order of the text. Operations go at the end of the current block.
#[derive(Debug)]
pub struct Builder {
    function: Function,
    /// The block of each label that has been placed.
    labels: Vec<Option<u32>>,
    edges: Vec<(usize, Label)>,
    open_regions: Vec<usize>,
}

impl Builder {
    /// A function that takes `slots` arguments, the first of which is for its result.
    pub fn new(symbol: Symbol, name: &str, slots: usize) -> Self {
        let outside = Variable::new("", Symbol::ANY, Span::default()).stored(Storage::Outside);
        let mut function = Function {
            symbol,
            name: name.into(),
            span: Span::default(),
            slots,
            is_exported: true,
            unread_callers: Vec::new(),
            pointers: slots,
            objects: vec![outside; Object::of_slot(slots)[0].index()],
            fields: Vec::new(),
            ops: Vec::new(),
            blocks: vec![Block { ops: 0..0, successors: Vec::new() }],
            unordered: Vec::new(),
            sites: Vec::new(),
            numbers: Vec::new(),
            regions: Vec::new(),
            statements: Vec::new(),
        };
        if slots > 0 {
            function.objects[Object::of_slot(0)[0].index()].storage = Storage::Temporary;
        }
        Builder { function, labels: Vec::new(), edges: Vec::new(), open_regions: Vec::new() }
    }

    pub fn function(&self) -> &Function {
        &self.function
    }

    /// Describes the object that the argument in `slot` points to, and gives its address.
    pub fn parameter(&mut self, slot: usize, variable: Variable) -> (Object, Pointer) {
        let object = Object::of_slot(slot)[0];
        self.function.objects[object.index()] = variable;
        (object, Pointer(slot as u32))
    }

    /// A new object, and its address.
    pub fn local(&mut self, variable: Variable) -> (Object, Pointer) {
        let (object, span) = (Object(self.function.objects.len() as u32), variable.span);
        self.function.objects.push(variable);
        (object, self.borrow(object, span))
    }

    pub fn variable_mut(&mut self, object: Object) -> &mut Variable {
        &mut self.function.objects[object.index()]
    }

    /// A new pointer, which holds nothing yet.
    pub fn pointer(&mut self) -> Pointer {
        self.function.pointers += 1;
        Pointer(self.function.pointers as u32 - 1)
    }

    pub fn borrow(&mut self, object: Object, span: Span) -> Pointer {
        self.define(span, |into| Op::Borrow { into, object })
    }

    /// What `path` leads to from `from`.
    pub fn follow(&mut self, from: Pointer, path: Path, span: Span) -> Pointer {
        self.define(span, |into| Op::Flow { into, from, path })
    }

    /// The pointers that are stored at `from`.
    pub fn load(&mut self, from: Pointer, span: Span) -> Pointer {
        self.define(span, |into| Op::Load { into, from })
    }

    fn define(&mut self, span: Span, op: impl FnOnce(Pointer) -> Op) -> Pointer {
        let into = self.pointer();
        self.push(op(into), span);
        into
    }

    pub fn field(&mut self, field: Field) -> FieldId {
        let fields = &mut self.function.fields;
        let index = fields.iter().position(|known| known.symbol == field.symbol).unwrap_or_else(|| {
            fields.push(field);
            fields.len() - 1
        });
        FieldId(index as u32)
    }

    /// Adds a site, for one operation to name.
    pub fn site(&mut self, site: Site) -> SiteId {
        self.function.sites.push(site);
        SiteId(self.function.sites.len() as u32 - 1)
    }

    pub fn site_mut(&mut self, site: SiteId) -> &mut Site {
        &mut self.function.sites[site.index()]
    }

    /// Adds a number. Their indices count down, so that none is a variable of the function's exact facts.
    pub fn number(&mut self, depends_on: Vec<Pointer>, is_count: bool) -> Scalar {
        let bounds = is_count.then_some(Bounds { least: 0, greatest: u64::MAX });
        let scalar = Scalar { index: u32::MAX - self.function.numbers.len() as u32, bounds };
        self.function.numbers.push(Number { scalar, depends_on });
        scalar
    }

    pub fn push(&mut self, op: Op, span: Span) {
        self.function.ops.push((op, span));
        let end = self.position();
        if let Some(block) = self.function.blocks.last_mut() {
            block.ops.end = end;
        }
    }

    /// Puts `op` instead of the one at `position`.
    pub fn replace(&mut self, position: u32, op: Op) {
        self.function.ops[position as usize].0 = op;
    }

    /// The index that the next operation will have.
    pub fn position(&self) -> u32 {
        self.function.ops.len() as u32
    }

    /// Says that the operations between each two of these positions may run before or after the others.
    pub fn unordered(&mut self, mut bounds: Vec<u32>, is_unspecified: bool) {
        bounds.dedup();
        if bounds.len() > 2 {
            self.function.unordered.push((bounds, is_unspecified));
        }
    }

    /// Says that the operations from here on belong to this statement.
    pub fn statement(&mut self, span: Span) {
        self.function.statements.push((self.position(), span));
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() as u32 - 1)
    }

    /// Puts `label` here. The current block runs on into it.
    pub fn place(&mut self, label: Label) {
        self.labels[label.0 as usize] = Some(self.function.blocks.len() as u32);
        self.jump(label);
    }

    /// Control may go to `label` from here, or go on.
    pub fn branch(&mut self, label: Label) {
        self.edges.push((self.function.blocks.len() - 1, label));
        self.split();
    }

    /// Control goes to `label`. What follows is unreachable until a label is placed.
    pub fn jump(&mut self, label: Label) {
        self.edges.push((self.function.blocks.len() - 1, label));
        self.end_path();
    }

    /// Control goes nowhere from here.
    pub fn end_path(&mut self) {
        let start = self.position();
        self.function.blocks.push(Block { ops: start..start, successors: Vec::new() });
    }

    fn split(&mut self) {
        let next = self.label();
        self.place(next);
    }

    /// Opens a branch or a loop, introduced by the text `head`.
    pub fn enter_region(&mut self, is_loop: bool, head: Span) {
        self.split();
        let start = self.function.blocks.len() as u32 - 1;
        self.open_regions.push(self.function.regions.len());
        self.function.regions.push(Region { blocks: start..start, head, is_loop });
    }

    /// Closes the innermost branch or loop.
    pub fn leave_region(&mut self) {
        if let Some(region) = self.open_regions.pop() {
            self.function.regions[region].blocks.end = self.function.blocks.len() as u32;
        }
        self.split();
    }

    /// Says that no other unit can call the function.
    pub fn hide(&mut self) {
        self.function.is_exported = false;
    }

    /// Says that code that wasn't read may call the function, if the program has any of these traits.
    pub fn expose(&mut self, traits: impl IntoIterator<Item = Symbol>) {
        self.function.unread_callers.extend(traits);
    }

    /// The function, whose text is `span`. A jump to a label that was never placed leaves it.
    pub fn finish(mut self, span: Span) -> Function {
        for (from, label) in self.edges {
            self.function.blocks[from].successors.extend(self.labels[label.0 as usize]);
        }
        Function { span, ..self.function }
    }
}
