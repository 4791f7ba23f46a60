//! A front end for a language of five statements, which gets its moves inferred and proved.
//!
//! ```text
//! new x       x is a fresh value
//! copy y x    y gets a copy of x
//! point p x   p points to x
//! show x      x is printed
//! peek p      what p points to is printed
//! ```

use std::collections::HashMap;

use sysm_base::Span;
use sysm_cpp_project::{Prover, Wishes};
use sysm_facts::{Builder, Function, Need, Op, Pointer, Program, Site, Symbol, Unit, Variable};
use sysm_loans::Analysis;
use sysm_theories::Checker;

const TEXT: &str = "\
new a
new b
point p a
copy c a
copy d b
peek p
copy e a
show c
";

fn describe(text: &str) -> Function {
    let (mut function, value) = (Builder::new(Symbol::named("main"), "main", 0), Symbol::named("value"));
    let (mut variables, mut offset) = (HashMap::<&str, Pointer>::new(), 0);
    for line in text.lines() {
        let span = Span::new(offset, offset + line.len() as u32);
        offset = span.end + 1;
        let (verb, names) = line.split_once(' ').expect("a statement has a verb and names");
        let address =
            |name| *variables.entry(name).or_insert_with(|| function.local(Variable::new(name, value, span)).1);
        let op = match (verb, &names.split(' ').map(address).collect::<Vec<_>>()[..]) {
            ("new", &[at]) => Op::Refill { at, ty: value },
            ("copy", &[to, from]) => {
                Op::Copy { from, to, site: Some(function.site(Site::new(span, "value"))), has_pointers: true }
            }
            ("point", &[at, value]) => Op::Store { at, value },
            ("show", &[at]) => Op::Read { at, need: Need::Possible },
            ("peek", &[pointer]) => Op::Read { at: function.load(pointer, span), need: Need::Possible },
            _ => panic!("`{line}` is no statement"),
        };
        function.push(op, span);
    }
    function.finish(Span::new(0, offset))
}

/// The statements of `text` whose copies can be moves.
fn moves(text: &str) -> Vec<&str> {
    let (mut unit, mut program) = (Unit::default(), Program::default());
    unit.functions.push(describe(text));
    let main = program.add(unit)[0];
    let analysis = Analysis::of(&program);
    let checker = Checker::new(&program, &analysis.certificate);
    let edits = Prover { analysis: &analysis, checker: Some(&checker) }.edits(main, &Wishes::default());
    let spans = edits.moves.iter().map(|site| program.function(main).sites[site.index()].span);
    spans.map(|span| &text[span.start as usize..span.end as usize]).collect()
}

fn main() {
    moves(TEXT).iter().for_each(|statement| println!("proved: `{statement}` can be a move"));
}

#[test]
fn a_copy_moves_once_no_pointer_needs_its_source() {
    assert_eq!(moves(TEXT), ["copy d b", "copy e a"]);
}
