//! The queries of `examples/tpch` at scale 0.01. DuckDB and Polars give the same rows as `tpch-answers.txt`.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use tpchgen::distribution::Distributions;
use tpchgen::generators::*;
use tpchgen::text::TextPool;

use crate::built::{Built, assert_says};
use crate::sandbox::Sandbox;

const SCALE: f64 = 0.01;

fn lines(rows: impl IntoIterator<Item = impl Display>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

/// Only the comments differ from the usual data, whose pool of words is slow to make.
pub fn data() -> Sandbox {
    let all = Distributions::static_default();
    let words = &TextPool::new(1 << 16, all);
    Sandbox::with(&[
        ("region.tbl", &lines(RegionGenerator::new_with_distributions_and_text_pool(all, words).iter())),
        ("nation.tbl", &lines(NationGenerator::new_with_distributions_and_text_pool(all, words).iter())),
        (
            "supplier.tbl",
            &lines(SupplierGenerator::new_with_distributions_and_text_pool(SCALE, 1, 1, all, words).iter()),
        ),
        (
            "customer.tbl",
            &lines(CustomerGenerator::new_with_distributions_and_text_pool(SCALE, 1, 1, all, words).iter()),
        ),
        ("orders.tbl", &lines(OrderGenerator::new_with_distributions_and_text_pool(SCALE, 1, 1, all, words).iter())),
        (
            "lineitem.tbl",
            &lines(LineItemGenerator::new_with_distributions_and_text_pool(SCALE, 1, 1, all, words).iter()),
        ),
    ])
}

#[test]
fn each_query_gives_its_answer_on_the_machine_and_compiled_and_holds_no_table() {
    let (data, mut answers) = (data(), String::new());
    let input = format!("data={}", serde_json::to_string(&data.path("")).unwrap());
    for query in [1, 3, 5, 6, 18, 22] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../examples/tpch/q{query}.sysm"));
        let built = Built::of(&fs::read_to_string(source).unwrap());
        let ran = built.run_as_the_machine(&["--input", &input]);
        assert_says(&ran, 0, &[]);
        // The items alone would need more.
        assert_eq!(built.run(&["--input", &input, "--max-memory", "1"]).stdout, ran.stdout, "query {query}");
        answers += &format!("# {query}\n{}", ran.stdout);
    }
    assert_eq!(answers, include_str!("tpch-answers.txt"));
}
