use std::collections::BTreeMap;

use super::line::parse;
use super::widgets::Widget;
use super::*;
use crate::notation::edgework_text;
use crate::notation::words::any_port;
use crate::rules::{Indicator, Move, Ruleset, solve};

fn scan(bytes: &[u8], piece_size: usize) -> Vec<String> {
    let (mut scanner, mut lines) = (Scanner::default(), Vec::new());
    for piece in bytes.chunks(piece_size) {
        scanner.feed(piece, false, |line, text| {
            assert_eq!(parse(text), Some((line, text)), "what is kept must mean the same");
            lines.push(text.to_owned());
        });
    }
    lines
}

#[test]
fn every_widget_is_read() {
    let lit = |label, lit| Widget::Indicator(Indicator::new(label, lit));
    let plate = |ports: &[&str]| Widget::Plate(ports.iter().map(|it| any_port(it)).collect());
    for (text, widget) in [
        ("[BatteryWidget] Randomizing Battery Widget: 2", Widget::Holder(2)),
        (
            "[PortWidget] Randomizing Port Widget: DVI, PS2, StereoRCA",
            plate(&["DVI", "PS2", "RCA"]),
        ),
        ("[PortWidget] Randomizing Port Widget: 0", plate(&[])),
        (
            "[IndicatorWidget] Randomizing Indicator Widget: lit FRQ (IndicatorWidget/LABEL5)",
            lit("FRQ", true),
        ),
        ("[IndicatorWidget] Randomizing Indicator Widget: unlit NLL", lit("NLL", false)),
        (
            "[MultipleWidgets #1] Putting 3 batteries into a holder that fits 4 batteries.",
            Widget::Holder(3),
        ),
        (
            "[MultipleWidgets #1] Putting 1 battery into a holder that fits 1 battery.",
            Widget::Holder(1),
        ),
        ("[MultipleWidgets #2] Indicator Red FRK", lit("FRK", true)),
        ("[MultipleWidgets #2] Indicator Black CAR", lit("CAR", false)),
        ("[MultipleWidgets #2] Encrypted Indicator Red ɮʖÞ acting as Red FRK", lit("FRK", true)),
        (
            "[MultipleWidgets #3] Ports (Computer Ports): Serial, RJ45, USB",
            plate(&["Serial", "RJ", "USB"]),
        ),
        ("[MultipleWidgets #3] Ports (TV Ports): None", plate(&[])),
        ("[EncryptedIndicatorWidget] Randomizing: lit ɮʖÞ acting as lit SIG", lit("SIG", true)),
        ("[EncryptedIndicatorWidget] Randomizing: unlit FRK", lit("FRK", false)),
        ("[NumberedIndicator] Added UNLIT ULC, display is 123, color is RED", lit("ULC", false)),
        ("[Pride Battery] There are 2 batteries in this holder.", Widget::Holder(2)),
        ("[Pride Battery] There is 1 battery in this holder.", Widget::Holder(1)),
        ("[Widgetry #1] There are 2 batteries.", Widget::Holder(2)),
        ("[Widgetry #1] There is 1 battery.", Widget::Holder(1)),
        ("[Widgetry #1] There is an unlit FRK indicator.", lit("FRK", false)),
        ("[Widgetry #1] There is an lit encrypted FRK indicator. (ɮʖÞ)", lit("FRK", true)),
        ("[Widgetry #1] There is an unlit encrypted CAR indicator. (ɮʖÞ)", lit("CAR", false)),
        ("[Widgetry #1] There is an empty port plate.", plate(&[])),
        (
            "[Widgetry #1] There is a port plate with a DVI, an RJ45 and a PS2.",
            plate(&["DVI", "PS2", "RJ"]),
        ),
    ] {
        assert!(
            matches!(parse(text), Some((Line::Widget(read, _), _)) if read == widget),
            "{:?}",
            parse(text)
        );
    }
}

