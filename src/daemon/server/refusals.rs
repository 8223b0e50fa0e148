//! Logs why a request was refused. A browser does not tell a page that, and few stream tools show it.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, Uri};

use super::access::{FOREIGN_ORIGIN, HttpError, Origin, origin};

/// A tool that tries every second would otherwise bury the moves in the terminal.
const REPEAT_AFTER: Duration = Duration::from_secs(60);
/// More different lines than this within that time are a flood, and are not logged.
const MAX_RECENT_LINES: usize = 64;
const MAX_QUOTED_CHARS: usize = 100;

#[derive(Default)]
pub struct RefusalLog(Mutex<BTreeMap<String, Instant>>);

impl RefusalLog {
    pub fn note(&self, uri: &Uri, headers: &HeaderMap, error: HttpError) {
        // The query is left out, because it can hold a token.
        let path: String = uri.path().chars().take(MAX_QUOTED_CHARS).collect();
        let why = if error == FOREIGN_ORIGIN { how_to_allow(headers) } else { error.1.to_owned() };
        let line = format!("refused {}: {why}", path.escape_debug());
        let mut recent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|_, logged_at| logged_at.elapsed() < REPEAT_AFTER);
        if recent.len() < MAX_RECENT_LINES && !recent.contains_key(&line) {
            tracing::warn!("{line}");
            recent.insert(line, Instant::now());
        }
    }
}

fn how_to_allow(headers: &HeaderMap) -> String {
    let Some(origin) = origin(headers).filter(|origin| is_safe_to_paste(origin)) else {
        return "Its origin is not one that --allow-origin can name.".to_owned();
    };
    let risk = if origin == "null" { " Any web site can send that origin too." } else { "" };
    format!(
        "Its origin is {origin}. If that is a tool of yours, add --allow-origin {origin}, or add \
         \"{origin}\" to the list allow_origin = [...] in config.toml.{risk}"
    )
}

/// The line invites the person to put a stranger's text in a command.
fn is_safe_to_paste(origin: &str) -> bool {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || ":/.-_[]".contains(character);
    origin.len() <= MAX_QUOTED_CHARS
        && origin.chars().all(is_plain)
        && origin.parse::<Origin>().is_ok()
}
