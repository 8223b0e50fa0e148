//! Timeouts and limits, shortened. Nothing here asserts how soon something happens.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::time::Duration;

use tokio_tungstenite::tungstenite::{self, HandshakeError, Message, WebSocket};

use super::{Access, Limits, Listeners, Server};
use crate::daemon::{BackgroundWriter, Clock, Hub};
use crate::engine::Settings;

const SOON: Duration = Duration::from_millis(200);

fn with_server(limits: Limits, test: impl FnOnce(SocketAddr) + Send + 'static) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let tested = runtime.block_on(async {
        let listeners = Listeners::bind(Ipv4Addr::LOCALHOST.into(), 0).unwrap();
        let hub = Hub::new(
            Settings::default(),
            Clock::start(),
            BackgroundWriter::terminal(std::io::sink()).unwrap(),
            None,
        );
        let address = listeners.local;
        let test = tokio::task::spawn_blocking(move || test(address));
        Server::new(hub, listeners, Access::default(), limits).serve(test).await
    });
    tested.unwrap();
}

fn tcp(address: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    stream
}

fn connect(address: SocketAddr) -> Result<WebSocket<TcpStream>, u16> {
    match tungstenite::client(format!("ws://{address}/ws"), tcp(address)) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(tungstenite::Error::Http(it))) => Err(it.status().as_u16()),
        Err(other) => panic!("{other}"),
    }
}

/// Reads the raw stream to its end, so that no ping is answered.
fn last_words(stream: &mut TcpStream) -> String {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(60)..]).into()
}

#[test]
fn a_connection_that_never_finishes_its_request_is_dropped() {
    with_server(Limits { handshake: SOON, ..Limits::default() }, |address| {
        for start in ["", "GET /ws HTTP/1.1\r\nHost: loc"] {
            let mut stream = tcp(address);
            stream.write_all(start.as_bytes()).unwrap();
            assert_eq!(last_words(&mut stream), "");
        }
    });
}

#[test]
fn a_half_open_socket_is_closed_and_one_that_only_answers_pings_is_kept() {
    with_server(Limits { keepalive: 2 * SOON, ..Limits::default() }, |address| {
        let (mut gone, mut tab) = (connect(address).unwrap(), connect(address).unwrap());
        let pings = std::iter::repeat_with(|| tab.read().unwrap()).take(6).filter(Message::is_ping);
        assert_eq!(pings.count(), 5);
        assert!(last_words(gone.get_mut()).ends_with("no answer to pings"));
    });
}

#[test]
fn a_client_that_never_reads_is_closed_with_the_reason() {
    with_server(Limits { write: SOON, ..Limits::default() }, |address| {
        let mut stalled = connect(address).unwrap();
        // Far more replies than the socket's buffers hold.
        (0..600).for_each(|_| stalled.send(Message::text(r#"{"type":"solve"}"#)).unwrap());
        let mut witness = connect(address).unwrap();
        std::thread::sleep(6 * SOON);
        let last = std::iter::repeat_with(|| stalled.read().unwrap()).find(Message::is_close);
        assert!(matches!(last, Some(Message::Close(Some(it))) if u16::from(it.code) == 1013));
        assert!(witness.read().unwrap().is_text());
    });
}

#[test]
fn past_the_limit_a_connection_is_refused_until_another_ends() {
    with_server(Limits { connections: 2, ..Limits::default() }, |address| {
        let admitted = || {
            let attempts = (0..300).inspect(|_| std::thread::sleep(SOON / 10));
            attempts.filter_map(|_| connect(address).ok()).next().unwrap()
        };
        let (first, _second) = (admitted(), admitted());
        assert_eq!(connect(address).err(), Some(503));
        drop(first);
        assert!(admitted().read().unwrap().is_text());
    });
}

#[tokio::test]
async fn accepted_sockets_send_at_once_and_buffer_little() {
    let listeners = Listeners::bind(Ipv4Addr::LOCALHOST.into(), 0).unwrap();
    let _client = tcp(listeners.local);
    let (stream, _) = listeners.accept().await.unwrap();
    assert!(stream.nodelay().unwrap());
    assert!(socket2::SockRef::from(&stream).send_buffer_size().unwrap() <= 256 * 1024);
}
