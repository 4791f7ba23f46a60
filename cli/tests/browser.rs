//! The profile's page, as headless Chromium builds it.

#[allow(dead_code, reason = "shared with the tests of files, which use the rest")]
#[path = "files/sandbox.rs"]
mod sandbox;

use std::env;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use sandbox::{Ran, Sandbox, TWO_COPIES, USE_AFTER_MOVE};

const BROWSERS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS: &str = "--headless --disable-gpu --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --dump-dom";

/// Only there so that a stuck browser fails the test rather than hanging it.
const PATIENCE: Duration = Duration::from_secs(300);

/// The exit status of `sysm profile`, and the page's DOM. In it, `<` always begins an element: text has `&lt;`.
fn load(name: &str, text: &str) -> (i32, String) {
    let sandbox = Sandbox::with(&[(name, text)]);
    let code = sandbox.sysm(&format!("profile {name} --html page.html")).code;

    let is_on_path =
        |name: &&str| env::split_paths(&env::var_os("PATH").unwrap()).any(|folder| folder.join(name).is_file());
    let browser = BROWSERS.into_iter().find(is_on_path).expect("no Chromium; run scripts/install-packages.sh browser");
    let mut command = sandbox.command(browser, FLAGS);
    command.arg(format!("--user-data-dir={}", sandbox.path("browser").display()));
    let page = sandbox.path("page.html");
    let is_root = page.metadata().unwrap().uid() == 0;
    command.args(is_root.then_some("--no-sandbox")).arg(page);
    let ran = Ran::from(assert_cmd::Command::from_std(command).timeout(PATIENCE).output().unwrap());
    assert!(ran.code == 0 && ran.stdout.contains("</html>"), "{ran:?}");
    (code, ran.stdout)
}

/// What stands between `start` and the next `end`.
fn between<'d>(dom: &'d str, start: &str, end: &str) -> &'d str {
    let found = dom.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    found.unwrap_or_else(|| panic!("no {start}…{end} in {dom}")).0
}

#[test]
fn the_page_leads_with_the_saving_and_the_dearest_lines() {
    let (code, dom) = load("a.sysm", TWO_COPIES);
    assert_eq!(code, 0);
    let lead = between(&dom, r#"id="lead">"#, "</div>");
    assert!(lead.starts_with("<p><code>sysm infer</code> removes 50.0% of the copying, from 8 cells to 4."), "{lead}");
    let dearest = between(&dom, r#"id="sites">"#, "</ol>");
    assert!(dearest.contains("ys = <mark>xs</mark>") && dearest.contains(">sysm infer --refs<"), "{dearest}");
    assert!(dom.find(r#"id="sites""#) < dom.find("<svg"));
}

#[test]
fn the_page_shows_equal_variants_once_and_shades_the_source() {
    let (_, dom) = load("a.sysm", TWO_COPIES);
    assert!(dom.contains("<th>written, canonical</th><th>inferred</th><th>refs</th>"));
    assert_eq!(between(&dom, "<th>memory load</th>", "</tr>"), "<td>78</td><td>36</td><td>10</td>");

    let timelines = between(&dom, r#"id="timelines">"#, "</div>");
    assert_eq!((timelines.matches("<svg").count(), timelines.matches("<polygon").count()), (3, 3));
    // The lists last 12, 8 and 4 ticks when both are copies; 8 and 4 after `infer`; and 4 with aliases.
    let lifetimes = between(&dom, r#"id="lifetimes">"#, "</div>").split("<svg").skip(1);
    assert_eq!(lifetimes.map(|chart| chart.matches("<circle").count()).collect::<Vec<_>>(), [2, 2, 1]);

    let line = |number: u32| between(&dom, &format!(r#"<tr id="L{number}""#), "</tr>");
    assert_eq!([1, 2, 3].map(|number| line(number).contains("--heat")), [false, true, true]);
    assert!(line(2).contains(">xs</mark>"));
}

#[test]
fn the_page_runs_and_fetches_nothing() {
    let (_, dom) = load("a.sysm", TWO_COPIES);
    assert!(dom.contains("default-src 'none'"));
    for fetcher in ["<script", "src=", "url(", "@import"] {
        assert!(!dom.contains(fetcher), "{fetcher}");
    }
    assert!(dom.split("href=\"").skip(1).all(|target| target.starts_with("#L") || target.starts_with("data:")));
}

#[test]
fn the_users_text_stays_text() {
    let text = "\u{feff}名前 = [\"</script><b>\"] // </script><b> &amp;\r\nкопия = 名前\r\n名前?\r\n";
    let (code, dom) = load("</script><b>имя.sysm", text);
    assert_eq!(code, 0);
    assert!(!dom.contains("<b>") && !dom.contains(['\u{feff}', '\r', '␍']), "{dom}");
    let escaped = "&lt;/script&gt;&lt;b&gt;";
    assert_eq!(between(&dom, "<title>", "</title>"), format!("Memory profile of {escaped}имя.sysm"));
    assert_eq!(between(&dom, "<h1>", "</h1>"), format!("Memory profile of <code>{escaped}имя.sysm</code>"));
    assert_eq!(between(&dom, r#"class="code">"#, "</td>"), format!("名前 = [\"{escaped}\"] // {escaped} &amp;amp;"));
    assert!(between(&dom, "копия = <mark title", "</td>").ends_with(">名前</mark>"));
    assert_eq!(dom.matches(r#"<tr id="L"#).count(), 3);
}

#[test]
fn the_page_says_what_it_leaves_out() {
    let (code, dom) = load("a.sysm", USE_AFTER_MOVE);
    assert_eq!((code, dom.matches("<svg").count()), (1, 4));
    assert!(dom.contains("can't be inferred") && dom.contains("up to its fault on line 3"), "{dom}");
    let (_, dom) = load("a.sysm", "x = [1]; y = x; z = 1 / 0");
    assert_eq!(dom.matches("up to its fault").count(), 1);
}
