//! The routes of the port.

use std::convert::Infallible;
use std::sync::Arc;

use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::access::Denial;
use super::routes::response::{self, Body, JSON, Response, TEXT, content};
use super::routes::{overlays as own_overlays, requests as hooks};
use super::state::Server;
use super::{inspector, socket};
use crate::pages;

const INSPECTOR: &str = "/inspect/ws";
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// The routes that pages of an allowed origin may use.
const SHARED_ROUTES: [&str; 4] = ["/health", "/state", "/moves.txt", "/request"];

pub async fn serve(server: Arc<Server>, stream: TcpStream, is_local: bool, over_limit: bool) {
    let server = &server;
    let respond = |request: Request<Incoming>| async move {
        let origin = server
            .access
            .allowed_origin(&request)
            .filter(|_| SHARED_ROUTES.contains(&path_of(&request)));
        let routed = if over_limit {
            Err((
                StatusCode::SERVICE_UNAVAILABLE,
                "Too many connections. Close some, and try again.",
            ))
        } else {
            route(server, request, is_local).await
        };
        let mut response =
            routed.unwrap_or_else(|(status, why)| content(status, TEXT, format!("{why}\n")));
        response.headers_mut().extend(origin.map(|it| (header::ACCESS_CONTROL_ALLOW_ORIGIN, it)));
        Ok::<_, Infallible>(response)
    };
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(server.limits.handshake)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service_fn(respond))
        .with_upgrades();
    let limit = server.limits.handshake + server.limits.write;
    if let Ok(Err(error)) = tokio::time::timeout(limit, connection).await {
        tracing::debug!("an HTTP connection failed: {error}");
    }
}

fn path_of<B>(request: &Request<B>) -> &str {
    request.uri().path().trim_end_matches('/')
}

async fn route(
    server: &Arc<Server>,
    request: Request<Incoming>,
    is_local: bool,
) -> Result<Response, Denial> {
    server.access.check_host(&request)?;
    let admit = || server.access.admit(&request, is_local);
    let is_read = [Method::GET, Method::HEAD].contains(request.method());
    match path_of(&request) {
        path if request.method() == Method::OPTIONS && SHARED_ROUTES.contains(&path) => {
            Ok(preflight())
        }
        "/request" if request.method() == Method::POST => {
            let read_only = admit()?;
            hooks::request(&server.hub, request, read_only).await
        }
        "/request" => {
            Err((StatusCode::METHOD_NOT_ALLOWED, "Send the request as the body of a POST."))
        }
        _ if !is_read => {
            Err((StatusCode::METHOD_NOT_ALLOWED, "Only GET is served here. POST goes to /request."))
        }
        "/ws" | INSPECTOR => upgrade(server, request, is_local),
        "" if request.headers().contains_key(header::UPGRADE) => {
            Err((StatusCode::NOT_FOUND, "The WebSocket is at /ws."))
        }
        "/health" => Ok(health(server)),
        "/state" => admit().map(|_| response::message(StatusCode::OK, &server.hub.snapshot())),
        "/moves.txt" => admit().map(|_| hooks::moves(&server.hub)),
        "/phone-link" => {
            let link = server.access.phone_link(admit()?).map(|it| it.for_page());
            Ok(content(StatusCode::OK, JSON, link.unwrap_or_default().to_string()))
        }
        "/bomb.jsonl" => {
            admit()?;
            hooks::bomb_recording(&server.hub, request.uri().query().unwrap_or("")).await
        }
        "/overlay.html" => Ok(local_overlay(&request)),
        path if format!("{path}/").starts_with(&format!("{}/", own_overlays::ROUTE)) => {
            let folder = server
                .own_overlays
                .clone()
                .ok_or((StatusCode::NOT_FOUND, "Name your folder with --overlays."))?;
            let uri = request.uri().clone();
            let served = tokio::task::spawn_blocking(move || folder.serve(&uri)).await;
            served.unwrap_or(Err((StatusCode::SERVICE_UNAVAILABLE, "The daemon is shutting down.")))
        }
        path => page(path).ok_or((
            StatusCode::NOT_FOUND,
            "Nothing is here. The pages are /, /overlay, /practice and /inspect.",
        )),
    }
}

/// A browser asks this before it sends a token or JSON. It goes on only if the origin is allowed too.
fn preflight() -> Response {
    let mut response = content(StatusCode::OK, TEXT, "");
    let headers = response.headers_mut();
    headers.insert(
        header::ACCESS_CONTROL_ALLOW_HEADERS,
        HeaderValue::from_static("authorization, content-type"),
    );
    headers.insert("access-control-allow-private-network", HeaderValue::from_static("true"));
    response
}

fn health(server: &Server) -> Response {
    let health = serde_json::json!({
        "status": "ok",
        "version": env!("CARGO_PKG_VERSION"),
        "protocol": crate::wire::PROTOCOL,
        "recording": server.hub.recording_state(),
    });
    content(StatusCode::OK, JSON, format!("{health}\n"))
}

fn page(path: &str) -> Option<Response> {
    let asset = pages::find(path)?;
    let mut response = content(StatusCode::OK, asset.content_type, asset.body);
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(asset.policy));
    if path == pages::CLIENT_PATH {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    }
    Some(response)
}

fn local_overlay(request: &Request<Incoming>) -> Response {
    let host = request.headers().get(header::HOST).and_then(|it| it.to_str().ok());
    let file =
        pages::local_overlay(host.unwrap_or("127.0.0.1:7773"), request.uri().query().unwrap_or(""));
    response::download("text/html; charset=utf-8", "roshambo-overlay.html", file)
}

fn upgrade(
    server: &Arc<Server>,
    mut request: Request<Incoming>,
    is_local: bool,
) -> Result<Response, Denial> {
    let read_only = server.access.admit(&request, is_local).inspect_err(|(_, why)| {
        let origin = request.headers().get(header::ORIGIN);
        tracing::warn!(?origin, "refused a WebSocket: {why}");
    })?;
    let response = create_response_with_body(&request, Body::default)
        .map_err(|_| (StatusCode::UPGRADE_REQUIRED, "This address takes WebSocket connections."))?;
    let is_inspector = path_of(&request) == INSPECTOR;
    let upgraded = hyper::upgrade::on(&mut request);
    let shared = Arc::clone(server);
    server.connections.spawn(async move {
        // Taking the socket back frees hyper's buffers, which are larger than all of ours.
        let Ok(Ok(parts)) = upgraded.await.map(|it| it.downcast::<TokioIo<TcpStream>>()) else {
            return;
        };
        let (stream, early) = (parts.io.into_inner(), parts.read_buf.to_vec());
        drop(parts.read_buf);
        if is_inspector {
            Box::pin(inspector::serve(&shared, stream, early)).await;
        } else {
            socket::serve(&shared, stream, early, read_only).await;
        }
    });
    Ok(response)
}
