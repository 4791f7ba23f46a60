//! The conformance programs, through the binary.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value};

use crate::sandbox::Sandbox;

#[test]
fn check_and_infer_give_the_expected_results() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance");
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let cases: Map<String, Value> = serde_json::from_str(&read("expected.json")).unwrap();
    assert!(cases.len() > 30);
    for (name, expected) in cases {
        let original = read(&name);
        let sandbox = Sandbox::with(&[("a.sysm", &original)]);
        let is_safe = expected["safe"].as_bool().unwrap();
        let checked = sandbox.sysm("check a.sysm");
        assert_eq!(checked.code, i32::from(!is_safe), "{name}: {checked:?}");

        let inferred = sandbox.sysm("infer --write a.sysm");
        assert_eq!((inferred.code, inferred.stdout), (checked.code, checked.stdout), "{name}");
        if is_safe {
            if let Some(text) = expected["inferred"].as_str() {
                assert_eq!(sandbox.read("a.sysm"), text, "{name}");
            }
            assert_eq!(sandbox.sysm("infer --check a.sysm").code, 0, "{name} is not settled by one run");
        } else {
            assert_eq!(sandbox.read("a.sysm"), original, "{name}");
        }
    }
}
