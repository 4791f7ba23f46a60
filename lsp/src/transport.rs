//! Messages to and from bytes.
//!
//! `lsp_server`'s reader ends at the first malformed message, and its responses can't have the null id
//! that such a message is owed, so the framing is done here.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::thread;

use crossbeam_channel::{Receiver, unbounded};
use lsp_server::{ErrorCode, Message, RequestId, ResponseError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A message, or the id and the error to answer it with.
pub(crate) type Incoming = Result<Message, (Value, ResponseError)>;

pub(crate) type Reply<T> = Result<T, ResponseError>;
/// A result as JSON text, so that the worker pays for serialising it.
pub(crate) type Answer = Reply<String>;

pub(crate) fn error(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

pub(crate) fn internal_error(reason: impl ToString) -> ResponseError {
    error(ErrorCode::InternalError, reason)
}

pub(crate) fn to_json(value: &impl Serialize) -> Answer {
    serde_json::to_string(value).map_err(internal_error)
}

/// The messages of `input`, read on a thread of their own. The channel closes when the input does.
pub(crate) fn inbox(input: impl Read + Send + 'static) -> io::Result<Receiver<Incoming>> {
    let (sender, receiver) = unbounded();
    thread::Builder::new().name("reader".into()).spawn(move || {
        let mut input = BufReader::new(input);
        while read(&mut input).is_some_and(|message| sender.send(message).is_ok()) {}
    })?;
    Ok(receiver)
}

fn read(input: &mut impl BufRead) -> Option<Incoming> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
        // What is left of a badly framed message may stand before the header.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
        }
    }
    let Some(length) = length else {
        return Some(Err((Value::Null, error(ErrorCode::ParseError, "the header has no valid Content-Length"))));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    Some(decode(body))
}

fn decode(mut body: Vec<u8>) -> Incoming {
    let value = serde_json::from_slice::<Value>(&body).or_else(|_| {
        replace_lone_surrogates(&mut body);
        serde_json::from_slice(&body)
    });
    let value = value.map_err(|reason| (Value::Null, error(ErrorCode::ParseError, reason)))?;
    let id = value.get("id").filter(|id| id.is_number() || id.is_string()).cloned().unwrap_or_default();
    let has = |key| value.get(key).is_some();
    let message = if has("method") && has("id") {
        serde_json::from_value(value).map(Message::Request)
    } else if has("result") || has("error") {
        serde_json::from_value(value).map(Message::Response)
    } else {
        serde_json::from_value(value).map(Message::Notification)
    };
    message.map_err(|reason| (id, error(ErrorCode::InvalidRequest, reason)))
}

/// A UTF-16 editor can hold half a surrogate pair. U+FFFD is as long, so positions stay in step.
fn replace_lone_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while at < json.len() {
        at += match (unit(json, at), unit(json, at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => {
                json[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ if json[at] == b'\\' => 2,
            _ => 1,
        };
    }
}

pub(crate) struct Outbox<'a> {
    output: &'a mut dyn Write,
    requests_sent: i32,
}

impl<'a> Outbox<'a> {
    pub fn new(output: &'a mut dyn Write) -> Self {
        Outbox { output, requests_sent: 0 }
    }

    pub fn respond(&mut self, id: &impl Serialize, answer: Answer) -> io::Result<()> {
        let id = json!(id);
        match answer {
            Ok(result) => self.send(&[&format!(r#"{{"jsonrpc":"2.0","id":{id},"result":"#), &result, "}"]),
            Err(error) => self.send(&[&json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string()]),
        }
    }

    /// `params` is JSON text.
    pub fn notify(&mut self, method: &str, params: &str) -> io::Result<()> {
        self.send(&[&format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{params}}}"#)])
    }

    /// `params` is JSON text.
    pub fn request(&mut self, method: &str, params: Option<&str>) -> io::Result<RequestId> {
        self.requests_sent = self.requests_sent.wrapping_add(1);
        let id = self.requests_sent;
        let params = params.map_or(String::new(), |params| format!(r#","params":{params}"#));
        self.send(&[&format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}"{params}}}"#)])?;
        Ok(id.into())
    }

    /// Reports a failure that has no request to answer.
    pub fn log_error(&mut self, message: &str) -> io::Result<()> {
        self.notify("window/logMessage", &json!({"type": 1, "message": message}).to_string())
    }

    /// A result may be megabytes long, so it is written from where it is.
    fn send(&mut self, json: &[&str]) -> io::Result<()> {
        write!(self.output, "Content-Length: {}\r\n\r\n", json.iter().map(|part| part.len()).sum::<usize>())?;
        json.iter().try_for_each(|part| self.output.write_all(part.as_bytes()))?;
        self.output.flush()
    }
}

pub(crate) fn parse<T: DeserializeOwned>(params: Value) -> Reply<T> {
    serde_json::from_value(params).map_err(|reason| error(ErrorCode::InvalidParams, reason))
}

pub(crate) fn refused(reason: impl ToString) -> ResponseError {
    error(ErrorCode::RequestFailed, reason)
}

pub(crate) fn cancelled() -> ResponseError {
    error(ErrorCode::RequestCanceled, "the request was cancelled")
}

pub(crate) fn outdated() -> ResponseError {
    error(ErrorCode::ContentModified, "the document has changed")
}
