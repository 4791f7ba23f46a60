//! The straight-line blocks of a body.

use rustc_hash::FxHashSet;
use sysm_base::Span;
use sysm_calculus::builtin::{Access, Builtin};
use sysm_calculus::scope::{Binding, Role, Scope};
use sysm_calculus::syntax::{Ask, Bid, ExprKind, Name, Stmt, StmtKind, walk_statements};
use sysm_calculus::token::Tokens;
use sysm_calculus::{Body, Program, library};

use super::expression::{Expression, ExpressionReader};
use super::place::Place;

/// Longer runs are cut, and larger statements left alone, so that time stays linear.
const MOST_STATEMENTS: usize = 24;
const MOST_PARTS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Write,
    /// An assignment by index, or with an operator.
    Update,
    Observe,
    Call,
    Return,
}

#[derive(Clone, Debug)]
pub(super) struct Statement<'p> {
    pub action: Action,
    pub span: Span,
    pub target: Option<Place<'p>>,
    /// `null` has none.
    pub value: Option<Expression<'p>>,
    /// The target's text, if the statement may be deleted.
    pub removable_target: Option<Span>,
}

/// Consecutive statements without a branch or a loop, at least one of which might be removed.
#[derive(Debug)]
pub struct Block<'p> {
    pub(super) program: &'p Program,
    pub(super) statements: Vec<Statement<'p>>,
    dead_after_return: Option<Vec<Place<'p>>>,
}

impl<'p> Block<'p> {
    /// The blocks of a body without errors. One with aliases has none.
    pub fn all_in(body: Body<'p>) -> Vec<Block<'p>> {
        let mut has_alias = body.function.iter().flat_map(|each| &each.parameters).any(|each| each.ask != Ask::Own);
        let mut lists = vec![body.statements()];
        let mut called = FxHashSet::default();
        walk_statements(body.statements(), &mut |statement| {
            lists.extend(statement.blocks().map(|block| &*block.statements));
            if let StmtKind::Call(call) = &statement.kind {
                called.insert(body.program.text(call.callee.root));
            }
            statement.walk_expressions(&mut |expr| {
                if let ExprKind::Call(call) = &expr.kind {
                    called.insert(body.program.text(call.callee.root));
                }
                has_alias |= matches!(expr.kind, ExprKind::Name(Some(keyword), _) if keyword.bid == Bid::Ref);
            });
        });
        if has_alias {
            return Vec::new();
        }
        let (program, scope) = (body.program, Scope::of(body));
        // Deleting an assignment that hides one of these would change what the name means.
        let is_global = &|name: &str| {
            program.function(name).is_some()
                || Builtin::named(name).is_some_and(|builtin| builtin.owns_its_name() || called.contains(name))
                || called.contains(name) && library::function(name).is_some()
        };
        let mut blocks = Vec::new();
        for list in lists {
            let mut run: Vec<Statement<'p>> = Vec::new();
            for statement in list {
                let read = read_statement(program, &scope, statement, is_global);
                // The prover sees a closure as a record, which it couldn't call.
                if read.iter().flat_map(|read| &read.value).any(Expression::calls_a_variable)
                    && run.iter().flat_map(|earlier| &earlier.value).any(Expression::has_closure)
                {
                    blocks.extend(Block::new(program, &scope, std::mem::take(&mut run)));
                }
                let is_last = read.as_ref().is_none_or(|read| read.action == Action::Return);
                run.extend(read);
                if is_last || run.len() == MOST_STATEMENTS {
                    blocks.extend(Block::new(program, &scope, std::mem::take(&mut run)));
                }
            }
            blocks.extend(Block::new(program, &scope, run));
        }
        blocks
    }

    fn new(program: &'p Program, scope: &Scope<'p>, statements: Vec<Statement<'p>>) -> Option<Self> {
        statements.iter().find_map(|statement| statement.removable_target)?;
        let returns = statements.last()?.action == Action::Return;
        let mut block = Block { program, statements, dead_after_return: None };
        if returns {
            let variables = block.places().into_iter().map(|place| place.variable());
            let in_frame = variables.filter(|place| role(scope, place.root) != Some(Role::Capture));
            block.dead_after_return = Some(in_frame.collect());
        }
        Some(block)
    }

    /// The text of each statement, in order.
    pub fn statements(&self) -> impl Iterator<Item = Span> {
        self.statements.iter().map(|statement| statement.span)
    }

    /// The places that it takes or writes. Demanding them right after it extends no life before it.
    pub fn places(&self) -> Vec<Place<'p>> {
        let mut places = Vec::new();
        for statement in &self.statements {
            places.extend(statement.target.clone());
            if let Some(value) = &statement.value {
                value.walk(&mut |part| {
                    if part.usage == Access::Take {
                        places.extend(part.place().cloned());
                    }
                });
            }
        }
        places.sort_unstable();
        places.dedup();
        places
    }

    /// If it ends in `return`, its variables that end with the frame: all but the captures.
    pub fn dead_after_return(&self) -> Option<&[Place<'p>]> {
        self.dead_after_return.as_deref()
    }
}

fn role(scope: &Scope<'_>, name: &str) -> Option<Role> {
    match scope.lookup(name) {
        Binding::Variable(index) => Some(scope.variables[index].role),
        _ => None,
    }
}

/// `None` for a statement that ends a block.
fn read_statement<'p>(
    program: &'p Program,
    scope: &Scope<'p>,
    statement: &'p Stmt,
    is_global: &dyn Fn(&str) -> bool,
) -> Option<Statement<'p>> {
    let (reader, span) = (ExpressionReader { program, scope }, statement.span);
    let (action, name, value) = match &statement.kind {
        StmtKind::Assign(name, value) => (Action::Write, Some(name), Some(reader.expression(value, Access::Take))),
        StmtKind::Null(name) => (Action::Write, Some(name), None),
        StmtKind::Update(update) => (Action::Update, Some(&update.name), Some(reader.update(update, span))),
        StmtKind::Observe(observed) => (Action::Observe, None, Some(reader.expression(observed, Access::Read).fixed())),
        StmtKind::Call(call) => (Action::Call, None, Some(reader.call(call, span, Access::Read))),
        StmtKind::Return(Some(value)) => (Action::Return, None, Some(reader.expression(value, Access::Take))),
        _ => return None,
    };
    let (mut parts, mut uses_self) = (name.map_or(0, |name| name.fields.len()), false);
    if let Some(value) = &value {
        value.walk(&mut |part| {
            parts += 1 + part.place().map_or(0, |place| place.fields.len());
            uses_self |= part.place().is_some_and(|place| role(scope, place.root) == Some(Role::SelfName));
        });
    }
    // The self name overlaps every capture, which places here can't express.
    if uses_self || parts > MOST_PARTS {
        return None;
    }
    let (text, pragmas) = (program.text(span), program.pragmas());
    let stays = action == Action::Update
        || value.as_ref().is_none_or(Expression::has_closure)
        || pragmas.keeps(span.start)
        || pragmas.keeps(span.end)
        || text.contains("//") && !Tokens::of(text).comments.is_empty();
    let removable_target = name.filter(|name| !stays && !is_global(program.text(name.root))).map(Name::span);
    Some(Statement { action, span, target: name.map(|name| Place::of(program, name)), value, removable_target })
}
