//! System M behind the interface that every host has.

use std::io;
use std::path::Path;
use std::sync::Arc;

use sysm_base::host::Host;
use sysm_base::host::editor::{Editor, Listener, LoneDocument};

use crate::editor::Document;

pub struct SystemM;

impl Host for SystemM {
    fn name(&self) -> &'static str {
        "System M"
    }

    fn library(&self) -> Option<String> {
        Some(format!("z3: {}", sysm_theories::z3_version()))
    }

    fn id(&self) -> &'static str {
        "sysm"
    }

    fn owns(&self, path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(self.id()))
    }

    fn editor(&self, _: Arc<dyn Listener>) -> io::Result<Editor> {
        Ok(Editor::Alone(|_, text| Box::new(Document::new(text))))
    }
}

impl LoneDocument for Document {
    fn revised(self: Box<Self>, text: &str) -> Box<dyn LoneDocument> {
        Box::new(Document::revised(*self, text))
    }
}
