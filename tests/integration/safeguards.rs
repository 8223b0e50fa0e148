//! The harness destroys nothing, and passes nothing that it has not checked.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{
    Daemon, Ran, eventually, finish, mark_read_only, root, roshambo, run, scenario, sent, state,
    text,
};

#[test]
fn no_output_replaces_an_input_a_recording_or_a_log() {
    let folder = tempfile::tempdir().unwrap();
    let lines = [sent(0, state(0)), json!({"expect": {"status": "ready"}})];
    let [first, second, renamed] =
        ["a.jsonl", "b.jsonl", "c.txt"].map(|it| scenario(folder.path(), it, &lines));
    let [log, link, future] =
        ["copy.txt", "link.txt", "later.txt"].map(|it| text(&folder.path().join(it)).to_owned());
    fs::copy(root().join("tests/data/example.log"), &log).unwrap();
    fs::hard_link(&first, &link).unwrap();
    let notes = text(&folder.path().join("notes.txt")).to_owned();
    fs::write(&notes, "mine").unwrap();
    let contents = || [&notes, &first, &second, &renamed, &log].map(|it| fs::read(it).unwrap());
    let before = contents();
    for (args, why) in [
        (&["replay", "--junit", &first, &second][..], "would write XML"),
        (&["replay", "--junit", &renamed, &second], "would write XML"),
        (&["replay", "--junit", &notes, &second], "would write XML"),
        (&["replay", "--junit", &link, &first], "is an input"),
        (&["replay", "--junit", &log, &first], "log of the game"),
        (&["serve", "--follow", &log, "--record", &log, "--overwrite"], "is an input"),
        (&["serve", "--follow", &future, "--record", &future], "is an input"),
        (&["demo", "--record", &log, "--overwrite"], "log of the game"),
        (&["import", &log, "-o", &log, "--overwrite"], "is an input"),
        (&["cut", &first, "--bomb", "1", "-o", &link, "--overwrite"], "is an input"),
        (&["cut", &first, "--bomb", "1", "-o", &second], "exists"),
    ] {
        run(args).says(2, &[why]);
    }
    assert!(contents() == before && folder.path().read_dir().unwrap().count() == 6);
}

/// The commands that replace `file`, which is a recording that needs blessing.
fn replacements(file: &Path) -> impl Iterator<Item = Ran> {
    let (win, log) =
        (root().join("tests/sessions/win.jsonl"), root().join("tests/data/example.log"));
    let commands = [
        vec!["replay", "--bless", text(file)],
        vec!["cut", text(&win), "--bomb", "1", "--overwrite", "-o", text(file)],
        vec!["import", text(&log), "--overwrite", "-o", text(file)],
    ];
    commands.map(|args| run(&args)).into_iter()
}

