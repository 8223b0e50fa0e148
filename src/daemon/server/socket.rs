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
use tokio_tungstenite::tungstenite::{Bytes, Error, Message};

use super::access::Permission;
use super::listen::SEND_BUFFER_BYTES;
use super::state::Server;
use crate::daemon::outbox::{CloseReason, Outbox, TOO_SLOW};
use crate::engine::Input;
use crate::wire::{ClientId, MAX_MESSAGE_BYTES};

/// The default of 128 KiB is zeroed at each read, and would be most of a client's memory.
const READ_BUFFER_BYTES: usize = 4096;
/// A client that always has more to say lets the others go first after this many frames.
const FRAMES_PER_TURN: u32 = 8;
/// It also does after one request that took this long, or a row of those would delay a cue.
const SLOW_REQUEST: Duration = Duration::from_millis(1);
const MAX_UNANSWERED_PINGS: u32 = 2;
/// How long the closing handshake may take.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
const TOKEN_WITHDRAWN: CloseReason = (CloseCode::Policy, "the token was withdrawn");

pub type Socket = WebSocketStream<TcpStream>;

/// `already_read` is what the client sent right behind its handshake.
pub async fn open(stream: TcpStream, already_read: Vec<u8>) -> Socket {
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(0)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    Socket::from_partially_read(stream, already_read, Role::Server, Some(config)).await
}

pub async fn serve(server: &Server, mut socket: Socket, permission: &Permission) {
    let (client, outbox) = server.hub.connect(permission.read_only);
    tracing::debug!(client, "connected");

    let reason = tokio::select! {
        biased;
        () = permission.withdrawn.cancelled() => Some(TOKEN_WITHDRAWN),
        reason = exchange_messages(server, &mut socket, client, &outbox) => reason,
    };
    server.hub.disconnect(client, reason);
    drop(outbox);
    tracing::debug!(client, reason = reason.map(|(_, text)| text), "disconnected");
    // The box keeps the buffers of `close` out of every open connection's memory.
    _ = timeout(CLOSE_TIMEOUT, Box::pin(close(socket, reason))).await;
}

/// Returns why we end the connection, or `None` if the client did.
async fn exchange_messages(
    server: &Server,
    socket: &mut Socket,
    client: ClientId,
    outbox: &Outbox,
) -> Option<CloseReason> {
    let limits = server.limits;
    let mut keepalive = pin!(sleep(limits.keepalive));
    let mut is_ping_due = false;
    let mut unanswered_pings = 0;
    let mut frames_in_a_row = 0;
    loop {
        // Nothing more is read until all is written. That slows a flood, and no reply is lost.
        let outbox_changed = outbox.changed();
        let outgoing = match outbox.pop() {
            Err(reason) => return Some(reason),
            Ok(Some(message)) => Some(Message::Text(message.text().await)),
            Ok(None) if is_ping_due => {
                is_ping_due = false;
                Some(Message::Ping(Bytes::new()))
            }
            Ok(None) => None,
        };
        if let Some(frame) = outgoing {
            match timeout(limits.write, socket.send(frame)).await {
                Ok(Ok(())) => continue,
                Ok(Err(_)) => return None,
                Err(_) => return Some(TOO_SLOW),
            }
        }

        let frame = tokio::select! {
            biased;
            frame = socket.next() => frame?,
            // This branch starts only if no frame is waiting, so the client's burst is over.
            () = async { frames_in_a_row = 0; outbox_changed.await } => continue,
            () = &mut keepalive => {
                if unanswered_pings == MAX_UNANSWERED_PINGS {
                    return Some((CloseCode::Policy, "no answer to pings"));
                }
                unanswered_pings += 1;
                is_ping_due = true;
                keepalive.as_mut().reset(Instant::now() + limits.keepalive);
                continue;
            }
        };
        unanswered_pings = 0;
        frames_in_a_row += 1;
        if frames_in_a_row == FRAMES_PER_TURN {
            frames_in_a_row = 0;
            tokio::task::yield_now().await;
        }
        match frame {
            Ok(Message::Text(text)) => {
                let began = Instant::now();
                server.hub.step(Input::Text { client, text: &text });
                if began.elapsed() > SLOW_REQUEST {
                    tokio::task::yield_now().await;
                }
            }
            // Reading on while its pong cannot be sent would pile up pongs.
            Ok(Message::Ping(_)) => timeout(limits.write, socket.flush()).await.ok()?.ok()?,
            Ok(Message::Pong(_) | Message::Frame(_)) => {}
            Ok(Message::Binary(_)) => {
                return Some((CloseCode::Unsupported, "send JSON in text frames"));
            }
            Ok(Message::Close(_)) => return None,
            Err(error) => return close_reason(&error),
        }
    }
}

const fn close_reason(error: &Error) -> Option<CloseReason> {
    match error {
        Error::Capacity(_) => Some((CloseCode::Size, "a message has at most 64 KiB")),
        Error::Utf8(_) => Some((CloseCode::Invalid, "text frames must be UTF-8")),
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => None,
        Error::Protocol(_) => Some((CloseCode::Protocol, "not a valid WebSocket frame")),
        _ => None,
    }
}

async fn close(mut socket: Socket, reason: Option<CloseReason>) {
    if reason == Some(TOO_SLOW) {
        // Room for the reason, which the client finds when it reads again.
        _ = socket2::SockRef::from(socket.get_ref()).set_send_buffer_size(4 * SEND_BUFFER_BYTES);
    }
    _ = match reason {
        Some((code, text)) => socket.close(Some(CloseFrame { code, reason: text.into() })).await,
        // This sends the answer to the client's own close frame.
        None => socket.flush().await,
    };
    // Closing with unread bytes would reset the connection, and the client would lose the reason.
    let stream = socket.get_mut();
    _ = stream.shutdown().await;
    while stream.read(&mut [0; 1024]).await.is_ok_and(|count| count > 0) {}
}
