//! The programs of `examples/k3`, against answers that were found without K3.

use std::collections::BTreeMap;

use super::project::{Project, Way};
use crate::tpch::data;

/// The fields of System M's answers, in the order of K3's columns.
const QUERIES: [(u32, &str); 2] = [
    (
        1,
        "l_returnflag l_linestatus sum_qty sum_base_price sum_disc_price sum_charge avg_qty avg_price avg_disc count_order",
    ),
    (6, "revenue"),
];

/// Sorted rows, with numbers to the cent.
fn rounded<'a>(rows: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Vec<Vec<String>> {
    let cell = |text: &str| text.parse().map_or(text.trim_matches('"').into(), |number: f64| format!("{number:.2}"));
    let mut rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.map(cell))));
    rows.sort();
    rows
}

fn known_answer(query: u32, fields: &str) -> Vec<Vec<String>> {
    let (_, rest) = include_str!("../tpch-answers.txt").split_once(&format!("# {query}\n")).unwrap();
    let cell =
        |row: &'static str, field| row.split_once(&format!("{field} = ")).unwrap().1.split([',', '}']).next().unwrap();
    let rows = rest.lines().take_while(|line| !line.starts_with('#'));
    rounded(rows.map(|row| fields.split(' ').map(move |field| cell(row, field))))
}

#[test]
fn the_queries_give_the_answers_of_system_m_on_one_peer_and_on_two() {
    let (project, items) = (Project::new(), data().read("lineitem.tbl"));
    let (front, back) = items.split_at(items[..items.len() / 2].rfind('\n').unwrap() + 1);
    let two = "me: 127.0.0.1:1\nrole: start\nfiles: front.tbl\n---\nme: 127.0.0.1:2\nrole: start\nfiles: back.tbl\n";
    for (name, text) in [("front.tbl", front), ("back.tbl", back), ("two.yaml", two)] {
        project.sandbox.write(&format!("examples/{name}"), text);
    }
    let (one, two) = (["--input", "files=[front.tbl, back.tbl]"], ["--peers", "two.yaml"]);
    for (query, fields) in QUERIES {
        let path = format!("examples/q{query}.k3");
        let (machine, threads) = (project.prepare(&path, Way::Machine), project.prepare(&path, Way::Threads));
        // The items alone would need more memory.
        let streamed = |peers: [&str; 2]| threads.output(&[&peers[..], &["--max-memory", "1"]].concat());
        for output in [machine.output(&one), machine.output(&two), streamed(one), streamed(two)] {
            assert_eq!(rounded(output.lines().map(|row| row.split('|'))), known_answer(query, fields), "{path}");
        }
    }
}

/// The items of the lists in the example's peers, and its rows of a key and a number.
fn run(name: &str) -> (Vec<String>, BTreeMap<String, f64>) {
    let (project, peers) = (Project::new(), format!("{name}.yaml"));
    let output = project.prepare(&format!("examples/{name}.k3"), Way::Machine).output(&["--peers", &peers]);
    let rows = output.lines().map(|row| row.split_once(',').unwrap());
    let rows = BTreeMap::from_iter(rows.map(|(key, number)| (key.into(), number.parse().unwrap())));
    assert_eq!(rows.len(), output.lines().count(), "{output}");
    let settings = project.sandbox.read(&format!("examples/{peers}"));
    (settings.lines().filter_map(|line| line.strip_prefix("  - ")).map(String::from).collect(), rows)
}

#[test]
fn words_are_counted_across_peers() {
    let ((lines, counts), mut expected) = (run("words"), BTreeMap::new());
    lines.iter().flat_map(|line| line.split(' ')).for_each(|word| *expected.entry(word.into()).or_default() += 1.0);
    assert_eq!((lines.len(), counts), (4, expected));
}

#[test]
fn pages_are_ranked_across_peers() {
    let (pages, found) = run("pagerank");
    let numbers =
        |page: &String| Vec::from_iter(page.split(|it: char| !it.is_ascii_digit()).flat_map(str::parse::<usize>));
    let mut ranks = [1.0 / 6.0; 6];
    for _ in 0..20 {
        let before = std::mem::replace(&mut ranks, [0.15 / 6.0; 6]);
        for numbers in pages.iter().map(numbers) {
            let (page, links) = numbers.split_first().unwrap();
            links.iter().for_each(|&target| ranks[target] += 0.85 * before[*page] / links.len() as f64);
        }
    }
    assert_eq!(found.len(), ranks.len());
    assert!(found.values().zip(ranks).all(|(found, rank)| (found - rank).abs() < 1e-12), "{found:?} {ranks:?}");
}
