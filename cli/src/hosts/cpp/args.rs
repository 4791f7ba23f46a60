//! The options that say how C++ is read.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sysm_base::AnyError;
use sysm_base::host::Hosts;
use sysm_cpp::CppAnalyser;
use sysm_cpp::settings::{cache_options, choose_edits, read_models, survey, timeout};
use sysm_cpp_project::Task;
use sysm_workspace::git;

use crate::console;
use crate::hosts::flags::Goal;
use crate::settings::Settings;

#[derive(clap::Args)]
#[command(next_help_heading = "C++")]
pub(crate) struct CppArgs {
    /// The folder with compile_commands.json [default: the nearest one above each C++ file]
    #[arg(short = 'p', long, value_name = "BUILD_DIR")]
    build_dir: Option<PathBuf>,

    /// Read only the given files, and take the rest of the build as unknown
    #[arg(long)]
    only_given: bool,

    /// Allow running the build's compilers whose paths match, to learn their headers and defaults
    #[arg(long, value_name = "GLOB,…", value_delimiter = ',')]
    query_driver: Vec<String>,

    /// A file that says what a library's types and functions do; may be repeated
    #[arg(long = "models", value_name = "FILE")]
    model_files: Vec<PathBuf>,

    /// Take a library function with no body and no model to keep every pointer that it is given [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    distrust_libraries: Option<bool>,

    /// The limit for one translation unit [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,

    /// Where the cache is [default: SYSM_CACHE_DIR, or .sysm-cache beside compile_commands.json]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,

    /// How large the cache may grow [default: 2048]
    #[arg(long, value_name = "MIB")]
    cache_size: Option<u32>,

    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,

    /// More flags for the C++ compiler, such as -std=c++17 -Iinclude
    #[arg(index = 2, last = true, value_name = "FLAGS")]
    flags: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("--signatures implies --refs, so it can't go with --refs=false")]
struct SignaturesWithoutRefs;

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}

impl CppArgs {
    pub(crate) fn take_files(&mut self, hosts: &Hosts) -> Vec<PathBuf> {
        let last_flag =
            self.flags.iter().rposition(|word| word.starts_with(['-', '@']) || !hosts.is_source(Path::new(word)));
        let first =
            last_flag.map_or(0, |last| last + 1 + usize::from(sysm_cpp_extract::takes_value(&self.flags[last])));
        self.flags.drain(first.min(self.flags.len())..).map(PathBuf::from).collect()
    }

    pub(crate) fn analyser(&self, goal: Goal<'_>, settings: &Settings) -> Result<CppAnalyser, AnyError> {
        let task = match goal {
            Goal::Check => Task::Check,
            Goal::Infer(_) => Task::Infer,
            Goal::Explain(_) => Task::Explain,
        };
        let mut analyser = self.plain_analyser(task, settings)?;
        let options = &mut analyser.survey.options;
        options.verify = goal.verifies();
        if let Some(edits) = goal.edits() {
            if edits.is_contradictory() {
                return Err(SignaturesWithoutRefs.into());
            }
            choose_edits(settings, options)?;
            options.signatures = edits.signatures(settings);
            options.refs = edits.refs(settings);
            options.unsafe_fixes = edits.unsafe_fixes(settings);
            edits.accept.iter().try_for_each(|doubt| options.accepted.add(doubt))?;
        }
        if let Goal::Infer(flags) = goal {
            options.omits_include = flags.include_utility.map_or(options.omits_include, |includes| !includes);
            analyser.formats = flags.formats(settings);
        }
        Ok(analyser)
    }

    /// One that ignores the choice of edits.
    pub(super) fn plain_analyser(&self, task: Task, settings: &Settings) -> Result<CppAnalyser, AnyError> {
        let mut survey = survey(settings, task)?;
        survey.build = self.build_dir.clone().or(survey.build);
        survey.flags = self.flags.clone();
        survey.query_drivers = self.query_driver.clone();
        survey.only_given = self.only_given;
        survey.options.distrusts_libraries = self.distrust_libraries.unwrap_or(survey.options.distrusts_libraries);
        for path in &self.model_files {
            survey.options.models.push(read_models(path)?);
        }
        let mut cache = cache_options(settings);
        cache.folder = self.cache_dir.clone().or(cache.folder);
        cache.limit = self.cache_size.map_or(cache.limit, |size| u64::from(size) << 20);
        let mut is_on = !self.no_cache && (self.cache_dir.is_some() || survey.cache.is_some());
        if let Some(folder) = cache.folder.as_ref().filter(|folder| is_on && git::tracks(folder, "*.sysm-cache")) {
            console::note(&format!("The cache in {} isn't used, since it came with the checkout.", folder.display()));
            is_on = false;
        }
        survey.cache = is_on.then_some(cache);
        Ok(CppAnalyser { survey, timeout: self.timeout.unwrap_or(timeout(settings)), formats: false })
    }
}
