//! Why a request was refused.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::notation::printable;

/// The longest path or message. Both can quote the request, which may be far longer.
const MAX_CHARS: usize = 600;

/// A later release may add codes. Show the `message` of one that you do not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
pub enum ErrorCode {
    InvalidJson,
    UnknownType,
    UnknownField,
    InvalidField,
    ImpossibleBoard,
    UnknownModule,
    LimitReached,
    ReadOnly,
}

/// A request was refused, and changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
pub struct Failure {
    pub code: ErrorCode,
    /// The field at fault, such as `edgework.port_plates[0]`. Empty for the message as a whole.
    pub path: String,
    pub message: String,
    /// In typed text, the first character at fault and the one after the last, in code points.
    pub span: Option<[usize; 2]>,
}

impl Failure {
    pub fn new(code: ErrorCode, path: &str, message: impl fmt::Display) -> Self {
        let path = short_and_printable(path);
        let message = short_and_printable(&message.to_string());
        Self { code, path, message, span: None }
    }

    pub fn invalid(path: &str, message: impl fmt::Display) -> Self {
        Self::new(ErrorCode::InvalidField, path, message)
    }
}

fn short_and_printable(text: &str) -> String {
    printable(text).chars().take(MAX_CHARS).collect()
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(out, "{}: ", self.path)?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}
