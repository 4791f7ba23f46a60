//! The programs in `docs/k3.md`.

use crate::sandbox::Sandbox;

#[test]
fn each_program_passes_check_and_prints_the_text_after_it() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/k3.md")).unwrap();
    let blocks = Vec::from_iter(page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')));
    let mut runs = 0;
    for (index, (_, program)) in blocks.iter().enumerate().filter(|(_, (language, _))| *language == "k3") {
        let (action, output) = match blocks.get(index + 1) {
            Some(&("text", output)) => ("run", Some(output)),
            _ => ("check", None),
        };
        let ran = Sandbox::with(&[("a.k3", program)]).sysm(&format!("{action} a.k3"));
        assert!(ran.code == 0 && output.is_none_or(|output| ran.stdout == output), "{program}{ran:?}");
        runs += usize::from(output.is_some());
    }
    assert!(runs >= 3);
}
