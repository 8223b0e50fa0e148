//! One WebSocket connection.

use std::pin::pin;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::snapshot::LargeSnapshot;
use super::state::Server;
use crate::daemon::outbox::{Goodbye, Outbox, TOO_SLOW};
use crate::engine::Input;
use crate::wire::{ClientId, MAX_MESSAGE_BYTES};

/// A small buffer shows soon that a client has stalled, so that it skips to the latest state.
pub const SEND_BUFFER_BYTES: usize = 64 * 1024;
/// The default of 128 KiB is zeroed at each read, and would be most of a client's memory.
const READ_BUFFER_BYTES: usize = 4096;
/// A client that always has more to say lets the others go first after this many frames.
const FRAMES_PER_TURN: u32 = 8;
const PINGS_UNANSWERED: u32 = 2;
const CLOSING: Duration = Duration::from_secs(2);

type Socket = WebSocketStream<TcpStream>;

/// `early` is what the client sent right behind its handshake.
pub async fn open(stream: TcpStream, early: Vec<u8>) -> Socket {
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(0)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    Socket::from_partially_read(stream, early, Role::Server, Some(config)).await
}

pub async fn serve(server: &Server, stream: TcpStream, early: Vec<u8>, read_only: bool) {
    let mut socket = open(stream, early).await;
    let (client, outbox) = server.hub.connect(read_only);
    tracing::debug!(client, "connected");

    let goodbye = converse(server, &mut socket, client, &outbox).await;
    server.hub.disconnect(client);
    drop(outbox);
    tracing::debug!(client, reason = goodbye.map(|(_, reason)| reason), "disconnected");
    _ = timeout(CLOSING, Box::pin(close(socket, goodbye))).await;
}

/// Returns why we end the connection, or `None` if the client did.
async fn converse(
    server: &Server,
    socket: &mut Socket,
    client: ClientId,
    outbox: &Outbox,
) -> Option<Goodbye> {
    let limits = server.limits;
    let mut keepalive = pin!(sleep(limits.keepalive));
    let (mut pings, mut frames, mut ping_is_due) = (0, 0_u32, false);
    loop {
        let filled = outbox.filled();
        // Nothing more is read until all is written. That slows a flood, and no reply is lost.
        let letter = match outbox.pop() {
            Ok(letter) => letter,
            Err(goodbye) => return Some(goodbye),
        };
        if let Some(large) = letter.as_ref().and_then(|it| LargeSnapshot::of(&it.message)) {
            // A frame that breaks off cannot be followed by a reason.
            socket.flush().await.ok()?;
            large.send(socket.get_mut(), limits.write).await.ok()?;
            continue;
        }
        let ping = || std::mem::take(&mut ping_is_due).then(|| Message::Ping(Default::default()));
        if let Some(message) = letter.map(|it| Message::Text(it.text())).or_else(ping) {
            let Ok(sent) = timeout(limits.write, socket.send(message)).await else {
                return Some(TOO_SLOW);
            };
            sent.ok()?;
            continue;
        }
        let frame = tokio::select! {
            biased;
            frame = socket.next() => frame?,
            // Only reached if the client has nothing to say, which ends its turn.
            () = async { frames = 0; filled.await } => continue,
            () = &mut keepalive => {
                if pings == PINGS_UNANSWERED {
                    return Some((CloseCode::Policy, "no answer to pings"));
                }
                (pings, ping_is_due) = (pings + 1, true);
                keepalive.as_mut().reset(Instant::now() + limits.keepalive);
                continue;
            }
        };
        (pings, frames) = (0, (frames + 1) % FRAMES_PER_TURN);
        if frames == 0 {
            tokio::task::yield_now().await;
        }
        match frame {
            Ok(Message::Text(text)) => server.hub.step(Input::Text { client, text: &text }),
            // Reading on while its pong cannot be sent would pile up pongs.
            Ok(Message::Ping(_)) => timeout(limits.write, socket.flush()).await.ok()?.ok()?,
            Ok(Message::Pong(_) | Message::Frame(_)) => {}
            Ok(Message::Binary(_)) => {
                return Some((CloseCode::Unsupported, "send JSON in text frames"));
            }
            Ok(Message::Close(_)) => return None,
            Err(error) => return complaint(&error),
        }
    }
}

const fn complaint(error: &Error) -> Option<Goodbye> {
    match error {
        Error::Capacity(_) => Some((CloseCode::Size, "a message has at most 64 KiB")),
        Error::Utf8(_) => Some((CloseCode::Invalid, "text frames must be UTF-8")),
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => None,
        Error::Protocol(_) => Some((CloseCode::Protocol, "not a valid WebSocket frame")),
        _ => None,
    }
}

async fn close(mut socket: Socket, goodbye: Option<Goodbye>) {
    if goodbye == Some(TOO_SLOW) {
        // Room for the reason, which the client finds when it reads again.
        _ = socket2::SockRef::from(socket.get_ref()).set_send_buffer_size(4 * SEND_BUFFER_BYTES);
    }
    _ = match goodbye {
        Some((code, reason)) => {
            socket.close(Some(CloseFrame { code, reason: reason.into() })).await
        }
        // This sends the answer to the client's own close frame.
        None => socket.flush().await,
    };
    // Closing with unread bytes would reset the connection, and the client would lose the reason.
    let stream = socket.get_mut();
    _ = stream.shutdown().await;
    while stream.read(&mut [0; 1024]).await.is_ok_and(|count| count > 0) {}
}