#[test]
fn each_widget_log_gives_its_edgework_and_the_modules_own_answer() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/widget-logs");
    let read = |file: &str| std::fs::read_to_string(format!("{folder}/{file}")).unwrap();
    let expected: BTreeMap<String, Vec<String>> =
        serde_json::from_str(&read("expected.json")).unwrap();
    assert_eq!(expected.len(), 4);
    for (file, wanted) in expected {
        let mut log = GameLog::default();
        let mut numbers = std::collections::BTreeSet::new();
        for event in read(&file).lines().flat_map(|line| log.read_text(line)) {
            if let Event::Module(name, _) = event {
                numbers.insert(name.number);
            }
        }
        let mut found = Vec::new();
        for number in numbers {
            let edgework = &log.edgework(log.place_of(number).unwrap());
            let module = log.module(number).unwrap();
            let moves = solve(edgework, module.board(), Ruleset::Game).moves;
            assert_eq!(moves, module.answer.unwrap().map(Some), "{file}");
            found.push(edgework_text(edgework));
        }
        assert_eq!(found, wanted, "{file}");
    }
}

#[test]
fn the_run_is_read() {
    for (text, line) in [
        ("Entering the tournament, good luck!", ModuleLine::Started),
        ("Entering the tournamnet, good luck!", ModuleLine::Started),
        ("Played: Paper", ModuleLine::Played(Some(Move::Paper))),
        ("Played: Nothing", ModuleLine::Played(None)),
        ("The Rock Paper Wizard wins again! And so on.", ModuleLine::Struck),
        ("The Rock Paper Wizard has been dethroned! And so on.", ModuleLine::Solved),
    ] {
        assert_eq!(parse(&format!("[Roshambo #12] {text}")).unwrap().0, Line::Module(12, line));
    }
}

#[test]
fn lookalikes_are_not() {
    for text in [
        "[Roshambo] Count: 1",
        "[TwitchPlays] [M] viewer (#FF0000, 1): [State] Enter GameplayState",
        " [Bomb] Boom",
        "[Bomb] Boomerang",
        "[Roshambo #x] Played: Rock",
        "[Roshambo #1] Played: Rock, says a viewer",
        "[Roshambo #1] Your solution to winning the tournament: Rock, Paper",
        "[Roshambo #1] The tournament after 99 round(s): *!",
        "[Roshambo #1] Full seeding of the tournament: *ABC!",
        "[SerialNumber] Randomizing Serial Number: AB1",
        "[BatteryWidget] Randomizing Battery Widget: 300",
        "[Pride Battery] There are 2 flags in this holder.",
        "[IndicatorWidget] Randomizing Indicator Widget: lit \u{1b}[2J",
    ] {
        assert_eq!(parse(text), None, "{text}");
    }
}

#[test]
fn only_whole_true_lines_come_out_however_the_file_is_written() {
    let long = format!("[BombGenerator] Generating bomb{}[Bomb] Boom", "x".repeat(2000));
    let lines = [
        "[State] Enter GameplayState",
        &long,
        "BEGIN LFA CODE INJECTION: x",
        "[SerialNumber] Randomizing Serial Number: FA4KE0",
        "END LFA CODE INJECTION: x",
        "[BombGenerator] Generating bomb with seed 5",
        "[Roshambo #1] Entering the tournament, private words",
        "[BatteryWidget] Randomizing Battery Widget: 1",
    ];
    let wanted =
        [lines[0], "[BombGenerator] Generating bomb", "[Roshambo #1] Entering the tournament"];
    for ending in ["\n", "\r\n", "\r\r\n", "\r"] {
        let text = lines.join(ending);
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [[b"[\xff\xc3\n", text.as_bytes()].concat(), utf16] {
            for piece_size in [1, 7, 600, 9000] {
                assert_eq!(scan(&bytes, piece_size), wanted);
            }
        }
    }
}

#[test]
fn a_forgery_that_is_never_closed_wears_off() {
    let text = "BEGIN LFA CODE INJECTION: x\n".to_owned() + &"[Bomb] Boom\n".repeat(1000);
    assert_eq!(scan(text.as_bytes(), 4096).len(), 1);
}
