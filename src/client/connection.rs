//! The client's end of a connection to a daemon.

use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

const PATIENCE: Duration = Duration::from_secs(10);

pub struct Peer(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Peer {
    pub async fn connect(url: &str) -> anyhow::Result<Self> {
        // A snapshot can be far larger than the library allows by default.
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let connecting =
            tokio::time::timeout(PATIENCE, connect_async_with_config(url, Some(config), true));
        let connected = connecting
            .await
            .map_err(|_| anyhow!("no answer"))
            .and_then(|it| it.map_err(|error| anyhow!("{error}")));
        // The query can hold a token.
        let shown = url.split('?').next().unwrap_or_default();
        Ok(Self(connected.with_context(|| format!("cannot connect to {shown}"))?.0))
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

    /// Sends a request, and gives its reply and whatever came before that.
    pub async fn ask(&mut self, mut request: Value) -> anyhow::Result<(Value, Vec<Value>)> {
        const ID: &str = "roshambo-peer";
        request["id"] = ID.into();
        self.send(&request.to_string()).await?;
        let replied = async {
            let mut before = Vec::new();
            loop {
                match self.receive().await? {
                    reply if reply["id"] == ID => return Ok((reply, before)),
                    other => before.push(other),
                }
            }
        };
        tokio::time::timeout(PATIENCE, replied).await.context("the daemon does not answer")?
    }

    pub async fn close(mut self) {
        _ = self.0.close(None).await;
        _ = tokio::time::timeout(PATIENCE, async { while self.receive().await.is_ok() {} }).await;
    }
}
