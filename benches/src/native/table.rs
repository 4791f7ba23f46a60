//! The tables of time and of memory for one size of the programs.

use super::program::Variant;
use crate::measure::{Cost, grouped};

pub struct Row {
    pub program: String,
    pub size: u32,
    /// One for each variant.
    pub costs: Vec<Cost>,
}

pub struct Table {
    /// The first is sysm's default, with which the others are compared.
    pub variants: Vec<Variant>,
    pub rows: Vec<Row>,
}

impl Table {
    pub fn markdown(&self) -> String {
        let time = self.of("Time", |cost| cost.seconds, |seconds| format!("{seconds:.3} s"));
        let memory = self.of("Peak memory", |cost| cost.megabytes, |megabytes| format!("{megabytes:.1} MB"));
        format!("{time}\n{memory}")
    }

    fn of(&self, title: &str, figure: fn(&Cost) -> f64, show: fn(f64) -> String) -> String {
        let mut columns = vec![
            self.column(title, |row| row.program.clone(), "Geometric mean".into()),
            self.column("Size", |row| grouped(row.size.into()), String::new()),
        ];
        for (index, variant) in self.variants.iter().enumerate() {
            let own = |row: &Row| figure(&row.costs[index]);
            columns.push(self.column(variant.title(), |row| show(own(row)), show(self.geometric_mean(own))));
            if index > 0 {
                // Tuned C++ is the mark that sysm is measured by, and sysm is the mark for the rest.
                let (over, under) = if *variant == Variant::Cpp { (0, index) } else { (index, 0) };
                let ratio = |row: &Row| figure(&row.costs[over]) / figure(&row.costs[under]);
                let title = format!("{} ÷ {}", self.variants[over].title(), self.variants[under].title());
                let mean = format!("{:.2}", self.geometric_mean(ratio));
                columns.push(self.column(&title, |row| format!("{:.2}", ratio(row)), mean));
            }
        }
        let line = |index: usize| Vec::from_iter(columns.iter().map(|column| &*column[index])).join(" | ");
        let mut lines = Vec::from_iter((0..columns[0].len()).map(|index| format!("| {} |\n", line(index))));
        lines.insert(1, format!("|---|{}\n", "--:|".repeat(columns.len() - 1)));
        lines.concat()
    }

    fn column(&self, title: &str, cell: impl Fn(&Row) -> String, mean: String) -> Vec<String> {
        [title.to_owned()].into_iter().chain(self.rows.iter().map(cell)).chain([mean]).collect()
    }

    fn geometric_mean(&self, figure: impl Fn(&Row) -> f64) -> f64 {
        (self.rows.iter().map(|row| figure(row).ln()).sum::<f64>() / self.rows.len() as f64).exp()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_go_the_way_that_their_titles_say() {
        let row = |program: &str, seconds: [f64; 3]| Row {
            program: program.into(),
            size: 1000,
            costs: seconds.map(|seconds| Cost { seconds, processor_seconds: seconds, megabytes: 1.0 }).into(),
        };
        let rows = vec![row("a", [1.0, 1.0, 2.0]), row("b", [4.0, 1.0, 32.0])];
        let table = Table { variants: vec![Variant::Sysm, Variant::Cpp, Variant::Nim], rows }.markdown();
        let expected = "\
| Time | Size | sysm | C++ | sysm ÷ C++ | Nim | Nim ÷ sysm |
|---|--:|--:|--:|--:|--:|--:|
| a | 1,000 | 1.000 s | 1.000 s | 1.00 | 2.000 s | 2.00 |
| b | 1,000 | 4.000 s | 1.000 s | 4.00 | 32.000 s | 8.00 |
| Geometric mean |  | 2.000 s | 1.000 s | 2.00 | 8.000 s | 4.00 |
";
        assert_eq!(table.split_inclusive('\n').take(5).collect::<String>(), expected);
    }
}
