//! Runs the cases that `SYSM_ONLY` chooses, and reports each one that fails.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, Once};

use rayon::iter::Either::{Left, Right};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Describing C++ recurses deeply, and a thread that has done so keeps libclang loaded.
pub static POOL: LazyLock<ThreadPool> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(64 << 20).build().unwrap());

/// Words with commas between them. A case runs if its name has one of them.
fn words() -> Option<String> {
    std::env::var("SYSM_ONLY").ok()
}

/// Whether a test may count on having seen every case.
pub fn are_all() -> bool {
    words().is_none()
}

/// What `run` gives, or its panic's message. That isn't printed, since a thread of the pool would credit another test.
fn caught<R>(run: impl FnOnce() -> R) -> Result<R, String> {
    thread_local!(static IS_CAUGHT: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CAUGHT.get() {
                print(panic);
            }
        }));
    });
    let was_caught = IS_CAUGHT.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(run));
    IS_CAUGHT.set(was_caught);
    outcome.map_err(|panic| {
        panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied()).unwrap_or_default().into()
    })
}

/// What `check` gives for each chosen case. Each has a name, and fails by a panic.
#[track_caller]
pub fn each<C: Send, R: Send>(
    cases: impl IntoIterator<Item = (String, C)>,
    check: impl Fn(&str, C) -> R + Sync,
) -> Vec<R> {
    let mut cases = Vec::from_iter(cases);
    assert!(!cases.is_empty(), "there are no cases");
    if let Some(words) = words() {
        cases.retain(|(name, _)| words.split(',').any(|word| name.contains(word)));
        assert!(!cases.is_empty(), "SYSM_ONLY={words} chooses none of this test's cases");
    }
    let count = cases.len();
    let run = |(name, case): (String, C)| caught(|| check(&name, case)).map_err(|why| format!("FAILED {name}: {why}"));
    let (results, failures): (Vec<_>, Vec<_>) =
        POOL.install(|| cases.into_par_iter().with_max_len(1).partition_map(|case| run(case).map_or_else(Right, Left)));
    assert!(failures.is_empty(), "{} of {count} cases failed\n\n{}", failures.len(), failures.join("\n\n"));
    results
}

#[test]
fn every_failing_case_is_named() {
    if are_all() {
        let cases = [("one", 1), ("two", 2), ("three", 3)].map(|(name, number)| (name.to_owned(), number));
        let told = caught(|| each(cases, |_, number| assert!(number == 2, "{number} is odd")));
        let expected = "2 of 3 cases failed\n\nFAILED one: 1 is odd\n\nFAILED three: 3 is odd";
        assert_eq!(told, Err(expected.into()));
    }
}
