//! The console's address for another device on the network, as a QR code.

use std::net::{IpAddr, SocketAddr};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use serde_json::{Value, json};

/// Where other devices reach a daemon that listens on `bind`, if they do.
pub fn network_address(bind: IpAddr, port: u16) -> Option<SocketAddr> {
    let address = if bind.is_unspecified() { local_ip_address::local_ip().ok()? } else { bind };
    if address.is_loopback() { None } else { Some(SocketAddr::new(address, port)) }
}

/// It holds a token, so it must stay out of logs.
pub struct PhoneLink {
    url: String,
    code: QrCode,
}

impl PhoneLink {
    /// `None` if the token is too long for a QR code.
    pub(super) fn new(address: SocketAddr, token: &str) -> Option<Self> {
        let url = format!("http://{address}/?token={token}");
        QrCode::new(&url).ok().map(|code| Self { url, code })
    }

    /// Light on dark, as most terminals are.
    pub fn for_terminal(&self) -> String {
        self.code
            .render::<Dense1x2>()
            .dark_color(Dense1x2::Light)
            .light_color(Dense1x2::Dark)
            .build()
    }

    /// Each row has `#` for a dark square.
    pub(super) fn for_page(&self) -> Value {
        let mut rows = Vec::new();
        for squares in self.code.to_colors().chunks(self.code.width()) {
            let row: String = squares.iter().map(|square| square.select('#', ' ')).collect();
            rows.push(row);
        }
        json!({"url": self.url, "rows": rows})
    }
}
