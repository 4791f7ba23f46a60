//! What the server is doing: `$/progress` for a project, and `sysm/status` for each C++ file.

use std::collections::HashMap;
use std::io;

use lsp_types::Uri;
use serde_json::{Value, json};
use sysm_driver::cpp::Stage;

use crate::capabilities::Client;
use crate::cpp::{Basis, Projects, Tracked};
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
            _ => "proving".into(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Status {
    work: Option<Work>,
    /// The reading is of more than the one unit that a keystroke changes.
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
        self.work.iter_mut().for_each(|work| work.done += 1);
    }

    pub fn end(&mut self) {
        (self.work, self.is_long) = (None, false);
    }

    pub fn forget(&mut self, uri: &Uri) {
        self.sent.remove(uri);
    }

    /// Tells the client whatever has changed.
    pub fn send(&mut self, outbox: &mut Outbox<'_>, client: &Client, projects: &Projects) -> io::Result<()> {
        if client.shows_progress {
            self.send_progress(outbox)?;
        }
        for (uri, tracked) in projects.files.iter().filter(|_| client.shows_status) {
            let (state, text, detail) = self.of_file(tracked);
            let status = json!({"uri": uri, "state": state, "text": text, "detail": detail});
            if self.sent.get(uri) != Some(&status) {
                outbox.notify("sysm/status", &status.to_string())?;
                self.sent.insert(uri.clone(), status);
            }
        }
        Ok(())
    }

    fn send_progress(&mut self, outbox: &mut Outbox<'_>) -> io::Result<()> {
        let (token, mut value) = match (self.work.filter(|_| self.is_long), self.shown.take()) {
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
        if let Some(work) = self.work.filter(|_| self.is_long) {
            (value["message"], value["percentage"]) = (json!(work.text()), json!(100 * work.done / work.steps.max(1)));
            self.shown = Some((token.clone(), work.text()));
        }
        outbox.notify("$/progress", &json!({"token": token, "value": value}).to_string())
    }

    /// Its state, a few words, and the whole story.
    fn of_file(&self, tracked: &Tracked) -> (&'static str, String, String) {
        let Some(document) = &tracked.document else {
            let detail = "sysm is reading this file with the rest of its project. Hints follow.";
            return ("working", self.work.map_or("reading".into(), Work::text), detail.into());
        };
        let notices = document.notices();
        let detail = Vec::from_iter(notices.iter().map(|notice| notice.message.as_str())).join("\n\n");
        let (fixes, doubtful) = document.fix_counts();
        let mut edits = format!("{fixes} edit{}", if fixes == 1 { "" } else { "s" });
        edits.extend((doubtful > 0).then(|| format!(" ({doubtful} unsafe)")));
        match (notices.first(), tracked.basis) {
            (Some(notice), _) if notice.is_blocking => ("error", notice.summary.into(), detail),
            (_, Basis::Draft(_)) => {
                let detail = "These hints are a draft. An edit is made only once it is proved on the whole project.";
                ("working", format!("{edits}, proving"), detail.into())
            }
            (Some(notice), _) => ("warning", format!("{edits}, {}", notice.summary), detail),
            (None, _) => ("ready", edits, "sysm has analysed this text with the rest of its project.".into()),
        }
    }
}
