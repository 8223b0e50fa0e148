//! Why the daemon cannot listen on its port, and what to do about it.

use std::fmt;
use std::io::{self, ErrorKind};
use std::net::IpAddr;

/// Windows gives this error for a port in a range that is set aside.
const RESERVED_PORT: i32 = 10013;

#[derive(Debug)]
pub struct CannotListen {
    pub(super) address: IpAddr,
    pub port: u16,
    pub(super) error: io::Error,
}

impl CannotListen {
    pub fn is_port_taken(&self) -> bool {
        self.error.kind() == ErrorKind::AddrInUse
    }

    pub fn needs_another_port(&self) -> bool {
        self.error.kind() != ErrorKind::AddrNotAvailable
    }
}

impl std::error::Error for CannotListen {}

impl fmt::Display for CannotListen {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { address, port, error } = self;
        if !self.needs_another_port() {
            return write!(out, "{address} is no address of this computer. Check --bind");
        }
        let is_reserved = error.raw_os_error() == Some(RESERVED_PORT);
        if self.is_port_taken() {
            write!(
                out,
                "port {port} is in use, perhaps by another roshambo. Close that, or choose"
            )?;
        } else if is_reserved {
            write!(out, "Windows has reserved port {port} (error {RESERVED_PORT}), ")?;
            write!(out, "as it does for Hyper-V and WSL. Restart the computer, or choose")?;
        } else {
            write!(out, "cannot listen on {address}, port {port}: {error}. Try")?;
        }
        write!(out, " another with --port")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reserved_port_is_named_as_that() {
        let error = io::Error::from_raw_os_error(10013);
        let advice = CannotListen { address: [127, 0, 0, 1].into(), port: 7773, error }.to_string();
        for words in ["reserved port 7773", "Restart the computer", "--port"] {
            assert!(advice.contains(words), "{advice}");
        }
    }
}
