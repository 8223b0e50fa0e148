//! The floor: tokio-tungstenite alone, with our buffer size, sending fixed text.

use std::sync::{Arc, Mutex};

use futures_util::{SinkExt, StreamExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

type Subscribers = Arc<Mutex<Vec<UnboundedSender<Message>>>>;

#[tokio::main(flavor = "current_thread")]
pub async fn serve(reply_size: usize) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    println!("Listening on ws://{}/ws", listener.local_addr().unwrap());
    let (text, subscribers) = (Message::text("x".repeat(reply_size)), Subscribers::default());
    while let Ok((stream, _)) = listener.accept().await {
        tokio::spawn(converse(stream, text.clone(), subscribers.clone()));
    }
}

async fn converse(stream: TcpStream, text: Message, subscribers: Subscribers) -> Result<(), Error> {
    stream.set_nodelay(true)?;
    let config = WebSocketConfig::default().read_buffer_size(4096).write_buffer_size(4096);
    let mut socket = tokio_tungstenite::accept_async_with_config(stream, Some(config)).await?;
    let (sender, mut pushes) = unbounded_channel();
    socket.send("hello".into()).await?;
    loop {
        let message = tokio::select! {
            Some(push) = pushes.recv() => push,
            request = socket.next() => {
                let mut subscribers = subscribers.lock().unwrap();
                if request.ok_or(Error::ConnectionClosed)??.to_text()?.starts_with(r#"{"type":"subscribe""#) {
                    subscribers.push(sender.clone());
                } else {
                    subscribers.retain(|it| it.send(text.clone()).is_ok());
                }
                text.clone()
            }
        };
        socket.send(message).await?;
    }
}
