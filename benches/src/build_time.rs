//! How the processor time of `sysm build` grows with the program. A ratio near 4 is linear.

use std::fs;

use anyhow::Result;
use clap::ValueEnum;

use crate::measure::{Sysm, grouped};

const LINES: [u32; 3] = [1_000, 4_000, 16_000];
const DEEPEST: u32 = 166;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Form {
    /// One top level of arithmetic and tests
    Scalars,
    /// One top level that copies and changes records, lists and strings
    Values,
    /// The same, within one loop
    Repeated,
    /// The same, in a program that may meet holes
    Holes,
    /// One top level of short loops
    Loops,
    /// Small functions, each called once
    Functions,
    /// Functions that each call the one before
    Calls,
    /// One function with a chain of `else if`
    Branches,
    /// Deep nests of branches and loops
    Nests,
    /// One list literal, with a record on each line
    List,
    /// One record literal, with a list on each line
    Record,
    /// One string literal, of as many lines
    String,
}

impl Form {
    /// A program of about so many lines.
    fn program(self, lines: u32) -> String {
        let repeat = |each: u32, text: &dyn Fn(u32, u32) -> String| {
            (0..lines / each).map(|i| text(i, i + 1)).collect::<String>()
        };
        let body = match self {
            Form::Scalars => {
                let step = |i, j| format!("x{j} = (x{i} * 31 + {i}) % 1009\nif x{j} == 7 {{ x{j}? }}\n");
                format!("x0 = n + 1\n{}", repeat(2, &step))
            }
            Form::Values | Form::Repeated | Form::Holes => {
                let steps = repeat(4, &|i, j| {
                    format!(
                        "r{j} = r{i}\nr{j}.items = append(r{j}.items, {i})\nr{j}.name = r{i}.name + \"b\"\n\
                         if len(r{i}.items) == n {{ r{i}? }}\n"
                    )
                });
                let (before, after) = match self {
                    Form::Repeated => ("for round in range(n) {\n", "}\n"),
                    Form::Holes => ("", "if n == 1 { never? } // sysm: allow\n"),
                    _ => ("", ""),
                };
                format!("r0 = {{items = xs, name = \"a\"}}\n{before}{steps}{after}")
            }
            Form::Loops => repeat(5, &|i, _| {
                format!("ys = []\nfor x in xs {{\nys = append(ys, x + {i})\n}}\nif len(ys) == n {{ xs = ys }}\n")
            }),
            Form::Functions => repeat(5, &|i, _| {
                format!("fn f{i}(xs) {{\nif len(xs) == {i} {{ xs = append(xs, 1) }}\nreturn xs\n}}\nxs = f{i}(xs)\n")
            }),
            Form::Calls => {
                let link = |i, j| format!("fn f{j}(xs) {{\nys = append(xs, {i})\nreturn f{i}(ys)\n}}\n");
                format!("fn f0(xs) {{ return xs }}\n{}xs = f{}(xs)\n", repeat(4, &link), lines / 4)
            }
            Form::Branches => {
                let arms = repeat(2, &|i, _| format!("if k == {i} {{\nreturn [k, {i}]\n}} else "));
                format!("fn pick(k) {{\n{arms}{{ return [] }}\n}}\nxs = pick(n + 1)\n")
            }
            Form::Nests => {
                let open = |depth| match depth % 4 {
                    0 => "for i in range(len(xs) % 2) {\nxs = append(xs, i)\n",
                    _ => "if len(xs) > 0 {\nxs = append(xs, 1)\n",
                };
                let nest = (0..DEEPEST).map(open).collect::<String>() + &"}\n".repeat(DEEPEST as usize);
                repeat(3 * DEEPEST, &|_, _| nest.clone())
            }
            Form::List => {
                format!("xs = [\n{}]\n", repeat(1, &|i, _| format!("{{name = \"row {i}\", parts = [{i}, 1]}},\n")))
            }
            Form::Record => format!("xs = {{\n{}}}\n", repeat(1, &|i, _| format!("f{i} = [{i}],\n"))),
            Form::String => format!("xs = \"{}\"\n", repeat(1, &|i, _| format!("line {i} of a long text\\n"))),
        };
        // A program whose input is used as an integer would be compiled in two versions.
        format!("supply text\nn = len(text)\nxs = [n + 1]\n{body}xs?\n")
    }
}

/// Each is built once, since that takes long.
pub fn table(sysm: &Sysm, forms: &[Form], shrink: u32) -> Result<()> {
    let sizes = LINES.map(|lines| lines / shrink);
    let [small, middle, large] = sizes.map(|lines| grouped(lines.into()));
    println!("| Form | {small} lines | {middle} lines | {large} lines | Memory | `--emit cpp` |");
    println!("|---|--:|--:|--:|--:|--:|");
    let (source, output) = (sysm.scratch("form.sysm"), sysm.scratch("form"));
    for form in forms {
        let build = |lines, arguments: &[&str]| {
            fs::write(&source, form.program(lines))?;
            sysm.run_command(sysm.command(arguments, &source).arg("-o").arg(&output), 0)
        };
        let mut costs = Vec::new();
        for lines in sizes {
            costs.push([build(lines, &["build"])?, build(lines, &["build", "--emit", "cpp"])?]);
        }
        let growth = |size: usize, which: usize| {
            let [before, now] = [size - 1, size].map(|size| costs[size][which].processor_seconds);
            format!("{now:.2} s ({:.1}×)", now / before)
        };
        println!(
            "| `{}` | {:.2} s | {} | {} | {:.0} MB | {} |",
            format!("{form:?}").to_lowercase(),
            costs[0][0].processor_seconds,
            growth(1, 0),
            growth(2, 0),
            costs[2][0].megabytes,
            growth(2, 1),
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use sysm_calculus::Program;

    use super::*;

    #[test]
    fn every_form_is_a_program_of_about_its_length() {
        for form in Form::value_variants() {
            let text = form.program(1000);
            let lines = text.replace("\\n", "\n").lines().count();
            assert!((990..1020).contains(&lines), "{form:?} has {lines} lines");
            assert!(Program::parse(text).unwrap().resolve().is_ok(), "{form:?}");
        }
    }
}
