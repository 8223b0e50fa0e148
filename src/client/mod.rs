//! Our own WebSocket client, for `demo` and `replay --url`.

mod connection;
mod replay;

pub use self::connection::Connection;
pub use self::replay::replay;
