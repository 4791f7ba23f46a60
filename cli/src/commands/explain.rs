//! `sysm explain`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use serde::Serialize;
use sysm_base::host::batch::{Entry, Role};
use sysm_base::{AnyError, Explained, Fate, FileError, ListFate, Source};
use sysm_workspace::{choose, on_new_line, read};

use crate::console::{self, Stream};
use crate::error::{Error, catch_panic};
use crate::hosts::{self, ExplainFlags, Goal, HOSTS, HostArgs};
use crate::outcome::Outcome;
use crate::output::render;
use crate::output::render::json::Location;
use crate::paths::{Paths, report_interrupted};
use crate::settings::Settings;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ExplainFormat {
    /// For people
    #[value(alias = "full")]
    Text,
    /// One JSON array, with an element for each copy or list
    Json,
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file, or `-` for standard input; with `:LINE`, only the copies on that line
    #[arg(index = 1, value_name = "FILE[:LINE]")]
    file: PathBuf,

    /// How the copies are printed
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    output_format: ExplainFormat,

    /// Print the lists that loops fill, and not the copies: which ones `build` fuses, and why the others stay
    #[arg(long)]
    lists: bool,

    #[command(flatten)]
    flags: ExplainFlags,

    #[command(flatten)]
    hosts: HostArgs,
}

impl Args {
    /// The file and the line. A column may follow, as in a finding. A file that has such a name is taken as it is.
    pub(crate) fn file_and_line(&self) -> (&Path, Option<u32>) {
        fn split(text: &str) -> Option<(&str, u32)> {
            text.rsplit_once(':').and_then(|(rest, number)| Some((rest, number.parse().ok()?)))
        }
        if !self.file.exists()
            && let Some(text) = self.file.to_str()
            && let Some((rest, last_number)) = split(text.trim_end_matches(':'))
        {
            let (file, line) = split(rest).unwrap_or((rest, last_number));
            return (Path::new(file), Some(line));
        }
        (&self.file, None)
    }
}

pub(crate) fn run(args: &Args, settings: &Settings) -> Result<Outcome, FileError> {
    catch_panic(|| explain(args, settings)).map_err(|error| FileError::new(&*read::name(args.file_and_line().0), error))
}

fn explain(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    let (path, line) = args.file_and_line();
    let analysers = hosts::analysers(Goal::Explain(&args.flags), &args.hosts, settings)?;
    let with = Paths::of(args.flags.with.clone()).entries(settings, |path| HOSTS.is_source(path))?;
    let mut entries = vec![choose::named(path)];
    entries.extend(with.into_iter().map(|entry| Entry { role: Role::Context, ..entry }));
    report_interrupted(entries.iter().map(|entry| &*entry.path));
    let (open, failures) = analysers.analyse(&mut entries)?;
    let outcome = console::fail_each(failures);
    // Exiting frees a big tree much faster than dropping it.
    let file = ManuallyDrop::new(open(&choose::named(path))?);
    let source = file.source();
    if let Some(line) = line
        && !(1..=source.line_count()).contains(&line)
    {
        return Err(Error::NoLine(line).into());
    }
    let is_here = |offset: u32| line.is_none_or(|line| source.line(offset) == line);
    let is_text = args.output_format == ExplainFormat::Text;
    let mut findings = if args.lists {
        let lists = Vec::from_iter(file.lists().into_iter().filter(|list| is_here(list.span.start)));
        print_lists(&read::name(path), source, &lists, args.output_format);
        file.errors()
    } else if is_text
        && line.is_none()
        && let Some(explanation) = file.explanation()
    {
        Stream::Stdout.write(&console::printable_lines(&explanation.text));
        if !explanation.text.is_empty() && !explanation.findings.is_empty() {
            Stream::Stdout.write("\n");
        }
        explanation.findings
    } else {
        if is_text && args.flags.lowered {
            Stream::Stdout.write(&console::printable_lines(file.lowered()));
        }
        let mut copies = file.explained(args.flags.lowered || line.is_some());
        if let Some(line) = line {
            copies = Explained::on_line(copies, source, line);
        }
        let errors = file.errors();
        print_copies(&read::name(path), source, &copies, args.output_format);
        if is_text && copies.is_empty() && !errors.iter().any(|error| error.code.prevents_analysis()) {
            match line {
                Some(line) => console::note(&format!("Line {line} has no copy that costs anything.")),
                None => console::note("No copy here costs anything."),
            }
        }
        errors
    };
    findings.retain(|finding| finding.code.prevents_analysis() || is_here(finding.span.start));
    let stream = if is_text { Stream::Stdout } else { Stream::Stderr };
    render::print_full(stream, path, source, &findings);
    Ok(Outcome::of(&findings).worse(outcome))
}

