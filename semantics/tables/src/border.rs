//! The functions that compiled programs call. The runtime of sysm-native declares the same types.
//!
//! Every pointer must be valid for its count, and a file or settings must be open.

#![allow(unsafe_code)]

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_char};
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{ptr, slice};

use crate::error::Error;
use crate::options::{self, Kind};
use crate::reader::{Reader, share_cores};
use crate::settings::read_settings;
use crate::writer::Writer;

static WRITER: LazyLock<Writer> = LazyLock::new(Writer::default);

#[repr(C)]
#[derive(Clone, Copy)]
struct Bytes {
    data: *const u8,
    size: usize,
}

impl Bytes {
    fn of(text: &str) -> Bytes {
        Bytes { data: text.as_ptr(), size: text.len() }
    }
}

#[repr(u8)]
#[allow(dead_code, reason = "the caller makes them")]
enum SettingKind {
    Text,
    Boolean,
    Texts,
    Other,
}

#[repr(C)]
struct Setting {
    name: Bytes,
    kind: SettingKind,
    texts: *const Bytes,
    /// For a Boolean, its value.
    count: usize,
}

#[repr(u8)]
enum ColumnKind {
    Integer,
    Real,
    Text,
}

#[repr(C)]
struct Column {
    /// Lives as long as the process.
    name: *const c_char,
    kind: ColumnKind,
}

/// Valid until the next is asked for. 16 bytes can be read from the start of any text.
#[repr(C)]
struct Batch {
    rows: usize,
    stride: usize,
    cells: *const u64,
    text: *const u8,
    is_ascii: bool,
}

struct File {
    reader: Result<Reader, CString>,
    columns: Vec<Column>,
}

impl File {
    /// The file may be one that this run is writing.
    fn new(open: impl FnOnce() -> Result<Reader, Error>) -> Box<File> {
        let reader = WRITER.flush().and_then(|()| open());
        let columns = reader.iter().flat_map(Reader::columns).map(|column| {
            let kind = match column.kind {
                Kind::Integer | Kind::Date => ColumnKind::Integer,
                Kind::Real => ColumnKind::Real,
                Kind::Text => ColumnKind::Text,
            };
            Column { name: intern(&column.name).as_ptr(), kind }
        });
        Box::new(File { columns: columns.collect(), reader: reader.map_err(|error| for_c(error.to_string())) })
    }
}

fn for_c(text: String) -> CString {
    CString::new(text).expect("names and messages have no control characters")
}

fn intern(name: &str) -> &'static CStr {
    static NAMES: Mutex<BTreeSet<&CStr>> = Mutex::new(BTreeSet::new());
    let (name, mut names) = (for_c(name.into()), NAMES.lock().unwrap_or_else(PoisonError::into_inner));
    let name = names.get(&*name).copied().unwrap_or_else(|| Box::leak(name.into_boxed_c_str()));
    names.insert(name);
    name
}

/// The pointer may be null if there are none.
unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    if first.is_null() { &[] } else { unsafe { slice::from_raw_parts(first, count) } }
}

unsafe fn text<'a>(bytes: Bytes) -> Cow<'a, str> {
    String::from_utf8_lossy(unsafe { items(bytes.data, bytes.size) })
}

