//! HTTP responses, with the headers that all of ours have.

use std::convert::Infallible;

use futures_util::{StreamExt, stream};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::StatusCode;
use hyper::body::{Bytes, Frame};
use hyper::header::{self, HeaderValue};

use crate::daemon::server::snapshot::LargeSnapshot;
use crate::wire::ServerMessage;

pub type Body = UnsyncBoxBody<Bytes, Infallible>;
pub type Response = hyper::Response<Body>;

pub const TEXT: &str = "text/plain; charset=utf-8";
pub const JSON: &str = "application/json";

pub fn content(status: StatusCode, kind: &str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()).boxed_unsync());
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.extend(HeaderValue::from_str(kind).ok().map(|it| (header::CONTENT_TYPE, it)));
    for (name, value) in [
        // OBS would otherwise show the page of an older version.
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The address can hold a token.
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CONNECTION, "close"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

/// `name` is of our own making.
pub fn download(kind: &str, name: &str, body: impl Into<Bytes>) -> Response {
    let mut response = content(StatusCode::OK, kind, body);
    let disposition = HeaderValue::from_str(&format!("attachment; filename={name}")).ok();
    response.headers_mut().extend(disposition.map(|it| (header::CONTENT_DISPOSITION, it)));
    response
}

pub fn message(status: StatusCode, message: &ServerMessage) -> Response {
    let Some(large) = LargeSnapshot::of(message) else {
        return content(status, JSON, message.encode());
    };
    let frames = stream::iter(large.pieces()).then(async |piece| {
        tokio::task::yield_now().await;
        Ok(Frame::data(piece.into()))
    });
    content(status, JSON, "").map(|_| StreamBody::new(frames).boxed_unsync())
}
