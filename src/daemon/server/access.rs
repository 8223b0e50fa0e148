//! Who gets in. Any web page can reach a loopback port, so being local is not enough.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use hyper::header::{AUTHORIZATION, HOST, HeaderValue, ORIGIN};
use hyper::http::uri::Authority;
use hyper::{Request, StatusCode, Uri};
use subtle::ConstantTimeEq;

use super::phone::PhoneLink;

/// The origin that OBS gives a page loaded from a local file.
const OBS_LOCAL_FILE: &str = "http://absolute";
const MIN_TOKEN_CHARS: usize = 16;

/// A secret. It has no `Debug` or `Display`, so that it cannot end up in a log.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn new(secret: String) -> anyhow::Result<Self> {
        let fits_a_url = |it: char| it.is_ascii_alphanumeric() || "-_.~".contains(it);
        anyhow::ensure!(
            secret.len() >= MIN_TOKEN_CHARS && secret.chars().all(fits_a_url),
            "a token needs at least {MIN_TOKEN_CHARS} characters, from letters, digits and - _ . ~"
        );
        Ok(Self(secret))
    }

    fn is(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }
}

/// An origin in the form that browsers send.
#[derive(Clone, Debug)]
pub struct Origin(String);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        if text == "null" || text == "file://" {
            return Ok(Self(text));
        }
        let uri: Option<Uri> = text.parse().ok();
        let parts = uri.as_ref().and_then(|uri| Some((uri.scheme_str()?, uri.authority()?)));
        match parts.filter(|(_, host)| !host.as_str().contains('*')) {
            Some((scheme, host))
                if matches!(
                    (scheme, host.port_u16()),
                    ("http", Some(80)) | ("https", Some(443))
                ) =>
            {
                Ok(Self(format!("{scheme}://{}", host.host())))
            }
            Some((scheme, host)) => Ok(Self(format!("{scheme}://{host}"))),
            None => {
                Err("expected one site, such as http://localhost:5173, or null for local files")
            }
        }
    }
}

