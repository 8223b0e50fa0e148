//! Starting twice, and on other addresses than the usual one.

#[cfg(target_os = "linux")]
use std::process::Command;

#[cfg(target_os = "linux")]
use crate::support::roshambo;
use crate::support::{Daemon, finish, players_start, run};

#[test]
fn a_second_start_points_to_the_first_unless_it_asks_for_more() {
    let home = tempfile::tempdir().unwrap();
    let mut first = Daemon::of(&mut players_start(&home, &[]));
    first.line_with("Waiting");
    let port = first.port.to_string();
    let second = |args| finish(players_start(&home, args).env("ROSHAMBO_PORT", &port), b"");
    let with_port = ["--port", &port];
    for args in [&[][..], &with_port] {
        second(args).says(0, &["running already", &format!("http://127.0.0.1:{port}/")]);
    }
    for args in [&["serve"][..], &["--rules", "manual"]] {
        second(args).says(2, &["is in use", "--port"]);
    }
}

#[test]
fn a_second_start_is_not_sent_to_a_demo_or_a_stranger() {
    let demo = Daemon::start(&["demo"]);
    let stranger = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for port in [demo.port, stranger.local_addr().unwrap().port()] {
        run(&["--port", &port.to_string()]).says(2, &["is in use"]);
    }
}

#[test]
fn two_daemons_never_share_a_port() {
    let on_all = ["--bind", "0.0.0.0", "--token", "a-secret-for-this-test"];
    for (first, second) in [(&on_all[..], &[][..]), (&[], &on_all)] {
        let first = Daemon::start(&[&["serve"], first].concat());
        let port = first.port.to_string();
        run(&[&["serve", "--port", &port], second].concat()).says(2, &["is in use"]);
        assert_eq!(first.connect().hello["type"], "hello");
    }
}

// macOS has no 127.0.0.2 unless one is set up.
#[cfg(not(target_os = "macos"))]
#[test]
fn another_loopback_address_serves_its_own_pages() {
    use tokio_tungstenite::tungstenite::client::IntoClientRequest;

    let daemon = Daemon::start(&["serve", "--bind", "127.0.0.2"]);
    let host = format!("127.0.0.2:{}", daemon.port);
    let mut request = format!("ws://{host}/ws").into_client_request().unwrap();
    request.headers_mut().insert("origin", format!("http://{host}").parse().unwrap());
    let (mut socket, _) = tokio_tungstenite::tungstenite::connect(request).unwrap();
    assert!(socket.read().unwrap().to_string().contains("hello"));
    assert_eq!(daemon.connect().hello["type"], "hello");
}

/// The program in a terminal, which `script` provides.
///
/// A test can kill only `script`. That sends the program no more than SIGHUP, which it ignores if the
/// tests run under `nohup`. So `setpriv` has the kernel kill the program when `script` ends.
#[cfg(target_os = "linux")]
fn in_terminal(arguments: &str) -> Command {
    use std::process::Stdio;

    let line = format!("exec setpriv --pdeathsig KILL \"$PROGRAM\" {arguments}");
    let mut command = Command::new("script");
    command.args(["-qec", &line, "/dev/null"]);
    command.env("PROGRAM", roshambo(&[]).get_program()).env("SHELL", "/bin/sh");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

/// The browser is a script that notes its argument.
#[cfg(target_os = "linux")]
#[test]
fn in_a_terminal_it_opens_the_console_once_for_each_start() {
    use std::os::unix::fs::PermissionsExt;

    use crate::support::eventually;

    let home = tempfile::tempdir().unwrap();
    let (browser, opened) = (home.path().join("xdg-open"), home.path().join("opened"));
    std::fs::write(&browser, "#!/bin/sh\necho \"$1\" >>\"$HOME/opened\"\n").unwrap();
    std::fs::set_permissions(&browser, std::fs::Permissions::from_mode(0o755)).unwrap();
    let click = |port: &str| {
        let plain = players_start(&home, &[]);
        let mut command = in_terminal("");
        command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.env("PATH", format!("{}:/usr/bin:/bin", home.path().display()));
        command.env("ROSHAMBO_PORT", port).env_remove("ROSHAMBO_OPEN");
        command
    };
    let mut first = Daemon::of(&mut click("0"));
    first.line_with("Waiting");
    finish(&mut click(&first.port.to_string()), b"").says(0, &["running already"]);
    let twice = format!("http://127.0.0.1:{}/\n", first.port).repeat(2);
    eventually("both", || std::fs::read_to_string(&opened).ok().filter(|it| *it == twice));
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_stays_open_on_a_mistake_in_a_shortcut_or_a_dropped_file() {
    finish(&mut in_terminal("--opne"), b"\n").says(2, &["--opne", "Press Enter"]);
    finish(&mut in_terminal("/games/Player.log"), b"\n").says(2, &["--follow", "Press Enter"]);
}

#[cfg(target_os = "linux")]
#[test]
fn in_a_terminal_a_taken_port_is_swapped_for_good_if_the_player_agrees() {
    use std::io::Write;

    let stranger = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("roshambo/config.toml");
    let before = format!("open = false\nport = {} # mine\n", stranger.local_addr().unwrap().port());
    std::fs::create_dir(file.parent().unwrap()).unwrap();
    std::fs::write(&file, &before).unwrap();
    let click = || {
        let mut command = in_terminal("");
        command.env("HOME", home.path()).env("XDG_CONFIG_HOME", home.path());
        command.env("ROSHAMBO_NO_RECORD", "true").env_remove("ROSHAMBO_PORT");
        command
    };
    finish(&mut click(), b"n\n\n").says(2, &["is in use", "set port = 27", "config.toml"]);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), before);

    let mut child = crate::support::Process::spawn(&mut click());
    child.stdin.as_mut().unwrap().write_all(b"Y\n").unwrap();
    let daemon = Daemon::listening(child);
    let after = format!("open = false\nport = {} # mine\n", daemon.port);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), after);
}
