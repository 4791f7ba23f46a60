//! C++ behind the interface that every host has.

use std::io;
use std::path::Path;
use std::sync::Arc;

use sysm_base::host::Host;
use sysm_base::host::editor::{Editor, Listener};

use crate::editor::CppProjects;
use crate::names::is_cpp;

pub struct Cpp;

impl Host for Cpp {
    fn id(&self) -> &'static str {
        "cpp"
    }

    fn owns(&self, path: &Path) -> bool {
        is_cpp(path)
    }

    fn reads(&self, path: &Path) -> bool {
        is_cpp(path) || sysm_cpp_extract::is_c_source(path)
    }

    fn editor(&self, listener: Arc<dyn Listener>) -> io::Result<Editor> {
        Ok(Editor::InProjects(Box::new(CppProjects::new(listener)?)))
    }
}
