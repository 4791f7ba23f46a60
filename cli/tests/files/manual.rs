//! The examples in `docs/diagnostics.md`, and the shell completions.

use sysm_base::Code;

use crate::sandbox::Sandbox;

#[test]
fn each_code_has_a_wrong_example_and_a_right_one() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/diagnostics.md")).unwrap();
    for code in Code::ALL {
        let (name, severity) = (code.name(), code.severity().name());
        let section = page.split("\n## ").find_map(|section| section.strip_prefix(&format!("{name}\n\n")));
        let section = section.unwrap_or_else(|| panic!("{name} has no section"));
        assert!(section.to_lowercase().starts_with(severity), "{name} is a {severity}");
        let blocks: Vec<_> =
            section.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect();
        let (pairs @ [_, ..], []) = blocks.as_chunks() else { panic!("the examples of {name} aren't in pairs") };
        for [(language, wrong), (_, right)] in pairs {
            let command = wrong.lines().next().unwrap().strip_prefix("// sysm ").unwrap();
            let file = format!("a.{language}");
            let run = |text| Sandbox::with(&[(&file, text)]).sysm(&format!("{command} {file}"));
            let (wrong, right) = (run(wrong), run(right));
            assert!(format!("{}{}", wrong.stdout, wrong.stderr).contains(&format!("[{name}]: ")), "{name}: {wrong:?}");
            assert!(right.code == 0 && !right.stdout.contains("]: "), "{name}: {right:?}");
        }
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let sandbox = Sandbox::with(&[]);
    let script = sandbox.sysm("completions bash").stdout;
    let complete = |words: &str, last: &str, before: &str| {
        let call = format!("COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _sysm sysm {last} {before}");
        sandbox.pipe("bash", "", &format!("{script}\n{call}\necho \"${{COMPREPLY[@]}}\"")).stdout
    };
    assert_eq!(complete("sysm c", "c", "sysm"), "check completions\n");
    assert_eq!(complete("sysm infer --wr", "--wr", "infer"), "--write --write-baseline\n");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(sandbox.sysm(&format!("completions {shell}")).stdout.contains("unsafe-fixes"), "{shell}");
    }
}
