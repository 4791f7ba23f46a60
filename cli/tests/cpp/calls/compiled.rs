//! The functions and the calls in the code that clang generates. Nothing here comes from sysm.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox::{CLANG, Ran};

/// With no pass, nothing is inlined and a coroutine stays in one piece.
const FLAGS: &str = "-w -O0 -S -emit-llvm -gline-tables-only -Xclang -disable-llvm-passes \
    -Xclang -mno-constructor-aliases -o -";

#[derive(Clone, Debug)]
pub struct Place {
    pub file: PathBuf,
    pub line: u32,
    /// 0 for a function.
    pub column: u32,
}

pub struct Call {
    /// An index among the functions, or `None` for a call through a pointer.
    pub callee: Option<usize>,
    pub place: Option<Place>,
}

#[derive(Default)]
pub struct Function {
    pub mangled: String,
    /// With its scopes and template arguments, and without its parameters.
    pub name: String,
    pub is_defined: bool,
    /// Where its name is, unless the compiler made it up.
    pub place: Option<Place>,
    pub calls: Vec<Call>,
}

/// The functions of the unit `file`.
pub fn functions(file: &Path, directory: &Path, flags: &[String]) -> Vec<Function> {
    let mut clang = Command::new(CLANG);
    let output = clang.args(flags).args(FLAGS.split_whitespace()).arg(file).current_dir(directory).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut functions = parse(&String::from_utf8_lossy(&output.stdout), directory);
    let mangled = String::from_iter(functions.iter().map(|function| format!("{}\n", function.mangled)));
    // LLVM's demangler knows constraints, and GNU's knows conversions to a template's instantiation.
    let names = ["llvm-cxxfilt-19", "c++filt"].iter().fold(mangled, |names, demangler| {
        Ran::from(assert_cmd::Command::new(demangler).args(["-n", "-p"]).write_stdin(names).unwrap()).stdout
    });
    assert_eq!(names.lines().count(), functions.len());
    functions.iter_mut().zip(names.lines()).for_each(|(function, name)| function.name = name.into());
    functions
}

fn parse(code: &str, directory: &Path) -> Vec<Function> {
    let nodes = code.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = "));
    let mut debug = Debug { nodes: nodes.collect(), files: HashMap::new(), directory };
    let is_head = |line: &&str| line.starts_with("define ") || line.starts_with("declare ");
    let names = Vec::from_iter(code.lines().filter(is_head).filter_map(|line| globals(line).next()));
    let indices: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let (mut functions, mut lines) = (Vec::<Function>::new(), code.lines());
    while let Some(line) = lines.next() {
        if is_head(&line) {
            let (mangled, is_defined) = (names[functions.len()].into(), line.starts_with("define "));
            functions.push(Function { mangled, is_defined, place: debug.place(line), ..Function::default() });
        } else if let Some((opcode, operands)) = instruction(line)
            && !operands.contains(" asm ")
        {
            let place = debug.place(if opcode == "invoke" { lines.next().unwrap() } else { line });
            let is_callee =
                |name: &&str| [format!("@{name}("), format!("@\"{name}\"(")].iter().any(|it| line.contains(it));
            let callees = match globals(operands).find(is_callee) {
                // These call what they are given, such as a wrapper of `await_suspend`.
                Some(name) if name.starts_with("llvm.coro.await") => {
                    Vec::from_iter(globals(operands).skip(1).map(Some))
                }
                Some(name) if name.starts_with("llvm.") => Vec::new(),
                callee => vec![callee],
            };
            let calls = callees.into_iter().map(|name| name.and_then(|name| indices.get(name).copied()));
            functions.last_mut().unwrap().calls.extend(calls.map(|callee| Call { callee, place: place.clone() }));
        }
    }
    functions
}

/// The opcode and the operands of a call.
fn instruction(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix("  ")?;
    let line = if line.starts_with('%') { line.split_once(" = ")?.1 } else { line };
    let line = ["tail ", "musttail ", "notail "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
    line.split_once(' ').filter(|(opcode, _)| matches!(*opcode, "call" | "invoke"))
}

fn globals(text: &str) -> impl Iterator<Item = &str> {
    text.split('@').skip(1).filter_map(|rest| rest.trim_start_matches('"').split(['"', '(', ')', ',', ' ']).next())
}

/// The debug information.
struct Debug<'c> {
    nodes: HashMap<&'c str, &'c str>,
    files: HashMap<&'c str, PathBuf>,
    directory: &'c Path,
}

impl<'c> Debug<'c> {
    fn place(&mut self, line: &str) -> Option<Place> {
        let node = self.nodes[line.split_once("!dbg ")?.1.split([' ', ',']).next()?];
        let is_location = node.contains("!DILocation(");
        let scope = if is_location { self.nodes[field(node, "scope")?] } else { node };
        let number = |name| field(node, name).map_or(0, |it| it.parse().unwrap());
        let file = self.nodes[field(scope, "file")?];
        let path = || {
            let text = |name: &str| file.split_once(&format!("{name}: \"")).unwrap().1.split('"').next().unwrap();
            let path = self.directory.join(text("directory")).join(text("filename"));
            path.canonicalize().unwrap_or(path)
        };
        let file = self.files.entry(file).or_insert_with(path).clone();
        let is_written = number("line") > 0 && !node.contains("DIFlagArtificial") && !node.contains("DIFlagThunk");
        is_written.then(|| Place { file, line: number("line"), column: number("column") })
    }
}

fn field<'n>(node: &'n str, name: &str) -> Option<&'n str> {
    node.rsplit(['(', ',', ')']).find_map(|part| part.trim_start().strip_prefix(name)?.strip_prefix(": "))
}
