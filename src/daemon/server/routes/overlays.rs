//! Serves a folder of the streamer's own pages, and nothing outside it.

use std::io;
use std::path::{Path, PathBuf};

use hyper::header::{self, HeaderValue};
use hyper::{StatusCode, Uri};
use percent_encoding::percent_decode_str;

use super::response::{Response, TEXT, content};
use crate::daemon::server::access::Denial;

pub const ROUTE: &str = "/overlays";
const MAX_FILE_BYTES: u64 = 32 << 20;
const NOT_FOUND: Denial = (StatusCode::NOT_FOUND, "The folder of overlays has no such file.");

#[derive(Clone)]
pub struct OwnOverlays(PathBuf);

impl OwnOverlays {
    pub fn new(folder: &Path) -> io::Result<Self> {
        folder.read_dir()?;
        folder.canonicalize().map(Self)
    }

    /// It reads a file, and so it blocks.
    pub fn serve(&self, uri: &Uri) -> Result<Response, Denial> {
        let mut path = self.find(&uri.path()[ROUTE.len()..]).ok_or(NOT_FOUND)?;
        if path.is_dir() && !uri.path().ends_with('/') {
            // Without the slash, the page's relative links would lead astray.
            let place = format!("{}/?{}", uri.path(), uri.query().unwrap_or(""));
            let mut response = content(StatusCode::FOUND, TEXT, "");
            response.headers_mut().extend(
                HeaderValue::from_str(place.trim_end_matches('?'))
                    .ok()
                    .map(|it| (header::LOCATION, it)),
            );
            return Ok(response);
        }
        if path.is_dir() {
            path = self.within(&path.join("index.html")).ok_or(NOT_FOUND)?;
        }
        let about = path.metadata().ok().filter(|it| it.is_file()).ok_or(NOT_FOUND)?;
        if about.len() > MAX_FILE_BYTES {
            return Err((
                StatusCode::FORBIDDEN,
                "A file in the folder of overlays has at most 32 MiB.",
            ));
        }
        let bytes = std::fs::read(&path)
            .map_err(|_| (StatusCode::FORBIDDEN, "The daemon cannot read this file."))?;
        Ok(content(
            StatusCode::OK,
            mime_guess::from_path(path).first_or_octet_stream().as_ref(),
            bytes,
        ))
    }

    fn find(&self, encoded: &str) -> Option<PathBuf> {
        let relative = percent_decode_str(encoded).decode_utf8().ok()?;
        // A dot starts `..` and hidden files. On Windows, the other two start a drive or a share.
        let is_plain =
            relative.split('/').all(|it| !it.starts_with('.') && !it.contains(['\\', ':']));
        let mut path = is_plain.then(|| self.0.clone())?;
        path.extend(relative.split('/').filter(|it| !it.is_empty()));
        self.within(&path)
    }

    /// A link may lead out of the folder.
    fn within(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().filter(|it| it.starts_with(&self.0))
    }
}
