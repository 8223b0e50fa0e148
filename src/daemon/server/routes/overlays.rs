//! Serves a folder of the streamer's own pages, and nothing outside it or hidden in it.

use std::io;
use std::path::{Path, PathBuf};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderValue};
use axum::http::{StatusCode, Uri};
use axum::middleware::{self, Next};
use axum::response::{Redirect, Response};
use axum::routing::get;
use percent_encoding::percent_decode_str;
use tower_http::services::ServeDir;

use crate::daemon::server::access::{HttpError, OVERLAYS_PATH, token_cookie};

const MAX_FILE_BYTES: u64 = 32 << 20;

const NO_FOLDER: HttpError = HttpError(StatusCode::NOT_FOUND, "Name your folder with --overlays.");
const NOT_FOUND: HttpError =
    HttpError(StatusCode::NOT_FOUND, "The folder of overlays has no such file.");
const TOO_LARGE: HttpError =
    HttpError(StatusCode::FORBIDDEN, "A file in the folder of overlays has at most 32 MiB.");

/// The folder, by a path with no links in it.
#[derive(Clone)]
pub struct OwnOverlays(PathBuf);

impl OwnOverlays {
    pub fn new(folder: &Path) -> io::Result<Self> {
        folder.read_dir()?;
        folder.canonicalize().map(Self)
    }

    /// Refuses what `ServeDir` would serve and we must not. It blocks.
    fn check(&self, url_path: &str) -> Result<(), HttpError> {
        let relative = percent_decode_str(url_path).decode_utf8().map_err(|_| NOT_FOUND)?;
        let mut path = self.0.clone();
        for name in relative.split('/').filter(|name| !name.is_empty()) {
            // A dot starts `..` and hidden files. On Windows, the other two start a drive or a share.
            if name.starts_with('.') || name.contains(['\\', ':']) {
                return Err(NOT_FOUND);
            }
            path.push(name);
        }
        if path.is_dir() {
            path.push("index.html");
        }

        // A link may lead out of the folder, or to a hidden file in it.
        let target = path.canonicalize().map_err(|_| NOT_FOUND)?;
        let inside = target.strip_prefix(&self.0).map_err(|_| NOT_FOUND)?;
        let is_hidden = inside.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        let metadata = target.metadata().map_err(|_| NOT_FOUND)?;
        if is_hidden || !metadata.is_file() {
            return Err(NOT_FOUND);
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(TOO_LARGE);
        }
        Ok(())
    }
}

pub fn router(folder: Option<OwnOverlays>) -> Router {
    let Some(folder) = folder else {
        return Router::new().nest_service(OVERLAYS_PATH, get(async || NO_FOLDER));
    };
    let files = Router::new()
        .fallback_service(ServeDir::new(&folder.0).redirect_path_prefix(OVERLAYS_PATH))
        .layer(middleware::from_fn_with_state(folder, check_and_serve));
    Router::new()
        .route(OVERLAYS_PATH, get(add_slash))
        .nest_service(&format!("{OVERLAYS_PATH}/"), files)
}

/// Without the slash, the relative links in the folder's `index.html` would lead astray.
async fn add_slash(uri: Uri) -> Redirect {
    match uri.query() {
        Some(query) => Redirect::temporary(&format!("{OVERLAYS_PATH}/?{query}")),
        None => Redirect::temporary(&format!("{OVERLAYS_PATH}/")),
    }
}

async fn check_and_serve(
    State(folder): State<OwnOverlays>,
    request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    let path = request.uri().path().to_owned();
    let checked = tokio::task::spawn_blocking(move || folder.check(&path)).await;
    checked.unwrap_or(Err(NOT_FOUND))?;

    let cookie = token_cookie(request.uri());
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    // Another site could otherwise load a file as a script or a picture, which sends no `Origin`.
    headers.insert("cross-origin-resource-policy", HeaderValue::from_static("same-origin"));
    if let Some(cookie) = cookie {
        headers.insert(header::SET_COOKIE, cookie);
    }
    Ok(response)
}
