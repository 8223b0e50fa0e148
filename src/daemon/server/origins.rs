//! Keeps the Settings page and the folder of overlays on different origins.
//!
//! A page in that folder may be a stranger's work, and only the browser can keep it from another
//! page. So Settings is served only under the name `localhost`, and the folder under any but that.

use axum::http::header::ORIGIN;
use axum::http::{HeaderMap, Uri};
use axum::response::Redirect;

use super::access::{host, origin};

pub const SETTINGS_HOST: &str = "localhost";
pub const OVERLAYS_HOST: &str = "127.0.0.1";

pub fn has_settings_host(headers: &HeaderMap) -> bool {
    host(headers).is_some_and(|host| host.host().eq_ignore_ascii_case(SETTINGS_HOST))
}

/// Whether the request is for the origin of Settings, and no page of another origin sent it.
pub fn is_within_settings_origin(headers: &HeaderMap) -> bool {
    let own_origin = host(headers).map(|host| format!("http://{host}"));
    has_settings_host(headers) && (!headers.contains_key(ORIGIN) || origin(headers) == own_origin)
}

/// To the same port, path and query, under another name for this computer.
pub fn redirect_to_host(name: &str, uri: &Uri, headers: &HeaderMap) -> Redirect {
    let port = host(headers).and_then(|host| host.port_u16()).unwrap_or(80);
    let rest = uri.path_and_query().map_or("/", |rest| rest.as_str());
    Redirect::temporary(&format!("http://{name}:{port}{rest}"))
}