pub type Denial = (StatusCode, &'static str);

#[derive(Default)]
pub struct Access {
    pub origins: Vec<Origin>,
    pub token: Option<Token>,
    pub read_token: Option<Token>,
    /// Makes every connection read-only.
    pub read_only: bool,
    /// Where other devices reach the daemon.
    pub network_address: Option<SocketAddr>,
}

impl Access {
    pub const fn has_token(&self) -> bool {
        self.token.is_some() || self.read_token.is_some()
    }

    /// A link that gives no more access than the one who asks for it has.
    pub fn phone_link(&self, read_only: bool) -> Option<PhoneLink> {
        let token = self.token.as_ref().filter(|_| !read_only).or(self.read_token.as_ref())?;
        PhoneLink::new(self.network_address?, &token.0)
    }

    /// A site can point its own name at 127.0.0.1, and would then be its own origin. Without
    /// tokens, only loopback names are served.
    pub(super) fn check_host<B>(&self, request: &Request<B>) -> Result<(), Denial> {
        if self.has_token() || host(request).is_some_and(|host| is_loopback(&host)) {
            return Ok(());
        }
        Err((StatusCode::FORBIDDEN, "Use 127.0.0.1 or localhost as the host."))
    }

    /// The request's origin, if pages from there may read what the daemon holds.
    pub(super) fn allowed_origin<B>(&self, request: &Request<B>) -> Option<HeaderValue> {
        let origin = request.headers().get(ORIGIN)?;
        self.allows(origin.to_str().ok()?, host(request).as_ref()).then(|| origin.clone())
    }

    /// Decides on a WebSocket, or on a route that does the same job. Returns whether it is read-only.
    pub(super) fn admit<B>(
        &self,
        request: &Request<B>,
        peer_is_local: bool,
    ) -> Result<bool, Denial> {
        let host = host(request);
        if request.headers().contains_key(ORIGIN) && self.allowed_origin(request).is_none() {
            return Err((StatusCode::FORBIDDEN, "This origin is not allowed; see --allow-origin."));
        }
        let is =
            |token: &Option<Token>, offered: &str| token.as_ref().is_some_and(|it| it.is(offered));
        match offered_token(request).filter(|_| self.has_token()) {
            Some(offered) if is(&self.token, &offered) => Ok(self.read_only),
            Some(offered) if is(&self.read_token, &offered) => Ok(true),
            None if peer_is_local && host.is_some_and(|it| is_loopback(&it)) => Ok(self.read_only),
            _ => Err((StatusCode::UNAUTHORIZED, "Add the right ?token=... to the address.")),
        }
    }

    fn allows(&self, origin: &str, host: Option<&Authority>) -> bool {
        let origin = origin.to_ascii_lowercase();
        let site = origin.strip_prefix("http://").and_then(|it| it.parse::<Authority>().ok());
        let is_ours = site.as_ref().zip(host).is_some_and(|(site, host)| {
            site == host || is_localhost(site) && is_loopback(host) && site.port() == host.port()
        });
        is_ours || origin == OBS_LOCAL_FILE || self.origins.iter().any(|it| it.0 == origin)
    }
}

fn host<B>(request: &Request<B>) -> Option<Authority> {
    request.headers().get(HOST)?.to_str().ok()?.parse().ok()
}

/// The address that a host stands for, if it needs no name server.
fn address(authority: &Authority) -> Option<IpAddr> {
    match authority.host().trim_matches(['[', ']']) {
        _ if authority.as_str().contains('@') => None,
        name if name.eq_ignore_ascii_case("localhost") => Some(Ipv4Addr::LOCALHOST.into()),
        name => name.parse().ok(),
    }
}

fn is_loopback(authority: &Authority) -> bool {
    address(authority).is_some_and(|it| it.is_loopback())
}

/// We always listen there. At 127.0.0.2, the same port can be another program's.
fn is_localhost(authority: &Authority) -> bool {
    address(authority).is_some_and(|it| it == Ipv4Addr::LOCALHOST || it == Ipv6Addr::LOCALHOST)
}

fn offered_token<B>(request: &Request<B>) -> Option<String> {
    let mut query = form_urlencoded::parse(request.uri().query().unwrap_or("").as_bytes());
    query.find(|(name, _)| name == "token").map(|(_, token)| token.into_owned()).or_else(|| {
        let header = request.headers().get(AUTHORIZATION)?.to_str().ok()?;
        let (scheme, token) = header.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FULL: &str = "full-0123456789ab";
    const READ: &str = "read-0123456789ab";

    fn request(path: &str, host: &str, header: Option<(&str, &str)>) -> Request<()> {
        let builder = Request::get(path).header(HOST, host);
        header
            .into_iter()
            .fold(builder, |it, (name, value)| it.header(name, value))
            .body(())
            .unwrap()
    }

    #[test]
    fn only_known_origins_get_in() {
        let origins = vec!["HTTPS://Overlay.example:443/page".parse().unwrap()];
        let access = Access { origins, ..Access::default() };
        let admits = |origin| {
            access.admit(&request("/ws", "127.0.0.1:7773", Some(("origin", origin))), true).is_ok()
        };
        for ours in [
            "http://127.0.0.1:7773",
            "http://localhost:7773",
            "http://[::1]:7773",
            "http://absolute",
            "https://overlay.example",
        ] {
            assert!(admits(ours), "{ours}");
        }
        for stranger in [
            "http://127.0.0.1:8080",
            "http://127.0.0.2:7773",
            "http://127.0.0.1.example.com:7773",
            "https://127.0.0.1:7773",
            "http://a@127.0.0.1:7773",
            "http://absolute.example",
            "http://overlay.example",
            "null",
            "file://",
            "",
        ] {
            assert!(!admits(stranger), "{stranger}");
        }
        assert!(
            ["*", "https://*.example", "example.com"]
                .iter()
                .all(|it| it.parse::<Origin>().is_err())
        );
    }

    #[test]
    fn a_phone_link_gives_no_more_access_than_its_asker_has() {
        let token = |secret: &str| Token::new(secret.into()).ok();
        let network_address = "192.0.2.7:7773".parse().ok();
        let mut access = Access {
            token: token(FULL),
            read_token: token(READ),
            network_address,
            ..Access::default()
        };
        let url = |access: &Access, read_only| {
            access.phone_link(read_only).map(|it| it.for_page()["url"].clone())
        };
        assert_eq!(
            url(&access, false),
            Some(format!("http://192.0.2.7:7773/?token={FULL}").into())
        );
        assert_eq!(url(&access, true), Some(format!("http://192.0.2.7:7773/?token={READ}").into()));
        access.read_token = None;
        assert_eq!(url(&access, true), None);
        access.network_address = None;
        assert_eq!(url(&access, false), None);
    }

    #[test]
    fn another_computer_needs_a_token() {
        let token = |secret: &str| Token::new(secret.into()).ok();
        let access = Access { token: token(FULL), read_token: token(READ), ..Access::default() };
        let from_afar =
            |path: &str, header| access.admit(&request(path, "pc:7773", header), false).ok();
        assert_eq!(from_afar(&format!("/ws?a=b&token={FULL}"), None), Some(false));
        assert_eq!(
            from_afar(&format!("/ws?token={READ}"), Some(("origin", "http://pc:7773"))),
            Some(true)
        );
        for header in ["Bearer full-0123456789ab", "bearer  full-0123456789ab"] {
            assert_eq!(from_afar("/ws", Some(("authorization", header))), Some(false));
        }
        assert_eq!(from_afar("/ws", Some(("authorization", "Basic full-0123456789ab"))), None);
        for path in
            ["/ws", "/ws?token=", "/ws?token=full-0123456789a", "/ws?token=full-0123456789ac"]
        {
            assert_eq!(from_afar(path, None), None, "{path}");
        }
        let tokenless = |host, is_local| access.admit(&request("/ws", host, None), is_local).ok();
        assert_eq!(tokenless("127.0.0.1:7773", true), Some(false));
        assert_eq!(tokenless("127.0.0.2:7773", true), Some(false));
        assert_eq!(tokenless("127.0.0.2.example:7773", true), None);
        assert_eq!(tokenless("127.0.0.1:7773", false), None);
        assert_eq!(tokenless("rebound.example:7773", true), None);
        assert!(token("short").is_none() && token("sixteen or more, with spaces").is_none());
    }
}
