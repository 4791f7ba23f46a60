//! Deep recursion, deep values and exhausted memory.

use crate::built::{Built, assert_says};

const MEMORY: &[&str] = &["error[fault]: the run needs more memory", "`--max-memory`"];

#[test]
fn recursion_goes_as_deep_as_the_limits_allow() {
    let built = Built::of(
        "supply n
fn depth(n) {
    if n == 0 { return 0 }
    below = depth(n - 1)
    if below < 0 { below? }
    return below + 1
}
d = depth(n)
d?
",
    );
    assert_eq!(built.run(&["--input", "n=4000000"]).stdout, "d = 4000000\n");
    assert_says(&built.run(&["--input", "n=-1"]), 1, &["depth limit of 5000000", "a.sysm:4", "`--max-depth`"]);
    assert_says(&built.run_as_the_machine(&["--input", "n=9", "--max-depth", "10"]), 0, &[]);
    assert_says(&built.run_as_the_machine(&["--input", "n=10", "--max-depth", "10"]), 1, &["depth limit of 10"]);
    let unbounded = ["--input", "n=-1", "--max-depth", "18446744073709551615", "--max-memory", "8"];
    assert_says(&built.run_as_the_machine(&unbounded), 1, MEMORY);
}

/// Each way's empty value, and what it prints before and after the value that it wraps.
const WRAPPERS: [(&str, &str, &str); 5] = [
    ("{}", "{next = ", "}"),
    ("{}", "{first = ", ", second = {}}"),
    ("[]", "[", "]"),
    ("{}", "{items = [", "]}"),
    ("0", "[0, {tagged = ", "}]"),
];

#[test]
fn deep_values_are_built_copied_printed_and_freed() {
    let mut program = String::from("supply way, n\n");
    for (way, (empty, before, after)) in WRAPPERS.iter().enumerate() {
        program += &format!(
            "if way == {way} {{
    deep = {empty}
    for i in range(n) {{ deep = {before}deep{after} }}
    twice = [deep, deep]
    twice?
}}
"
        );
    }
    let built = Built::of(&(program + "way?\n"));
    for (way, (empty, before, after)) in WRAPPERS.iter().enumerate() {
        let run = |n: usize, memory: &str| {
            built.run(&[&format!("--input=way={way}"), &format!("--input=n={n}"), "--max-memory", memory])
        };
        // The last two nest twice in each round.
        let n = if way < 3 { 4_000_000 } else { 2_000_000 };
        let (ran, deep) = (run(n, "1024"), before.repeat(n) + empty + &after.repeat(n));
        assert_eq!((ran.code, &*ran.stderr), (0, ""), "{way}");
        assert!(ran.stdout == format!("twice = [{deep}, {deep}]\nway = {way}\n"), "{way}");
        assert_says(&run(n, "16"), 1, MEMORY);
    }
}

#[test]
fn exhausted_memory_is_a_fault() {
    let built = Built::of(
        r#"supply way
way?
xs = [1]
text = "ab"
tree = {}
if way == 0 { xs = range(9223372036854775807) }
while way == 1 { xs = concat(xs, xs) }
while way == 2 { text = text + text }
while way == 3 { tree = {left = tree, right = tree} }
xs?
text?
tree?
"#,
    );
    for way in 0..4 {
        let ran = built.run_as_the_machine(&["--input", &format!("way={way}"), "--max-memory", "16"]);
        assert_says(&ran, 1, MEMORY);
        assert_says(&ran, 1, &["16 MiB", &format!("a.sysm:{}\n", 6 + way)]);
    }
    assert_says(&built.run_as_the_machine(&["--input", "way=4", "--max-memory", "0"]), 1, MEMORY);
    assert_says(&built.run_as_the_machine(&["--input", "way=4", "--max-memory", "18446744073709551615"]), 0, &[]);
}
