//! The variables of one running body.

use std::collections::BTreeMap;

use sysm_calculus::Program;
use sysm_calculus::syntax::{Name, Stmt, StmtKind};

use super::loans::{Loan, Loans};
use super::value::{Fault, Shallow, Value};

/// The variable that holds the running function's own value. No program can spell it.
pub(super) const CLOSURE: &str = "<closure>";

pub(super) struct Frame<'p> {
    /// The text that the body stands in.
    pub program: &'p Program,
    /// The path that each variable stands for: a capture is a field of [`CLOSURE`].
    paths: BTreeMap<&'p str, Vec<&'p str>>,
    /// A record of all the variables.
    store: Value<'p>,
    pub loans: Loans<'p>,
    /// How many cells were duplicated to make `fwd` parameters owners.
    pub cells_copied: u64,
}

impl<'p> Frame<'p> {
    /// A frame in which every variable that `body` assigns is a hole.
    pub fn new(program: &'p Program, body: &'p [Stmt]) -> Self {
        let mut frame = Frame {
            program,
            paths: BTreeMap::new(),
            store: Shallow::Unit.into(),
            loans: Loans::default(),
            cells_copied: 0,
        };
        frame.declare_assigned(body);
        frame
    }

    fn declare_assigned(&mut self, statements: &'p [Stmt]) {
        for statement in statements {
            match &statement.kind {
                StmtKind::Assign(name, _) | StmtKind::Null(name) if name.fields.is_empty() => {
                    self.declare(self.program.text(name.root), Shallow::Hole.into());
                }
                StmtKind::For(variable, _) => self.declare(self.program.text(*variable), Shallow::Hole.into()),
                _ => {}
            }
            statement.blocks().for_each(|block| self.declare_assigned(&block.statements));
        }
    }

    pub fn declare(&mut self, variable: &'p str, value: Value<'p>) {
        self.store.dependents.insert(variable, value);
        self.bind(variable, vec![variable]);
    }

    pub fn bind(&mut self, variable: &'p str, path: Vec<&'p str>) {
        self.paths.insert(variable, path);
    }

    pub fn has(&self, variable: &str) -> bool {
        self.paths.contains_key(variable)
    }

    fn path(&self, name: &Name) -> Result<Vec<&'p str>, Fault> {
        let root = self.paths.get(self.program.text(name.root)).ok_or(Fault::Hole)?;
        Ok(root.iter().copied().chain(name.fields.iter().map(|&field| self.program.text(field))).collect())
    }

    /// The value at `path`, which may be a hole but may not lie below one.
    pub fn find(&mut self, path: &[&'p str]) -> Result<&mut Value<'p>, Fault> {
        path.iter().try_fold(&mut self.store, |owner, segment| {
            if owner.is_hole() { Err(Fault::Hole) } else { owner.dependents.get_mut(segment).ok_or(Fault::Error) }
        })
    }

    pub fn intact(&mut self, name: &Name) -> Result<&mut Value<'p>, Fault> {
        let value = self.find(&self.path(name)?)?;
        if value.is_intact() { Ok(value) } else { Err(Fault::Hole) }
    }

    /// What `ref name` refers to.
    pub fn loan(&self, name: &Name) -> Result<Loan<'p>, Fault> {
        Ok(self.loans.of(self.path(name)?))
    }

    /// The intact value at `name`, to be moved, called or changed by index.
    pub fn owned(&mut self, name: &Name) -> Result<&mut Value<'p>, Fault> {
        let path = self.path(name)?;
        self.own(path[0])?;
        self.invalidate_aliases(&path);
        self.intact(name)
    }

    fn own(&mut self, variable: &'p str) -> Result<(), Fault> {
        if self.loans.forwarded.remove(variable) {
            self.cells_copied += self.find(&[variable])?.cells();
        }
        if self.loans.aliases.contains_key(variable) { Err(Fault::Hole) } else { Ok(()) }
    }

    fn invalidate_aliases(&mut self, changed: &[&'p str]) {
        for alias in self.loans.invalidate_aliases(changed) {
            self.store.dependents.insert(alias, Shallow::Hole.into());
        }
    }

    /// With a `loan`, `name` is a whole variable and becomes an alias.
    pub fn write(&mut self, name: &Name, value: Value<'p>, loan: Option<Loan<'p>>) -> Result<(), Fault> {
        let path = self.path(name)?;
        if let [variable] = path[..] {
            self.loans.forwarded.remove(variable);
            self.loans.aliases.remove(variable);
            if let Some(loan) = loan {
                self.loans.aliases.insert(variable, loan);
            }
        } else {
            self.own(path[0])?;
        }
        let (last, above) = path.split_last().expect("a path has a root");
        let owner = self.find(above)?;
        if owner.is_hole() {
            return Err(Fault::Hole);
        }
        owner.dependents.insert(last, value);
        self.invalidate_aliases(&path);
        Ok(())
    }
}
