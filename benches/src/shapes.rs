//! Programs that are large in one direction each.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Shape {
    /// One body in which each statement takes the variable before
    Chain,
    /// As many variables as branches, each live across all of them
    Branches,
    /// One record whose fields are each taken, refilled and followed by a use of the whole
    Fields,
    /// Nests of 200 loops, with a variable carried around each
    Loops,
    /// Small functions in one file
    Functions,
    /// A folder of files with ten functions each
    Files,
    /// Uses after moves, in one body
    Findings,
    /// C++: strings in one function, and a chain of pointers of which each may point to all before it
    Pointers,
    /// C++: copies that are only read, in one function
    Readers,
}

#[derive(Clone, Copy)]
pub enum Language {
    SystemM,
    Cpp,
}

const LOOP_DEPTH: u32 = 200;

impl Shape {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The full size divided by `shrink`, as a multiple of ten.
    pub fn size(self, shrink: u32) -> u32 {
        let full = match self {
            Shape::Chain => 1_000_000,
            Shape::Files => 10_000,
            Shape::Pointers => 2_000,
            Shape::Readers => 20_000,
            _ => 100_000,
        };
        (full / 10 / shrink).max(1) * 10
    }

    /// What the size counts.
    pub fn unit(self) -> &'static str {
        match self {
            Shape::Chain => "statements",
            Shape::Branches => "variables and branches",
            Shape::Fields => "fields",
            Shape::Loops => "loops",
            Shape::Functions => "functions",
            Shape::Files => "files",
            Shape::Findings => "errors",
            Shape::Pointers => "strings and pointers",
            Shape::Readers => "copies",
        }
    }

    pub fn language(self) -> Language {
        match self {
            Shape::Pointers | Shape::Readers => Language::Cpp,
            _ => Language::SystemM,
        }
    }

    pub fn is_safe(self) -> bool {
        self != Shape::Findings
    }

    pub fn write(self, size: u32, path: &Path) -> io::Result<()> {
        let to_file = |path: &Path, size| {
            let mut file = BufWriter::new(File::create(path)?);
            self.write_text(&mut file, size)?;
            file.flush()
        };
        if self != Shape::Files {
            return to_file(path, size);
        }
        (0..size).try_for_each(|index| {
            let folder = path.join(format!("part{}", index / 100));
            fs::create_dir_all(&folder)?;
            to_file(&folder.join(format!("file{index}.sysm")), 10)
        })
    }

    fn write_text(self, out: &mut impl Write, size: u32) -> io::Result<()> {
        match self {
            Shape::Chain => chain(out, size),
            Shape::Branches => branches(out, size),
            Shape::Fields => fields(out, size),
            Shape::Loops => loops(out, size),
            Shape::Functions | Shape::Files => functions(out, size),
            Shape::Findings => (0..size).try_for_each(|i| writeln!(out, "x{i} = [{i}]\ny = move x{i}\nx{i}?")),
            Shape::Pointers => pointers(out, size),
            Shape::Readers => readers(out, size),
        }
    }
}

const CPP_PRELUDE: &str = "#include <string>
using std::string;
static unsigned long total;
static void keep(string s) { total += (s += '.').size(); }
static void look(const string& s) { total += s.size(); }";

fn pointers(out: &mut impl Write, size: u32) -> io::Result<()> {
    writeln!(out, "{CPP_PRELUDE}\nvoid f(unsigned n) {{\n    string s0(n, 'x');\n    const string* p0 = &s0;")?;
    (1..size).try_for_each(|i| {
        writeln!(
            out,
            "    string s{i}(n, 'x');\n    const string* p{i} = n > {i} ? p{} : &s{i};\n    look(*p{i});",
            i - 1
        )
    })?;
    (0..size).try_for_each(|i| writeln!(out, "    keep(s{i});"))?;
    writeln!(out, "}}")
}

fn readers(out: &mut impl Write, size: u32) -> io::Result<()> {
    writeln!(out, "{CPP_PRELUDE}\nvoid f(const string& source) {{")?;
    (0..size).try_for_each(|i| writeln!(out, "    string s{i} = source;\n    look(s{i});"))?;
    writeln!(out, "}}")
}

fn chain(out: &mut impl Write, size: u32) -> io::Result<()> {
    writeln!(out, "x0 = [0]")?;
    (1..size - 1).try_for_each(|i| writeln!(out, "x{i} = x{}", i - 1))?;
    writeln!(out, "x{}?", size - 2)
}

fn branches(out: &mut impl Write, size: u32) -> io::Result<()> {
    writeln!(out, "supply n")?;
    (0..size).try_for_each(|i| writeln!(out, "x{i} = [{i}]"))?;
    (0..size).try_for_each(|i| writeln!(out, "if n > {i} {{ x{i} = append(x{i}, 1) }} else {{ y = x{i} }}"))?;
    (0..size).try_for_each(|i| writeln!(out, "x{i}?"))
}

fn fields(out: &mut impl Write, size: u32) -> io::Result<()> {
    writeln!(out, "r = {{")?;
    (0..size).try_for_each(|i| writeln!(out, "    f{i} = [{i}],"))?;
    writeln!(out, "}}")?;
    (0..size).try_for_each(|i| writeln!(out, "r.f{i} = append(r.f{i}, 1)\nwhole = r"))
}

fn loops(out: &mut impl Write, size: u32) -> io::Result<()> {
    writeln!(out, "supply n")?;
    for outermost in (0..size).step_by(LOOP_DEPTH as usize) {
        let nest = outermost..size.min(outermost + LOOP_DEPTH);
        nest.clone().try_for_each(|i| writeln!(out, "x{i} = []\nwhile len(x{i}) < n {{\ny = x{i}"))?;
        nest.rev().try_for_each(|i| writeln!(out, "x{i} = append(x{i}, 1)\n}}"))?;
    }
    Ok(())
}

fn functions(out: &mut impl Write, size: u32) -> io::Result<()> {
    (0..size).try_for_each(|i| {
        writeln!(
            out,
            "fn f{i}(rows, limit) {{
    kept = []
    for row in rows {{
        if row.size > limit + {i} {{ continue }}
        kept = append(kept, row.name)
    }}
    return {{all = kept, kept = kept}}
}}"
        )
    })
}

#[cfg(test)]
mod tests {
    use sysm_base::Code;
    use sysm_calculus::Program;
    use sysm_system_m::{InferOptions, infer};

    use super::*;

    #[test]
    fn every_shape_gives_the_work_that_it_is_meant_to() {
        for (shape, code, count) in [
            (Shape::Chain, Code::LastCopy, 248),
            (Shape::Branches, Code::LastCopy, 250),
            (Shape::Fields, Code::LastCopy, 251),
            (Shape::Loops, Code::LastCopy, 250),
            (Shape::Functions, Code::LastCopy, 1000),
            (Shape::Findings, Code::UseAfterMove, 250),
        ] {
            let mut text = Vec::new();
            shape.write_text(&mut text, 250).unwrap();
            let program = Program::parse(String::from_utf8(text).unwrap()).unwrap();
            let codes: Vec<_> =
                infer(&program, &InferOptions::default()).findings.iter().map(|each| each.code).collect();
            assert_eq!(codes, vec![code; count], "{shape:?}");
        }
    }
}
