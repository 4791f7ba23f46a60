//! Edits that span files.

use rustix::process::{Pid, Signal, kill_process};

use crate::project::project;
use crate::sandbox::Sandbox;

const HEADER: &str = "#pragma once\n#include <string>\nbool is_long(std::string text);\n";
const BODY: &str = "#include \"shared.h\"\nbool is_long(std::string text) { return text.size() > 9; }\n";
const CALLER: &str = "#include \"shared.h\"\nbool test() { std::string word(20, 'a'); return is_long(word); }\n";
const FILES: [&str; 3] = ["include/shared.h", "src/body.cpp", "src/caller.cpp"];

fn with_caller(caller: &str) -> Sandbox {
    project(HEADER, &[("body.cpp", "", BODY), ("caller.cpp", "", caller)])
}

fn by_reference(text: &str) -> String {
    text.replace("(std::string text)", "(const std::string& text)")
}

fn texts(sandbox: &Sandbox) -> [String; 3] {
    FILES.map(|file| sandbox.read(file))
}

#[test]
fn a_parameter_that_is_only_read_becomes_a_reference_and_its_caller_gets_no_move() {
    let sandbox = with_caller(CALLER);
    assert_eq!(sandbox.sysm("infer -p build --signatures --write .").code, 0);
    assert_eq!(texts(&sandbox), [HEADER, BODY, CALLER].map(by_reference));
    assert!(!sandbox.path(".sysm-journal").exists());
}

#[test]
fn a_signature_stays_if_anything_may_depend_on_it() {
    let dependants = [
        "bool (*pointer)(std::string) = is_long;\n",
        "#ifdef OTHER_SYSTEM\nbool is_long(std::string text) { return true; }\n#endif\n",
        "bool broken() { return undeclared; }\n",
    ];
    for dependant in dependants {
        let sandbox = with_caller(&format!("{CALLER}{dependant}"));
        sandbox.sysm("infer -p build --signatures --write .");
        assert_eq!(texts(&sandbox)[..2], [HEADER, BODY], "{dependant}");
    }
}

#[test]
fn a_signature_stays_if_one_of_its_declarations_is_outside_the_paths() {
    let sandbox = with_caller(CALLER);
    assert_eq!(sandbox.sysm("infer -p build --signatures --write src").code, 0);
    assert_eq!(texts(&sandbox)[..2], [HEADER, BODY]);
}

#[test]
fn a_virtual_family_changes_together_or_not_at_all() {
    let header = "#include <string>\nstruct Base { virtual bool test(std::string text) const = 0; };\n";
    let derived = |name: &str, body: &str| {
        format!(
            "#include \"shared.h\"\nstruct {name} : Base {{ bool test(std::string text) const override {{ {body} }} }};
bool run_{name}(const std::string& word) {{ const Base& base = {name}(); return base.test(word); }}\n"
        )
    };
    for (body, changes) in [("return text.empty();", true), ("text += 'a'; return text.size() > 9;", false)] {
        let (one, other) = (derived("One", "return text.size() > 9;"), derived("Other", body));
        let sandbox = project(header, &[("body.cpp", "", &one), ("caller.cpp", "", &other)]);
        assert_eq!(sandbox.sysm("infer -p build --signatures --write .").code, 0);
        let expected = [header, &one, &other].map(|text| if changes { by_reference(text) } else { text.into() });
        assert_eq!(texts(&sandbox), expected);
    }
}

#[test]
fn a_signal_among_the_writes_leaves_all_edits_and_nothing_else() {
    const COUNT: usize = 40;
    let text = "#pragma once\n#include <string>\n";
    let declaration = |index| format!("int size{index}(std::string text)");
    let definition = |index| format!("#include \"{index}.h\"\n{} {{ return text.size(); }}\n", declaration(index));
    let source = format!("#include \"shared.h\"\n{}", String::from_iter((0..COUNT).map(definition)));
    let sandbox = project(text, &[("a.cpp", "", &source)]);
    for signal in [Signal::INT, Signal::TERM] {
        sandbox.write("src/a.cpp", &source);
        (0..COUNT).for_each(|index| sandbox.write(&format!("src/{index}.h"), declaration(index) + ";\n"));
        let mut run = sandbox.command("sysm", "infer --signatures --write src").spawn().unwrap();
        while run.try_wait().unwrap().is_none() && !sandbox.read("src/0.h").contains('&') {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        if run.try_wait().unwrap().is_none() {
            kill_process(Pid::from_child(&run), signal).unwrap();
        }
        run.wait().unwrap();
        let files = Vec::from_iter(std::fs::read_dir(sandbox.path("src")).unwrap().map(|entry| entry.unwrap().path()));
        assert_eq!(files.len(), COUNT + 1, "{files:?}");
        assert!(files.iter().all(|file| std::fs::read_to_string(file).unwrap().contains("const std::string&")));
    }
}
