//! C++ behind the interface that every host has.

use std::io;
use std::path::Path;
use std::sync::Arc;

use sysm_base::host::Host;
use sysm_base::host::editor::{Editor, Listener};
use sysm_cpp_project::Worker;

use crate::editor::CppProjects;
use crate::names::{WORKER_COMMAND, is_cpp};

pub struct Cpp;

impl Host for Cpp {
    fn name(&self) -> &'static str {
        "C++"
    }

    fn id(&self) -> &'static str {
        "cpp"
    }

    fn owns(&self, path: &Path) -> bool {
        is_cpp(path)
    }

    fn reads(&self, path: &Path) -> bool {
        is_cpp(path) || sysm_cpp_extract::is_c_source(path)
    }

    fn has_projects(&self) -> bool {
        true
    }

    /// Other hosts need no libclang, so a missing one is no failure.
    fn library(&self) -> Option<String> {
        let describe =
            |worker: Worker| worker.libclang().map(|(path, version)| format!("{version}, at {}", path.display()));
        let found = Worker::of_this_program(WORKER_COMMAND).and_then(describe);
        Some(format!("libclang: {}", found.unwrap_or_else(|error| format!("none; {error}"))))
    }

    fn editor(&self, listener: Arc<dyn Listener>) -> io::Result<Editor> {
        Ok(Editor::InProjects(Box::new(CppProjects::new(listener)?)))
    }
}