unsafe fn texts<'a>(first: *const Bytes, count: usize) -> Vec<Cow<'a, str>> {
    unsafe { items(first, count).iter().map(|&bytes| text(bytes)).collect() }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sysm_open_table(path: Bytes, settings: *const Setting, count: usize) -> Box<File> {
    let settings = unsafe { items(settings, count) };
    let decode = |it: &Setting| unsafe { (text(it.name), texts(it.texts, it.count)) };
    let decoded = Vec::from_iter(settings.iter().map(decode));
    let settings = settings.iter().zip(&decoded).map(|(setting, (name, texts))| {
        let value = match (&setting.kind, &texts[..]) {
            (SettingKind::Text, [text]) => options::Setting::Text(text),
            (SettingKind::Boolean, _) => options::Setting::Boolean(setting.count != 0),
            (SettingKind::Texts, _) => options::Setting::Texts(texts.iter().map(|text| &**text).collect()),
            _ => options::Setting::Other,
        };
        (&**name, value)
    });
    File::new(|| Reader::table(&unsafe { text(path) }, &Vec::from_iter(settings)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sysm_open_lines(path: Bytes) -> Box<File> {
    File::new(|| Reader::lines(&unsafe { text(path) }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sysm_file_columns(file: &File, count: *mut usize) -> *const Column {
    unsafe { count.write(file.columns.len()) };
    file.columns.as_ptr()
}

/// False at the end, or on an error.
#[unsafe(no_mangle)]
unsafe extern "C" fn sysm_file_next(file: &mut File, out: *mut Batch) -> bool {
    let Ok(reader) = &mut file.reader else { return false };
    match reader.next_batch() {
        Ok(Some(batch)) => {
            let (cells, text) = (batch.cells.as_ptr(), batch.block.padded.as_ptr());
            unsafe { out.write(Batch { rows: batch.rows, stride: batch.rows, cells, text, is_ascii: batch.is_ascii }) };
            return true;
        }
        Ok(None) => {}
        Err(error) => file.reader = Err(for_c(error.to_string())),
    }
    false
}

/// Null if there is none. It lives until the file is closed.
#[unsafe(no_mangle)]
extern "C" fn sysm_file_error(file: &File) -> *const c_char {
    file.reader.as_ref().err().map_or(ptr::null(), |message| message.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn sysm_close_file(_: Box<File>) {}

#[unsafe(no_mangle)]
extern "C" fn sysm_share_cores(peers: usize) {
    share_cores(peers);
}

/// Null if there is none. It lives as long as the process.
fn message(outcome: Result<(), Error>) -> *const c_char {
    outcome.err().map_or(ptr::null(), |error| intern(&error.to_string()).as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn sysm_share_tables() {
    WRITER.share_with_processes();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sysm_create_table(path: Bytes) -> *const c_char {
    message(WRITER.create(&unsafe { text(path) }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sysm_write_row(
    path: Bytes,
    separator: Bytes,
    cells: *const Bytes,
    count: usize,
    print: extern "C" fn(line: Bytes),
) -> *const c_char {
    let written = unsafe { WRITER.write_row(&text(path), &text(separator), &texts(cells, count)) };
    message(written.map(|line| line.iter().for_each(|line| print(Bytes::of(line)))))
}

#[unsafe(no_mangle)]
extern "C" fn sysm_flush_tables() -> *const c_char {
    message(WRITER.flush())
}

struct Settings {
    peers: Result<Vec<Vec<String>>, Error>,
    /// These point into `peers`.
    views: Vec<Vec<Bytes>>,
}

/// `file` may be null. `inputs` has `count` pairs of a name and a value.
#[unsafe(no_mangle)]
unsafe extern "C" fn sysm_read_settings(
    schema: Bytes,
    file: Option<&Bytes>,
    inputs: *const Bytes,
    count: usize,
) -> Box<Settings> {
    let (schema, file, inputs) = unsafe { (text(schema), file.map(|&file| text(file)), texts(inputs, 2 * count)) };
    let inputs = Vec::from_iter(inputs.chunks_exact(2).map(|pair| (&*pair[0], &*pair[1])));
    let peers = read_settings(&schema, file.as_deref().map(Path::new), &inputs);
    let views = peers.iter().flatten().map(|peer| peer.iter().map(|text| Bytes::of(text)).collect()).collect();
    Box::new(Settings { peers, views })
}

#[unsafe(no_mangle)]
extern "C" fn sysm_settings_error(settings: &Settings) -> *const c_char {
    message(settings.peers.as_ref().map(drop).map_err(Error::clone))
}

#[unsafe(no_mangle)]
extern "C" fn sysm_settings_peers(settings: &Settings) -> usize {
    settings.views.len()
}

/// They live until the settings are closed.
#[unsafe(no_mangle)]
unsafe extern "C" fn sysm_settings_of(settings: &Settings, peer: usize, count: *mut usize) -> *const Bytes {
    unsafe { count.write(settings.views[peer].len()) };
    settings.views[peer].as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn sysm_close_settings(_: Box<Settings>) {}
