//! The client's end of a connection to a daemon.

use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Connection(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Connection {
    pub async fn open(url: &str) -> anyhow::Result<Self> {
        // A snapshot can be far larger than the library allows by default.
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let disable_nagle = true;
        let connecting = connect_async_with_config(url, Some(config), disable_nagle);
        let cause = match timeout(TIMEOUT, connecting).await {
            Ok(Ok((socket, _response))) => return Ok(Self(socket)),
            Ok(Err(error)) => anyhow!("{error}"),
            Err(_) => anyhow!("no answer"),
        };
        // The query can hold a token.
        let without_query = url.split('?').next().unwrap_or_default();
        Err(cause.context(format!("cannot connect to {without_query}")))
    }

    pub async fn send(&mut self, text: &str) -> anyhow::Result<()> {
        self.0.send(Message::text(text)).await.context("cannot send to the daemon")
    }

    /// The next message, however long it takes. It is safe to cancel.
    pub async fn receive(&mut self) -> anyhow::Result<Value> {
        loop {
            match self.0.next().await {
                Some(Ok(Message::Text(text))) => return Ok(serde_json::from_str(&text)?),
                Some(Ok(Message::Close(_))) | None => bail!("the daemon closed the connection"),
                Some(Err(error)) => bail!("the connection to the daemon broke: {error}"),
                Some(Ok(_)) => {}
            }
        }
    }

    /// Sends a request and returns its reply. Messages that arrive before the reply are dropped.
    pub async fn ask(&mut self, request: Value) -> anyhow::Result<Value> {
        let (reply, _earlier) = self.exchange(request).await?;
        Ok(reply)
    }

    /// Returns every message that the daemon has sent so far, by reading up to the reply to a ping.
    pub async fn receive_pending(&mut self) -> anyhow::Result<Vec<Value>> {
        let (_pong, earlier) = self.exchange(json!({"type": "ping"})).await?;
        Ok(earlier)
    }

    /// Sends a request. Returns its reply, and the messages that arrived before it.
    async fn exchange(&mut self, mut request: Value) -> anyhow::Result<(Value, Vec<Value>)> {
        const ID: &str = "roshambo-peer";
        request["id"] = ID.into();
        self.send(&request.to_string()).await?;
        let replied = async {
            let mut earlier = Vec::new();
            loop {
                match self.receive().await? {
                    reply if reply["id"] == ID => return Ok((reply, earlier)),
                    other => earlier.push(other),
                }
            }
        };
        timeout(TIMEOUT, replied).await.context("the daemon does not answer")?
    }

    pub async fn close(mut self) {
        _ = self.0.close(None).await;
        // Reading on until the daemon closes too completes the close handshake.
        let closed = async { while self.receive().await.is_ok() {} };
        _ = timeout(TIMEOUT, closed).await;
    }
}
