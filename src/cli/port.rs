//! What a player's start does when it cannot have its port.

use std::io::{self, IsTerminal, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::time::Duration;

use anyhow::anyhow;
use serde_json::Value;
use tokio::time::timeout;

use super::host::open_console;
use super::signals::runtime;
use crate::client::Connection;
use crate::daemon::{CannotListen, SavedSettings};
use crate::notation::printable_path;

const HELLO_TIMEOUT: Duration = Duration::from_secs(2);
/// These are below the ranges that systems hand out by themselves.
const OTHER_PORTS: Range<u16> = 27773..27873;

/// If a daemon that follows the game has the port, this prints its address and returns true.
pub fn point_to_running_daemon(cause: &CannotListen, opens_console: bool) -> anyhow::Result<bool> {
    let port = cause.port;
    if !cause.is_port_taken() || !has_following_daemon(port)? {
        return Ok(false);
    }
    writeln!(io::stdout(), "roshambo is running already. Its console is http://127.0.0.1:{port}/")?;
    if opens_console {
        open_console(port)?;
    }
    Ok(true)
}

/// A demo's bombs would mislead a player, so only a daemon that follows the game counts.
fn has_following_daemon(port: u16) -> io::Result<bool> {
    let hello = runtime()?.block_on(async { timeout(HELLO_TIMEOUT, read_hello(port)).await });
    match hello {
        Ok(Ok(hello)) => Ok(hello["log"] == "following" || hello["log"] == "waiting"),
        _ => Ok(false),
    }
}

async fn read_hello(port: u16) -> anyhow::Result<Value> {
    let mut connection = Connection::open(&format!("ws://127.0.0.1:{port}/ws")).await?;
    let hello = connection.receive().await?;
    connection.close().await;
    Ok(hello)
}

/// Offers a free port in the terminal, and saves it. Otherwise the error says how to choose one.
/// With no port there is no Settings page, so this cannot be left to that.
pub fn choose_another(cause: &CannotListen, saved: &SavedSettings) -> anyhow::Result<u16> {
    let is_free = |port: &u16| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok();
    let free_port = OTHER_PORTS.into_iter().find(is_free);
    let Some(port) = free_port else { return Err(anyhow!("{cause}")) };
    let file = printable_path(&saved.file.path);
    if let Some(source) = saved.overrides.get("port") {
        return Err(anyhow!("{cause}. {source} chose this one"));
    }
    let advice = format!("To use another for good, set port = {port} in {file}");
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Err(anyhow!("{cause}.\n{advice}"));
    }
    write!(io::stderr(), "{cause}.\nUse port {port} from now on? Type y or n, and press Enter: ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    if !["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
        return Err(anyhow!("no port was chosen. {advice}"));
    }
    saved.file.write(&[("port", i64::from(port).into())])?;
    writeln!(io::stderr(), "Saved. If you use an overlay or our mod, give them port {port} too.")?;
    Ok(port)
}
