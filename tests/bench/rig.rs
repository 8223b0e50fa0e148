//! Servers, clients and readings from `/proc`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes, WebSocket, client};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_roshambo");
pub const SCHEDULES: &str = r#"{"type":"subscribe","topics":["schedule"]}"#;

/// Another build of the program, such as the last release's, that ours must be no slower than.
pub fn baseline() -> Option<String> {
    std::env::var("BASELINE").ok()
}

pub fn bombs() -> Vec<Value> {
    let lines = include_str!("../data/module-answers.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A whole bomb each, so that every update has a new answer.
pub fn updates() -> Vec<String> {
    let update = |it: &Value| json!({"type": "bomb_state", "edgework": it["edgework"], "buttons": it["buttons"]});
    bombs().iter().map(|it| update(it).to_string()).collect()
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

pub fn percentile(mut samples: Vec<f64>, percent: usize) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() - 1) * percent / 100]
}

pub fn report(what: &str, figure: String, target: &str, is_met: bool) {
    println!("{:<5} {what}: {figure} (target: {target})", if is_met { "ok" } else { "SHORT" });
}

pub fn report_against_baseline(what: &str, ours: f64, baseline: f64) {
    let figure = format!("{:.2}x the baseline's time", ours / baseline);
    report(what, figure, "1x", ours <= baseline);
}

/// Ten times the work may cost ten times as much, and a fifth more for noise and caches.
pub fn report_growth(what: &str, small: f64, large: f64) {
    let figure = format!("{:.1}x the time", large / small);
    report(&format!("ten times the {what}"), figure, "10x, within a fifth", large / small <= 12.0);
}

pub struct Server {
    pub child: Child,
    port: u16,
}

impl Server {
    pub fn ours(options: &[&str]) -> Self {
        Self::of_build(PROGRAM, options)
    }

    pub fn of_build(program: &str, options: &[&str]) -> Self {
        Self::of(
            Command::new(program)
                .args(["serve", "--port", "0", "--log-level", "error"])
                .args(options),
        )
    }

    pub fn bare(reply_size: usize) -> Self {
        Self::of(
            Command::new(std::env::current_exe().unwrap()).args(["bare", &reply_size.to_string()]),
        )
    }

    pub fn node(reply_size: usize) -> Self {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/web/bench-server.js");
        Self::of(Command::new("node").arg(script).arg(reply_size.to_string()))
    }

    fn of(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (mut out, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        out.read_line(&mut line).unwrap();
        std::thread::spawn(move || std::io::copy(&mut out, &mut std::io::sink()));
        Self {
            child,
            port: line.rsplit(':').next().unwrap().trim().trim_end_matches("/ws").parse().unwrap(),
        }
    }

    pub fn connect(&self) -> Client {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        let (url, config) = (
            format!("ws://127.0.0.1:{}/ws", self.port),
            WebSocketConfig::default().read_buffer_size(4096),
        );
        let mut client = Client(client::client_with_config(url, stream, Some(config)).unwrap().0);
        client.receive();
        client
    }

    pub fn subscribers(&self, count: usize, request: &str) -> Vec<Client> {
        let mut clients: Vec<_> = (0..count).map(|_| self.connect()).collect();
        clients.iter_mut().for_each(|it| _ = it.ask(request));
        clients
    }

    /// `VmRSS` now, or `VmHWM` at its peak.
    pub fn kib(&self, field: &str) -> f64 {
        number_after(
            &fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap(),
            field,
        )
    }

    /// The seconds on a core of the thread that runs the engine, read once it has gone to sleep.
    pub fn engine_seconds(&self) -> f64 {
        let thread = Path::new("/proc").join(self.child.id().to_string());
        while !fs::read_to_string(thread.join("stat")).unwrap().contains(") S ") {
            std::thread::yield_now();
        }
        seconds_on_core(&thread)
    }

    /// Over all threads: how often they went to sleep, and their seconds on a core.
    pub fn activity(&self) -> (f64, f64) {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        threads.map(|it| it.unwrap().path()).fold((0.0, 0.0), |(sleeps, seconds), thread| {
            let status = fs::read_to_string(thread.join("status")).unwrap();
            (
                sleeps + number_after(&status, "\nvoluntary_ctxt_switches"),
                seconds + seconds_on_core(&thread),
            )
        })
    }
}

pub fn seconds_on_core(thread: &Path) -> f64 {
    number_after(&fs::read_to_string(thread.join("schedstat")).unwrap(), "") / 1e9
}

fn number_after(text: &str, label: &str) -> f64 {
    text.split_once(label).unwrap().1.split_whitespace().find_map(|it| it.parse().ok()).unwrap()
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Client(WebSocket<TcpStream>);

impl Client {
    pub fn receive(&mut self) -> Utf8Bytes {
        loop {
            if let Message::Text(text) = self.0.read().unwrap() {
                return text;
            }
        }
    }

    pub fn send(&mut self, request: &str) {
        self.0.send(Message::text(request)).unwrap();
    }

    pub fn ask(&mut self, request: &str) -> Utf8Bytes {
        self.send(request);
        self.receive()
    }
}
