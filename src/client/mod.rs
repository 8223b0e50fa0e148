//! Our own WebSocket client, for `demo` and `replay --url`.

mod connection;
mod replay;

pub use self::connection::Peer;
pub use self::replay::replay;