fn print_copies(file: &str, source: &Source, copies: &[Explained], format: ExplainFormat) {
    if format == ExplainFormat::Json {
        return print_json(copies.iter().filter_map(|copy| CopyJson::new(file, source, copy)));
    }
    let entries: String =
        copies.iter().map(|copy| format!("{}:{}", console::printable(file), copy.text(source))).collect();
    Stream::Stdout.write(&console::printable_lines(&entries));
}

fn print_lists(file: &str, source: &Source, lists: &[ListFate], format: ExplainFormat) {
    if format == ExplainFormat::Json {
        return print_json(lists.iter().map(|list| ListJson {
            file,
            location: Location::new(source, list.span),
            verdict: if list.is_fused { "fused" } else { "stays" },
            message: &list.sentence,
        }));
    }
    let entry = |list: &ListFate| {
        let at = source.position(list.span.start);
        format!("{}:{}:{}: {}\n", console::printable(file), at.line, at.column, list.sentence)
    };
    Stream::Stdout.write(&console::printable_lines(&String::from_iter(lists.iter().map(entry))));
    if lists.is_empty() {
        console::note("No list here is fused or kept by `build`.");
    }
}

fn print_json(elements: impl Iterator<Item = impl Serialize>) {
    let elements = Vec::from_iter(elements.map(|element| on_new_line(&element)));
    let last_break = if elements.is_empty() { "" } else { "\n" };
    Stream::Stdout.write(&format!("[{}{last_break}]\n", elements.join(",")));
}

#[derive(Serialize)]
struct ListJson<'a> {
    file: &'a str,
    #[serde(flatten)]
    location: Location,
    verdict: &'static str,
    message: &'a str,
}

#[derive(Serialize)]
struct CopyJson<'a> {
    file: &'a str,
    name: &'a str,
    #[serde(flatten)]
    location: Location,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(rename = "type")]
    type_name: Option<&'a str>,
    in_loop: bool,
    verdict: &'static str,
    reason: Option<&'static str>,
    #[serde(rename = "move")]
    source: Option<FateJson<'a>>,
    #[serde(rename = "reference")]
    variable: Option<FateJson<'a>>,
    note: Option<&'a str>,
    help: Option<&'a str>,
}

#[derive(Serialize)]
struct FateJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    location: Location,
    possible: bool,
    reason: Option<&'static str>,
    message: &'a str,
    chain: Vec<Location>,
    assumptions: &'a [String],
}

impl<'a> CopyJson<'a> {
    fn new(file: &'a str, source: &Source, copy: &'a Explained) -> Option<Self> {
        let describe = |fate: &'a Fate| FateJson {
            name: &fate.name,
            location: Location::new(source, fate.span),
            possible: fate.reason.is_none(),
            reason: fate.reason.map(|reason| reason.name()),
            message: &fate.sentence,
            chain: fate.chain.iter().map(|&span| Location::new(source, span)).collect(),
            assumptions: &fate.assumptions,
        };
        let first = copy.fates().next()?;
        let is_possible = |fate: &Option<Fate>| fate.as_ref().is_some_and(|it| it.reason.is_none());
        let (verdict, reason) = match first.reason {
            _ if is_possible(&copy.source) => ("move", None),
            _ if is_possible(&copy.variable) => ("reference", None),
            reason => ("stays", reason.map(|reason| reason.name())),
        };
        Some(CopyJson {
            file,
            name: &first.name,
            location: Location::new(source, first.span),
            kind: copy.handed,
            type_name: unless_empty(&copy.type_name),
            in_loop: copy.in_loop,
            verdict,
            reason,
            source: copy.source.as_ref().map(describe),
            variable: copy.variable.as_ref().map(describe),
            note: unless_empty(&copy.note),
            help: unless_empty(&copy.help),
        })
    }
}

fn unless_empty(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}
