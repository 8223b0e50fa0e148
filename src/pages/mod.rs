//! The pages and the client module.

mod bundle;
mod files;

pub use self::files::CLIENT_PATH;

pub struct Asset {
    pub content_type: &'static str,
    pub body: &'static [u8],
    /// Its content security policy.
    pub policy: &'static str,
}

macro_rules! policy {
    ($more:literal) => {
        concat!("default-src 'none'; script-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; ", $more)
    };
}

pub const POLICY: &str = policy!("style-src 'self'; img-src 'self'; frame-ancestors 'none'");
/// OBS puts a streamer's Custom CSS in the page, and that may use fonts and pictures from the web.
/// The files that the first release saved show the overlay in a frame.
const OVERLAY_POLICY: &str = policy!(
    "style-src 'self' 'unsafe-inline' https:; img-src 'self' data: https:; font-src 'self' data: https:"
);

pub fn find(path: &str) -> Option<Asset> {
    let file = match path {
        "" => "/console/index.html",
        "/overlay" => "/overlay/index.html",
        "/practice" => "/practice/index.html",
        "/stream" => "/stream/index.html",
        "/inspect" => "/inspect/index.html",
        // A page has one address, and so one policy.
        _ if path.ends_with(".html") => return None,
        _ => path,
    };
    let (content_type, body) = files::file(file)?;
    let policy = if path == "/overlay" { OVERLAY_POLICY } else { POLICY };
    Some(Asset { content_type, body, policy })
}

/// The Settings page. It is not public, because it is served on one origin only.
pub const SETTINGS: &str = include_str!("settings/index.html");

/// The whole overlay as one file, which needs nothing but the WebSocket of the daemon at `host`.
pub fn local_overlay(host: &str, query: &str) -> String {
    let address = format!("http://{host}/overlay?{query}");
    let escaped = address.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
    bundle::bundle("/overlay/index.html").replacen(
        "<html ",
        &format!(r#"<html data-address="{escaped}" "#),
        1,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_cannot_break_out_of_the_local_file() {
        let file = local_overlay("127.0.0.1:1", "a=1&b=\"><script>");
        assert!(file.contains(r#""http://127.0.0.1:1/overlay?a=1&amp;b=&quot;>&lt;script>""#));
    }

    #[test]
    fn the_clips_are_small() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/pages/voice");
        let sizes = Vec::from_iter(
            folder.read_dir().unwrap().map(|it| it.unwrap().metadata().unwrap().len()),
        );
        assert!(sizes.len() == 31 && sizes.iter().sum::<u64>() < 150_000, "{sizes:?}");
    }
}
