//! The inspector's socket. It is no client: the engine never hears of it.

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::broadcast::error::RecvError;
use tokio::time::{interval, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::socket;
use super::state::Server;

/// Each frame holds whole lines of a recording.
pub async fn serve(server: &Server, stream: TcpStream, early: Vec<u8>) {
    let mut socket = socket::open(stream, early).await;
    let (introductions, mut steps) = server.hub.inspect();
    let mut keepalive = interval(server.limits.keepalive);
    let text = |bytes: Vec<u8>| Message::text(String::from_utf8(bytes).unwrap_or_default());
    let mut next = text(introductions);
    while let Ok(Ok(())) = timeout(server.limits.write, socket.send(next)).await {
        next = loop {
            tokio::select! {
                step = steps.recv() => match step {
                    Ok(lines) => {
                        let mut bytes = Vec::new();
                        _ = lines.write(&mut bytes);
                        break text(bytes);
                    }
                    Err(RecvError::Lagged(count)) => break Message::text(format!(r#"{{"note":"{count} steps came too fast, and are left out"}}"#)),
                    Err(RecvError::Closed) => return drop(timeout(server.limits.write, socket.close(None)).await),
                },
                frame = socket.next() => if !matches!(frame, Some(Ok(_))) { return; },
                // A peer that is gone shows when a write fails.
                _ = keepalive.tick() => break Message::Ping(Default::default()),
            }
        };
    }
}
