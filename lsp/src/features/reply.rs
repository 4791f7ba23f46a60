//! The result of a request, and the errors that it can end in.

use lsp_server::{ErrorCode, ResponseError};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::transport::error;

pub(super) type Reply<T> = Result<T, ResponseError>;

pub(super) fn parse<T: DeserializeOwned>(params: Value) -> Reply<T> {
    serde_json::from_value(params).map_err(|reason| error(ErrorCode::InvalidParams, reason))
}

pub(super) fn refused(reason: impl ToString) -> ResponseError {
    error(ErrorCode::RequestFailed, reason)
}

pub(crate) fn cancelled() -> ResponseError {
    error(ErrorCode::RequestCanceled, "the request was cancelled")
}

pub(crate) fn outdated() -> ResponseError {
    error(ErrorCode::ContentModified, "the document has changed")
}
