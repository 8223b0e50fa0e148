//! The pages and the client module, embedded as they are written.

pub struct Asset {
    pub content_type: &'static str,
    pub body: &'static str,
    /// Its content security policy.
    pub policy: &'static str,
}

/// The one file that other sites may load.
pub const CLIENT_PATH: &str = "/roshambo.js";

macro_rules! policy {
    ($more:literal) => {
        concat!(
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; ",
            "connect-src 'self'; base-uri 'none'; form-action 'none'",
            $more
        )
    };
}

macro_rules! files {
    ($($name:literal)+) => { &[$((concat!("/", $name), include_str!($name))),+] };
}

const FILES: &[(&str, &str)] = files! {
    "icon.svg"
    "shared/active.js" "shared/bracket.js" "shared/daemon.js" "shared/dom.js" "shared/icons.js"
    "shared/lane.js" "shared/moves.js" "shared/run.js" "shared/sound.js" "shared/theme.js"
    "shared/words.js" "shared/working.js" "shared/page.css" "shared/parts.css"
    "console/answer.js" "console/buttons.js" "console/edgework.js" "console/main.js"
    "console/modules.js" "console/overlay-link.js" "console/typed-field.js" "console/style.css"
    "overlay/main.js" "overlay/options.js" "overlay/style.css"
    "practice/deal.js" "practice/hints.js" "practice/holds.js" "practice/main.js"
    "practice/module.js" "practice/style.css"
};

pub fn find(path: &str) -> Option<Asset> {
    let (extension, body) = match path {
        "" => ("html", include_str!("console/index.html")),
        "/overlay" => ("html", include_str!("overlay/index.html")),
        "/practice" => ("html", include_str!("practice/index.html")),
        CLIENT_PATH => ("js", include_str!("../../../protocol/js/roshambo.js")),
        _ => (path.rsplit_once('.')?.1, FILES.iter().find(|it| it.0 == path)?.1),
    };
    let content_type = match extension {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    // The overlay has no controls to misuse, and its local file shows it in a frame.
    let policy = if path == "/overlay" { policy!("") } else { policy!("; frame-ancestors 'none'") };
    Some(Asset { content_type, body, policy })
}

/// A file that waits for the daemon at `host`, and then shows its overlay with these options.
pub fn local_overlay(host: &str, query: &str) -> String {
    let address = format!("http://{host}/overlay?{query}");
    let escaped = address.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
    include_str!("overlay/local.html").replace("{address}", &escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_cannot_break_out_of_the_local_file() {
        let file = local_overlay("127.0.0.1:1", "a=1&b=\"><script>");
        assert!(file.contains(r#""http://127.0.0.1:1/overlay?a=1&amp;b=&quot;>&lt;script>""#));
    }
}
