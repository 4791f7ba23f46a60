//! The languages that sysm reads. A new one needs a crate that implements [`Host`] and [`Analyser`], and a row here.

use std::path::PathBuf;
use std::sync::LazyLock;

use sysm_base::AnyError;
use sysm_base::host::batch::Analyser;
use sysm_base::host::{Host, Hosts};
use sysm_cpp::Cpp;
use sysm_k3::{K3, K3Analyser};
use sysm_system_m::{InferOptions, SystemM};

use super::cpp::args::CppArgs;
use super::flags::Goal;
use super::k3::args::IncludeArgs;
use crate::batch::analysers::Analysers;
use crate::settings::Settings;

struct Row {
    host: &'static dyn Host,
    /// Whether it gets standard input, and each named file that no host owns.
    is_default: bool,
    analyser: MakeAnalyser,
}

type MakeAnalyser = fn(Goal<'_>, &HostArgs, &Settings) -> Result<Box<dyn Analyser>, AnyError>;

const TABLE: &[Row] = &[
    Row {
        host: &SystemM,
        is_default: true,
        analyser: |goal, _, settings| {
            let refs = goal.edits().is_some_and(|edits| edits.refs(settings));
            Ok(Box::new(InferOptions { verify: goal.verifies(), refs }))
        },
    },
    Row {
        host: &Cpp,
        is_default: false,
        analyser: |goal, args, settings| Ok(Box::new(args.cpp.analyser(goal, settings)?)),
    },
    Row {
        host: &K3,
        is_default: false,
        analyser: |goal, args, settings| {
            Ok(Box::new(K3Analyser {
                folders: args.k3.folders(settings),
                is_for_edits: matches!(goal, Goal::Infer(_)),
            }))
        },
    },
];

pub(crate) static HOSTS: LazyLock<Hosts> = LazyLock::new(|| Hosts {
    all: TABLE.iter().map(|row| row.host).collect(),
    default: TABLE.iter().position(|row| row.is_default).expect("one host is the default"),
});

// The flags that say how each language is read.
#[derive(clap::Args)]
pub(crate) struct HostArgs {
    #[command(flatten)]
    cpp: CppArgs,

    #[command(flatten)]
    k3: IncludeArgs,
}

impl HostArgs {
    /// Removes the files that end the flags after `--`. pre-commit puts them there, after a hook's arguments.
    pub(crate) fn take_files(&mut self) -> Vec<PathBuf> {
        self.cpp.take_files(&HOSTS)
    }
}

pub(crate) fn analysers(goal: Goal<'_>, args: &HostArgs, settings: &Settings) -> Result<Analysers, AnyError> {
    let all = TABLE.iter().map(|row| (row.analyser)(goal, args, settings)).collect::<Result<_, _>>()?;
    Ok(Analysers { hosts: &HOSTS, all })
}
