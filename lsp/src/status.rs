//! What the server is doing: `$/progress` for a project, and `sysm/status` for each of its open files.

use std::collections::HashMap;
use std::io;

use lsp_types::Uri;
use serde_json::{Value, json};
use sysm_base::host::editor::{FixCount, ProjectFile};
use sysm_base::progress::Stage;

use crate::capabilities::Client;
use crate::transport::Outbox;

#[derive(Clone, Copy)]
struct Work {
    stage: Stage,
    done: usize,
    steps: usize,
}

impl Work {
    fn text(self) -> String {
        let Work { done, steps, .. } = self;
        match self.stage {
            Stage::Reading => format!("reading {done}/{steps}"),
            Stage::Confirming => format!("compiling the edits {done}/{steps}"),
            Stage::Proving => "proving".into(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Status {
    work: Option<Work>,
    /// The run reads more than the one unit that a keystroke changes.
    is_long: bool,
    /// The token of the progress that the client shows, and its last message.
    shown: Option<(String, String)>,
    tokens: u64,
    sent: HashMap<Uri, Value>,
}

impl Status {
    pub fn begin(&mut self, stage: Stage, steps: usize) {
        self.work = Some(Work { stage, done: 0, steps });
        self.is_long |= stage != Stage::Proving && steps > 1;
    }

    pub fn advance(&mut self) {
        if let Some(work) = &mut self.work {
            work.done += 1;
        }
    }

    pub fn end(&mut self) {
        (self.work, self.is_long) = (None, false);
    }

    pub fn forget(&mut self, uri: &Uri) {
        self.sent.remove(uri);
    }

    /// Tells the client whatever has changed.
    pub fn send<'f>(
        &mut self,
        outbox: &mut Outbox<'_>,
        client: &Client,
        files: impl Iterator<Item = (&'f Uri, ProjectFile<'f>)>,
    ) -> io::Result<()> {
        if client.shows_progress {
            self.send_progress(outbox)?;
        }
        if !client.shows_status {
            return Ok(());
        }
        for (uri, file) in files {
            let (state, text, detail) = self.of_file(&file);
            let status = json!({"uri": uri, "state": state, "text": text, "detail": detail});
            if self.sent.get(uri) != Some(&status) {
                outbox.notify("sysm/status", &status.to_string())?;
                self.sent.insert(uri.clone(), status);
            }
        }
        Ok(())
    }

    fn send_progress(&mut self, outbox: &mut Outbox<'_>) -> io::Result<()> {
        let work = if self.is_long { self.work } else { None };
        let (token, mut value) = match (work, self.shown.take()) {
            (None, None) => return Ok(()),
            (None, Some((token, _))) => (token, json!({"kind": "end"})),
            (Some(work), Some(shown)) if shown.1 == work.text() => {
                self.shown = Some(shown);
                return Ok(());
            }
            (Some(_), Some((token, _))) => (token, json!({"kind": "report"})),
            (Some(_), None) => {
                self.tokens += 1;
                let token = format!("sysm/{}", self.tokens);
                outbox.request("window/workDoneProgress/create", Some(&json!({"token": token}).to_string()))?;
                (token, json!({"kind": "begin", "title": "sysm"}))
            }
        };
        if let Some(work) = work {
            value["message"] = json!(work.text());
            value["percentage"] = json!(100 * work.done / work.steps.max(1));
            self.shown = Some((token.clone(), work.text()));
        }
        outbox.notify("$/progress", &json!({"token": token, "value": value}).to_string())
    }

    /// The `state`, `text` and `detail` of its `sysm/status`.
    fn of_file(&self, file: &ProjectFile<'_>) -> (&'static str, String, String) {
        let Some(document) = &file.document else {
            let detail = "sysm is reading this file with the rest of its project. Hints follow.";
            return ("working", self.work.map_or("reading".into(), Work::text), detail.into());
        };
        let notices = document.notices();
        let detail = Vec::from_iter(notices.iter().map(|notice| notice.message.as_str())).join("\n\n");
        let FixCount { all: fixes, doubtful } = document.fix_count();
        let mut edits = sysm_base::counted(fixes, "edit");
        if doubtful > 0 {
            edits += &format!(" ({doubtful} unsafe)");
        }
        match (notices.first(), file.proof) {
            (Some(notice), _) if notice.is_blocking => ("error", notice.summary.into(), detail),
            (_, None) => {
                let detail = "These hints are a draft. An edit is made only once it is proved on the whole project.";
                ("working", format!("{edits}, proving"), detail.into())
            }
            (Some(notice), _) => ("warning", format!("{edits}, {}", notice.summary), detail),
            (None, _) => ("ready", edits, "sysm has analysed this text with the rest of its project.".into()),
        }
    }
}
