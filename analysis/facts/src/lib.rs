//! What a front end says of a program with pointers. It describes, and decides nothing.
//!
//! A [`Function`] is a list of operations, cut into blocks that edges join. Operations work on
//! *objects* through *pointers*. An [`Object`] is a variable, a temporary or an allocation, together
//! with all that it owns: a list and its elements are one object. A [`Pointer`] is a name for an
//! address, and stands for every address that it is ever given.
//!
//! | [`Op`] | Meaning |
//! |---|---|
//! | `Borrow` | The pointer may hold the address of the object. |
//! | `Flow` | It may hold what another holds, or a field of that, a part, or the object around it. |
//! | `Load` | It may hold any pointer that is stored in the object at an address. |
//! | `Store` | The object at an address may keep a pointer. Storing in [`Object::WORLD`] keeps it for good. |
//! | `Read` | The value at an address may be needed. |
//! | `Write` | It may be needed, and may change. |
//! | `Refill` | It is replaced, and nothing of the old value is needed. |
//! | `Destroy` | It ends. |
//! | `End` | A variable has gone out of scope, so no pointer to it is used again. |
//! | `Copy` | One object gets the value of another. With a [`Site`], this might become a move. |
//! | `Move` | As a copy, and pointers into the first may now lead into the second. |
//! | `Alias` | From here, a variable might be a reference to the object that it was copied from. |
//! | `Identify` | An address is looked at, which tells an object from its copy. |
//! | `Call` | All that the arguments reach may be read, and the callee's [`Summary`] happens. Unless that is a model, the world may be read too. |
//! | `Unknown` | Anything: all that the pointer reaches may be read, changed and kept. |
//! | `Fact` | Every run that gets here meets a condition, or gives an integer a value. No other operation changes one. |
//! | `Hint` | Nothing. It serves to find uses after a move, and never allows an edit. |
//!
//! `sysm-loans` finds what each pointer may reach, and `sysm-theories` checks that [`Certificate`].
//! The example `toy_front_end` of `sysm-cpp-project` takes a small language through both.
//!
//! ```
//! use sysm_base::Span;
//! use sysm_facts::{Builder, Op, Program, Site, Symbol, Unit, Variable};
//!
//! // `a = …; b = a;`
//! let (mut function, text) = (Builder::new(Symbol::named("main"), "main", 0), Symbol::named("text"));
//! let [a, b] = ["a", "b"].map(|name| function.local(Variable::new(name, text, Span::default())).1);
//! let site = Some(function.site(Site::new(Span::new(4, 5), "text")));
//! function.push(Op::Copy { from: a, to: b, site, has_pointers: false }, Span::new(0, 5));
//! let mut unit = Unit::default();
//! unit.functions.push(function.finish(Span::new(0, 6)));
//! let mut program = Program::default();
//! assert_eq!(program.add(unit).len(), 1);
//! ```

mod body;
mod builder;
mod call;
mod certificate;
mod expand;
mod function;
mod hint;
mod index;
mod locations;
mod memo;
mod observers;
mod ownership;
mod program;
mod seals;
mod site;
mod solution;
mod sources;
mod summary;
mod symbol;
mod touches;
mod unit;
mod unknown;

pub use body::Body;
pub use builder::{Builder, Label};
pub use call::{Argument, Call, Callee, Depth, Passing, Target};
pub use certificate::Certificate;
pub use expand::{Expanded, Step};
pub use function::{Block, Field, Function, Member, Need, Op, Path, Region, Storage, Variable};
pub use hint::{Hint, Invoker, Number};
pub use index::{FieldId, Object, Pointer, SiteId};
pub use locations::{Location, Locations};
pub use memo::{Memo, Table};
pub use ownership::{Leaks, Ownership};
pub use program::{FunctionId, Premises, Program};
pub use seals::{Seal, Seals};
pub use site::{Accepted, BadDoubt, Cover, Hazard, Share, Site};
pub use solution::{Place, Solution};
pub use summary::{Effect, Inferred, Level, Node, Summary};
pub use symbol::{Parameter, Symbol};
pub use touches::Touches;
pub use unit::{OwnershipFact, Type, Unit};