#[test]
fn a_read_only_file_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.jsonl");
    scenario(folder.path(), "mine.jsonl", &[sent(0, state(0))]);
    let before = fs::read(&path).unwrap();
    mark_read_only(&path);
    replacements(&path).for_each(|ran| ran.says(2, &["mine.jsonl", "it is read-only"]));
    assert_eq!(fs::read(&path).unwrap(), before);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_read_only_file_is_never_written_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let (path, win) = (folder.path().join("mine.xml"), root().join("tests/sessions/win.jsonl"));
    fs::write(&path, "<mine/>").unwrap();
    mark_read_only(&path);
    for args in [
        &["replay", text(&win), "--junit", text(&path)][..],
        &["serve", "--port", "0", "--overwrite", "--record", text(&path)],
    ] {
        run(args).says(2, &["mine.xml", "it is read-only"]);
        assert_eq!(fs::read_to_string(&path).unwrap(), "<mine/>");
    }
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link.jsonl"), folder.path().join("mine.jsonl"));
    scenario(folder.path(), "mine.jsonl", &[sent(0, state(0))]);
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    symlink("mine.jsonl", &link).unwrap();
    replacements(&link).for_each(|ran| ran.says(0, &[]));
    assert!(link.is_symlink() && fs::read_to_string(&target).unwrap().contains("dethroned"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn what_checks_nothing_is_no_pass() {
    let folder = tempfile::tempdir().unwrap();
    let (path, junit) =
        (scenario(folder.path(), "it.jsonl", &[sent(0, state(0))]), folder.path().join("out.xml"));
    let bare = fs::read_to_string(&path).unwrap();
    let header = r#"{"format":"roshambo-session","version":1,"outputs":true}"#;
    for (content, code, why) in [
        (format!("{header}\n"), 1, "checks nothing"),
        (bare.clone(), 1, "checks nothing"),
        (bare.clone() + r#"{"expect":{"working":{}}}"#, 1, "not met"),
        (bare.clone() + r#"{"expect":{"status":"solved","status":"ready"}}"#, 2, "given twice"),
        (
            bare.clone()
                + r#"{"expect":{"outcome":null,"buttons":{"rock":1,"rock":{"color":"blue"}}}}"#,
            2,
            "given twice",
        ),
    ] {
        fs::write(&path, content).unwrap();
        run(&["replay", &path, "--junit", text(&junit)]).says(code, &[why]);
        assert!(fs::read_to_string(&junit).unwrap().contains(why));
    }
    fs::write(&path, bare).unwrap();
    assert!(!roshambo::replay(&path).unwrap().passed());
    run(&["replay", "--bless", &path]).says(0, &["1 rewritten"]);
    run(&["replay", &path, "--junit", text(&junit)]).says(0, &["1 same"]);
    run(&["replay", &path, "--expect", "typo", "--junit", text(&junit)]).says(2, &["typo"]);
    assert!(fs::read_to_string(&junit).unwrap().contains(r#"errors="1""#));
}

#[test]
fn a_launch_in_which_nothing_happened_is_no_pass() {
    let folder = tempfile::tempdir().unwrap();
    let (log, path) = (folder.path().join("none.log"), folder.path().join("it.jsonl"));
    let _daemon = Daemon::start(&["serve", "--follow", text(&log), "--record", text(&path)]);
    eventually("the wait", || fs::read_to_string(&path).ok().filter(|it| it.contains("waiting")));
    run(&["replay", text(&path)]).says(1, &["checks nothing"]);
    run(&["show", text(&path)]).says(0, &["cut short", "holds no bomb"]);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_searched() {
    let (folder, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    scenario(folder.path(), "good.jsonl", &[json!({"expect": {"absent": true}})]);
    scenario(other.path(), "bad.jsonl", &[json!({"expect": {"status": "ready"}})]);
    std::os::unix::fs::symlink(other.path(), folder.path().join("more")).unwrap();
    run(&["replay", text(folder.path())]).says(1, &["1 same, 1 failed"]);
}

#[test]
fn expectations_name_replies_errors_the_active_module_and_ranges_and_show_a_refusal() {
    let folder = tempfile::tempdir().unwrap();
    let check = |last: serde_json::Value| {
        let lines = [
            json!({"expect": {"active": null}}),
            sent(0, state(0)),
            json!({"expect": {"reply": {"status": "ready"}, "error": null, "solve_ms": {"between": [10_000, 11_000]}}}),
            sent(5, json!({"type": "bomb_state", "edgework": {"serial": "AB1CD"}})),
            json!({"expect": last}),
        ];
        run(&["replay", &scenario(folder.path(), "it.jsonl", &lines)])
    };
    check(json!({"error": {"path": "edgework.serial"}, "active": {"bomb": "1", "module": "1"}}))
        .says(0, &[]);
    check(json!({"serial": "AB1CD2"}))
        .says(1, &["line 5 was refused: edgework.serial: a serial has 6"]);
    for wrong in [
        json!({"active": null}),
        json!({"error": null}),
        json!({"reply": {"type": "schedule"}}),
        json!({"solve_ms": {"between": [0, 9]}}),
    ] {
        check(wrong).says(1, &["not met"]);
    }
}

#[test]
fn a_huge_or_endless_input_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, array) = (folder.path().join("big.jsonl"), format!("[{}0]", "0,".repeat(1_100_000)));
    let header = r#"{"format":"roshambo-session","version":1}"#;
    for content in [array.clone(), format!("{header}\n{{\"expect\":{{\"moves\":{array}}}}}")] {
        fs::write(&path, content).unwrap();
        run(&["replay", text(&path)]).says(2, &["over a million values"]);
    }
    let solve = |input: String| finish(&mut roshambo(&["solve"]), input.as_bytes());
    solve(format!("{{\"edgework\":{array}}}")).says(2, &["within 1 MiB"]);
    solve("{\"a\":\n".repeat(20_000)).says(2, &["the rest is not read"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_command_leaves_no_temporary_file() {
    let folder = tempfile::tempdir().unwrap();
    // Its input never ends, so the temporary file is there until the signal.
    let output = folder.path().join("out.jsonl");
    let mut child = crate::support::Process::spawn(&mut roshambo(&[
        "import",
        "/dev/stdin",
        "-o",
        text(&output),
    ]));
    let (count, _open) = (|| folder.path().read_dir().unwrap().count(), child.stdin.take());
    crate::support::eventually("the temporary file", || (count() == 1).then_some(()));
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    assert_eq!((child.wait().unwrap().code(), count()), (Some(130), 0));
}
