//! `solve`, `duel` and the command line as a whole.

use serde_json::Value;

use crate::support::{Ran, bomb, finish, roshambo, run, state};

fn solve(input: &[u8], flags: &[&str]) -> Ran {
    finish(roshambo(&["solve"]).args(flags), input)
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn solve_prints_moves_timing_and_the_twitch_command() {
    let example = state(0).to_string();
    let words = [
        "rock, rock, rock, rock, paper",
        "!12 r r r r p",
        "9.76 to 11.14  10.37",
        "entries 4 and 5",
    ];
    solve(example.as_bytes(), &["--code", "!12", "--fps", "60"]).says(0, &words);
    let working = ["*TWOVICRFEBAQUN--DG#HJK-LMPSXYZ!", "*N K!", "AA holders", "2, -1, 1"];
    solve(example.as_bytes(), &["--explain"]).says(0, &working);
    solve(example.as_bytes(), &["--rules", "manual"])
        .says(0, &["r r r r s", "The game wants paper"]);
}

#[test]
fn solve_names_what_is_missing() {
    let partial = br#"{"edgework": {"serial": "2V5BQ9", "port_plates": []}}"#;
    solve(partial, &[]).says(1, &["rock, rock, rock, ?, ?", "colours and the batteries"]);
}

#[test]
fn solve_reads_json_as_editors_and_shells_save_it() {
    let lines = format!("{}\n{}\n", state(0), state(1));
    let clean = solve(lines.as_bytes(), &["--json"]);
    let moves: Vec<_> = json_lines(&clean.out).iter().map(|it| it["moves"].clone()).collect();
    assert_eq!(moves, [bomb(0)["moves"].clone(), bomb(1)["moves"].clone()]);

    let windows = format!("\u{feff}{:#}\n\n\u{feff}{:#}", state(0), state(1)).replace('\n', "\r\n");
    for form in [
        windows.as_bytes().to_vec(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!(" [\n{:#},\n{}]\n", state(0), state(1)).into_bytes(),
    ] {
        assert_eq!(solve(&form, &["--json"]), clean);
    }
}

#[test]
fn what_follows_two_dashes_is_text_and_reaches_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for name in [".env", "bomb.json", "private.txt", "2V5BQ9"] {
        std::fs::write(folder.path().join(name), "KEY=private\n").unwrap();
    }
    let from_chat = |words: &[&str]| {
        let mut command = roshambo(&[&["solve", "--"], words].concat());
        finish(command.current_dir(folder.path()), b"KEY=private\n")
    };
    // On Windows, the program itself expands wildcards.
    for words in [&[".env"][..], &["bomb.json", ".env"], &["*.txt"], &["-"], &["--help"], &[]] {
        let ran = from_chat(words);
        assert!(ran.code == 2 && !format!("{ran:?}").contains("private"), "{words:?}: {ran:?}");
    }
    from_chat(&["2V5BQ9"]).says(1, &["rock, rock, rock, ?, ?"]);
    from_chat(&[&state(0).to_string()]).says(0, &[]);
}

#[test]
fn solve_names_a_bad_line_and_goes_on() {
    let lines = format!("{}\n{{\"fps\": 0}}\n{{\"edgework\": \n{}\n", state(0), state(1));
    solve(lines.as_bytes(), &[]).says(2, &["line 2: fps:", "line 3: the JSON", "2V5BQ9", "FQ2JF1"]);
    let kinds: Vec<_> = json_lines(&solve(lines.as_bytes(), &["--json"]).out)
        .iter()
        .map(|it| it["type"].clone())
        .collect();
    assert_eq!(kinds, ["solution", "error", "error", "solution"]);
    solve(b" \n", &[]).says(2, &["no bomb"]);
    solve(b"{\"bomb\": \"\xe9\"}", &[]).says(2, &["UTF-8"]);
    run(&["solve", "absent.json"]).says(2, &["cannot read absent.json"]);
}

#[test]
fn duel_resolves_a_pair_or_all_of_them() {
    assert_eq!(run(&["duel", "Lizard", "spock"]).out, "lizard beats spock\n");
    assert_eq!(run(&["duel", "a", "c", "--circle", "a, b, c"]).out, "a loses to c\n");
    let table = run(&["duel", "--table"]).out;
    let count = |words| table.matches(words).count();
    assert_eq!([count(" beats "), count(" loses to "), count(" ties with ")], [10, 10, 5]);
    assert_eq!(json_lines(&run(&["duel", "rock", "paper", "--json"]).out)[0]["winner"], "second");
    run(&["duel", "rock", "spok"]).says(2, &["Did you mean \"spock\"?"]);
    run(&["duel", "--table", "--circle", "a,b"]).says(2, &["odd"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let circle: Vec<_> = (0..101).map(|it| format!("shape-{it}")).collect();
    let mut child = roshambo(&["duel", "--table", "--circle", &circle.join(",")]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn colour_is_used_only_where_it_is_wanted() {
    let colored = |variables: &[(&str, &str)]| {
        let mut command = roshambo(&["duel", "x", "y"]);
        finish(command.env_remove("NO_COLOR").envs(variables.iter().copied()), b"")
            .err
            .contains('\u{1b}')
    };
    assert!(colored(&[("CLICOLOR_FORCE", "1")]));
    assert!(!colored(&[]) && !colored(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn help_and_completions_come_from_one_definition() {
    run(&["--help"]).says(0, &["Examples:", "solve"]);
    run(&["serve", "--help"]).says(0, &["Examples:", "ROSHAMBO_PORT"]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        run(&["completions", shell]).says(0, &["allow-origin"]);
    }
    run(&["serve", "--fps", "0"]).says(2, &["from 1 to 10000"]);
}
