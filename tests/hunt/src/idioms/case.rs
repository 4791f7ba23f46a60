//! Picks a case from the tables, and writes it as C++.

use super::tables::reaches::{FAR, NEAR, Reach};
use super::tables::{CHOICES, DEFAULTS, Fills, Form, Hazard, KINDS};
use crate::function::Variant;
use crate::pattern::{fill, mentions};
use crate::project::{File, Project, SITE_MARK};

/// A form, and one of its hazards.
pub struct Case {
    pub number: u64,
    pub kind: &'static str,
    pub form: &'static Form,
    pub hazard: &'static Hazard,
    pub reach: Option<&'static Reach>,
    /// The safe form keeps the hazard's code, but aims it at another object.
    pub has_decoy: bool,
    choices: Vec<Fills>,
}

impl Case {
    /// The kinds take turns, and each goes through all its hazards before it repeats one.
    pub fn new(seed: u64, number: u64) -> Self {
        let (round, kind) = (number / KINDS.len() as u64, &KINDS[(number % KINDS.len() as u64) as usize]);
        let hazards_of = |form: &'static Form| form.hazards.iter().copied().flatten().map(move |hazard| (form, hazard));
        let mut pairs: Vec<_> = kind.1.iter().flat_map(hazards_of).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut pairs);
        let (form, hazard) = pairs[(round % pairs.len() as u64) as usize];

        let mut random = fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..) ^ number);
        let needs = |slot| hazard.1.iter().any(|(_, text)| mentions(text, slot));
        let mut reaches = Vec::new();
        if needs("TOUCH") {
            reaches.extend(NEAR);
        }
        if needs("TOUCH") || needs("FAR") {
            reaches.extend(FAR);
        }
        let reach = random.choice(reaches);
        let choices = CHOICES.iter().map(|rows| rows[random.usize(..rows.len())]).collect();
        Self { number, kind: kind.0, form, hazard, reach, has_decoy: reach.is_some() && random.bool(), choices }
    }

    pub fn name(&self, variant: Variant) -> String {
        let stem = if variant.is_twin { "safe" } else { "hazard" };
        format!("{stem}_{}{}", self.number, if variant.is_forced { "_forced" } else { "" })
    }

    pub fn describe(&self, variant: Variant) -> String {
        let Self { kind, form, hazard, .. } = self;
        let reach = self.reach.map(|reach| format!(", by {}", reach.name)).unwrap_or_default();
        match (variant.is_twin, self.has_decoy) {
            (true, false) => format!("{kind}: {}", form.name),
            (true, true) => format!("{kind}: {}; decoy for {}{reach}", form.name, hazard.0),
            (false, _) => format!("{kind}: {}; {}{reach}", form.name, hazard.0),
        }
    }

    /// A `weak_ptr<void>` may watch any share of its project, so that no other hazard there would be put to the test.
    pub fn holds_back_others(&self) -> bool {
        self.hazard.1.iter().any(|(_, text)| text.contains("weak_ptr<void>"))
    }

    /// Whether the safe form's edit writes a move. Some other edit of its line then doesn't count.
    pub fn is_move(&self) -> bool {
        let code = self.filled(Variant::TWIN);
        code.split('«').skip(1).filter_map(|rest| rest.split_once('»')).any(|(edit, _)| edit.contains("move"))
    }

    /// The code with its slots filled, and its edits still undecided.
    fn filled(&self, variant: Variant) -> String {
        let has_hazard = !variant.is_twin || self.has_decoy;
        let mut code = self.form.code.to_owned();
        let mut fills = if has_hazard { self.hazard.1.to_vec() } else { Vec::new() };
        let reached = self.reach.filter(|_| has_hazard).map(|reach| {
            code = format!("{}\n@cases\n{code}", reach.definitions);
            let (decoy, target) = if variant.is_twin { ("$O decoy{};\n", "decoy") } else { ("", "$TARGET") };
            let aimed = |text| fill(text, &[("TARGET", target)]);
            (format!("{decoy}{}", aimed(reach.aim)), aimed(reach.touch))
        });
        let name = self.name(variant);
        fills.push(("CASE", &name));
        if let Some((aim, touch)) = &reached {
            fills.extend([("AIM", aim.as_str()), ("TOUCH", touch), ("FAR", touch)]);
        }
        fills.extend([self.form.fills].iter().chain(&self.choices).chain([&DEFAULTS]).copied().flatten());
        loop {
            let next = fill(&code, &fills);
            if next == code {
                return code;
            }
            code = next;
        }
    }

    /// The namespace gives the variant types of its own, since what one share can tell holds for all of its type.
    fn add_to(&self, project: &mut Project, variant: Variant) {
        let name = self.name(variant);
        let mut texts = [File::OtherHeader, File::OtherUnit, File::Cases].map(|file| (file, String::new()));
        let mut current = 2;
        for line in self.filled(variant).lines().map(str::trim) {
            match ["@header", "@other", "@cases"].iter().position(|&switch| switch == line) {
                Some(index) => current = index,
                None if line.contains('«') => {
                    texts[current].1 += &format!("{}{SITE_MARK}{name}\n", decide(line, variant.is_forced));
                }
                None => texts[current].1.extend([line, "\n"]),
            }
        }
        let texts = texts.into_iter().filter(|(_, text)| !text.trim().is_empty());
        project.define("", texts.map(|(file, text)| (file, format!("namespace in_{name} {{\n{text}}}"))).collect());
        project.add_function(name.clone(), &format!("void {name}() {{ in_{name}::run(); }}"));
    }
}

/// Takes one side of each `«this|that»`.
fn decide(line: &str, is_forced: bool) -> String {
    let pieces = line.split(['«', '»']).enumerate().map(|(index, piece)| match piece.split_once('|') {
        Some((written, forced)) if index % 2 == 1 => {
            if is_forced {
                forced
            } else {
                written
            }
        }
        _ => piece,
    });
    pieces.collect()
}

pub fn project_of(cases: &[Case], variants: &[Variant]) -> Project {
    let mut project = Project::default();
    for case in cases {
        variants.iter().for_each(|&variant| case.add_to(&mut project, variant));
    }
    project
}

pub fn prelude(file: File) -> &'static str {
    match file {
        File::LibraryHeader => include_str!("../cpp/idioms/library.hpp"),
        File::LibraryUnit => "#include <library.hpp>\n\nbool always() { return true; }\n",
        File::OtherHeader => include_str!("../cpp/idioms/other.hpp"),
        File::OtherUnit | File::Cases => file.prelude(),
    }
}
