//! C++ behind the interface that every host has.

use std::io;
use std::path::Path;
use std::sync::Arc;

use sysm_base::host::Host;
use sysm_base::host::editor::{Editor, Listener};
use sysm_cpp_project::Worker;
use sysm_workspace::describe_io;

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
        Some(match Worker::of_this_program(WORKER_COMMAND).as_ref().map(Worker::libclang) {
            Ok(Ok((path, version))) => format!("libclang: {version}, at {}", path.display()),
            Ok(Err(error)) => format!("libclang: none; {}", describe_io(&error)),
            Err(error) => format!("libclang: none; {error}"),
        })
    }

    fn editor(&self, listener: Arc<dyn Listener>) -> io::Result<Editor> {
        Ok(Editor::InProjects(Box::new(CppProjects::new(listener)?)))
    }
}
