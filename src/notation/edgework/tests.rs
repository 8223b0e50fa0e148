use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::notation::{edgework_text, read_buttons, words};
use crate::rules::{Edgework, Indicator, Plate};

fn parse_edgework(text: &str) -> Result<Typed, TextError> {
    let typed = read_edgework(text);
    typed.problems.first().cloned().map_or(Ok(typed), Err)
}

fn read_onto(text: &str, mut edgework: Edgework) -> Edgework {
    let typed = parse_edgework(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
    typed.update.apply(&mut edgework);
    edgework
}

/// Each of `texts` must read as `wanted`, which leaves out the parts that stay unknown.
#[track_caller]
fn check(wanted: &str, texts: &[&str]) {
    for text in texts {
        let canonical = edgework_text(&read_onto(text, Edgework::default()));
        let known: Vec<_> = canonical.split(" // ").filter(|it| !it.ends_with("unknown")).collect();
        assert_eq!(known.join(" // "), wanted, "{text}");
    }
}

#[test]
fn whole_lines() {
    check(
        "3B 2H // CAR *FRK // [DVI, RJ45] [Empty] // AB1CD2",
        &[
            "3B 2H // CAR *FRK // [DVI, RJ] [Empty] // AB1CD2",
            "unlit CAR lit FRK\nEdgework: 3B 2H // [DVI, RJ] [Empty] // AB1CD2",
            "Bob\nEdgework: 3B 2H // CAR *FRK // [DVI, RJ] [Empty] // AB1CD2",
            "Bob: Edgework: 3B 2H // CAR *FRK // [DVI, RJ] [Empty] // AB1CD2",
            "Serial: AB1CD2\nEdgework: 3B 2H // CAR *FRK // [DVI, RJ] [Empty]",
            "[12:34] Some_Bot: Edgework: 3B 2H // CAR *FRK // [DVI, RJ] [Empty] // AB1CD2 \u{e0000}",
            "Edgework for Roshambo (7): 3B 2H // CAR *FRK // [DVI, RJ] [Empty] // AB1CD2 (bomb 1)",
            "**Edgework:** `3B\u{a0}2H // CAR \\*FRK // [DVI,\nRJ] [Empty] // AB1CD2`",
            "0 = 3b2h//car frk*//[rj-45 dvi-d][]//ab1cd2.",
            "\u{feff}Serial: AB1CD2\r\nBatteries: 3\r\nHolders: 2\r\nUnlit: CAR\r\nLit: FRK\r\nPorts: (DVI, RJ 45), (empty)\r\n",
            "ab1cd2; 3 in 2; CAR off, FRK on; plate dvi rj; empty plate",
            "2 AA 1 D, unlit CAR, lit FRK, a plate with DVI and RJ45, an empty port plate, serial AB1CD2",
            "３Ｂ ２Ｈ ｜ CAR ＊FRK ｜ ［DVI RJ］［］ ｜ ＡＢ１ＣＤ２",
            "RuleSeed:7 // 3B 2H // CAR *FRK // [DVI, RJ] [Empty] // 123456, 654321 // 4.5V // January - 2018 \
         // Monday(Yellow) 05(O)-12(C) // 3:45pm // 2026-12-25 // AB1CD2",
        ],
    );
}

#[test]
fn an_absent_section_means_none_only_in_a_twitch_plays_line() {
    check("2B 1H // no indicators // no ports // KT4NE8", &["Edgework: 2B 1H // KT4NE8"]);
    check(
        "2B 1H // KT4NE8",
        &["2B 1H KT4NE8", "2B 1H | KT4NE8", "2B/1H / KT4NE8", "KT4NE8 // 2 in 1"],
    );
    check("*FRK // KT4NE8", &["*FRK // KT4NE8"]);
    check("2B 1H // *FRK", &["2B 1H // *FRK"]);
}

#[test]
fn a_hidden_widget_leaves_only_the_serial() {
    let stored = read_onto("2B 1H // KT4NE8", Edgework::default());
    let text = "3B 2H // *FRK // Hidden // AB1CD2";
    assert_eq!(
        read_onto(text, stored),
        Edgework { serial: "AB1CD2".parse().ok(), ..Edgework::default() }
    );
    assert!(parse_edgework(text).unwrap().has_hidden_widget);
}

#[test]
fn batteries() {
    check(
        "3B 2H",
        &[
            "3B 2H",
            "2H 3B",
            "3b2h",
            "3 in 2",
            "3in2",
            "3 batteries in 2 holders",
            "3 batteries 2 holders",
            "three batteries, two battery holders",
            "2aa1d2h",
            "2 AA 1 D",
            "1xD 2xAA",
            "Batteries: 3 in 2",
            "batteries: 3 holders: 2",
            "Batteries: 2 AA, 1 D",
            "1 AA holder and 1 D holder",
            "3B 1D",
            "Batteries 3 Holders 2",
            "2AA+1D",
            "1x[1] 1x[2]",
        ],
    );
    check("0B 0H", &["no batteries", "0B 0H", "0 in 0", "Batteries: none"]);
    check("4B 2H", &["4 AA", "4 AA batteries in 2 holders"]);
    check("5B 3H", &["2 AA, 2 AA, 1 D"]);
    check("2B 2H", &["a D battery and a D battery"]);
    check("1B 1H", &["1 battery", "a D battery"]);
    check("1x[Empty] 2x[2] 1x[4]", &["1x[Empty] 2x[2] 1x[4]", "1×[4] 2 x [2] 1x[0]"]);
}

#[test]
fn indicators() {
    check(
        "*FRK CAR IND",
        &[
            "*FRK CAR IND",
            "FRK* car,ind",
            "lit FRK unlit CAR,IND",
            "on FRK | off CAR and IND",
            "*FRK unlit CAR IND",
            "FRK lit, CAR unlit, IND: unlit",
            "FRK lit, unlit CAR, IND",
            "FRK (on) CAR (off) IND (off)",
            "Lit indicators: FRK\nUnlit indicators: CAR, IND",
            "Ind: *FRK CAR IND",
        ],
    );
    check(
        "*FRK *BOB CAR",
        &[
            "Lit: FRK\nBOB\nUnlit: CAR",
            "Lit:\r\nFRK\r\nBOB\r\nUnlit:\r\nCAR",
            "lit indicators: FRK / BOB; off CAR",
            "*FRK(red) *BOB CAR(black)",
        ],
    );
    check("CAR", &["lit: none, unlit: CAR", "unlit CAR, no lit indicators"]);
    check("no indicators", &["no indicators", "Indicators: none", "no lit, no unlit"]);
    check(r#"*"123" "456" *"ULC" "ɮʖÞ" "A B""#, &["*123(red) 456(blue) *ulc // ɮʖÞ “a b”"]);
}

#[test]
fn plates() {
    check(
        "[Parallel, Serial] [DVI, PS2, RJ45, StereoRCA]",
        &[
            "[PAR SER] [DVID, PS/2, RJ 45, Stereo RCA]",
            "one plate with parallel and serial, one with dvi, ps2, rj and rca",
            "plate parallel serial plate DVI-D ps2 rj-45 STEREO_RCA",
            "2 plates: {serial/parallel}, {rca + rj + ps 2 + dvi}",
            "Plate 1: serial port, parallel port\nPlate 2: DVI, PS2, RJ, RCA",
        ],
    );
    check(
        "[Empty] [Empty]",
        &[
            "2 empty port plates",
            "[] [Empty]",
            "no ports, two empty plates",
            "2 port plates, no ports",
        ],
    );
    check("no ports", &["no ports", "Ports: none", "no port plates", "0 plates"]);
    check("[Serial]", &["serial", "Ports: Serial"]);
    check("[DVI] [DVI]", &["2x[DVI]", "Plate 1: [DVI]\nPlate 2: [DVI]", "DVI plate [DVI]"]);
    check("[DVI, RJ45] [Empty]", &["Port plate [DVI, RJ45], Empty port plate"]);
    check(
        r#"[ComponentVideo, CompositeVideo, "Airport"]"#,
        &[r#"[Component Composite "Airport"]"#],
    );
}

#[test]
fn serials() {
    check(
        "AB1CD2",
        &[
            "ab1cd2",
            "SN AB1CD2",
            "S#: AB1CD2",
            "s/n AB1 CD2",
            "Serial number: alpha bravo one charlie delta two",
            "Alfa, Bravo, 1, Charlie, Delta, 2",
            "the serial is A B 1 C D 2",
            "Serial:\nAB1CD2",
            "it has a serial number AB1CD2",
            "Serial number\r\n\r\nAB1CD2",
            "serial number, alpha bravo one charlie delta two",
        ],
    );
    check("NX9AD2", &["november x-ray niner alpha delta two"]);
    check("SN 2AA1DH", &["SN 2aa1dh", "Serial: 2AA1DH"]);
    check("[Serial] // AB1CD2", &["plate serial, serial AB1CD2"]);
}

#[test]
fn a_word_that_may_be_a_heading_is_a_value_where_that_is_clear() {
    check(
        "[Parallel, Serial] // AB1CD2",
        &[
            "plate parallel serial, AB1CD2",
            "plate with parallel and serial, alpha bravo 1 charlie delta 2",
            "plate par ser AB1CD2",
            "Ports: Parallel, Serial\nAB1CD2",
            "Parallel, Serial // AB1CD2",
            "plate parallel, serial, SN AB1CD2",
            "AB1CD2 serial parallel",
            "AB1CD2, serial, parallel",
        ],
    );
    check(
        "[Serial] // AB1CD2",
        &[
            "plate serial, AB1CD2",
            "Ports: Serial\nAB1CD2",
            "1 serial, AB1CD2",
            "AB1CD2 serial port",
        ],
    );
    check(
        "IND *SND",
        &[
            "IND *SND",
            "IND, *SND",
            "unlit ind, lit SND",
            "unlit ind\nlit SND",
            "ind off, snd on",
            "IND - unlit SND - lit",
            "Indicators: ind, *snd",
        ],
    );
    check("*IND *SND", &["lit ind and snd", "lit ind, snd", "*ind *snd", "Lit:\nIND\nSND"]);
    check(
        "3B 2H // IND // [RJ45] // AB1CD2",
        &["3B 2H // IND // [RJ] // AB1CD2", "3/2 ind [rj] ab1cd2"],
    );
}

#[test]
fn errors_point_at_the_word() {
    for (text, culprit, why) in [
        ("3B 1H // AB1CD2", "3B 1H", "impossible"),
        ("3 AA", "3 AA", "impossible"),
        ("3 batteries", "3 batteries", "give both"),
        ("3B 2H 4B", "4", "already given"),
        ("3B 2H // 2x[Empty]", "3B 2H // 2x[Empty]", "given twice"),
        ("900B 900H", "900B 900H", "at most 100"),
        ("2 in 1, 2 in 1", "2", "already given"),
        ("lit FRK\nBOB", "BOB", "unclear"),
        ("Bob: 3B 2H // *FRK // AB1CD2", "Bob", "sender"),
        ("+FRK", "+FRK", "lit FRK, unlit CAR"),
        ("FRK+, CAR", "FRK+", "lit FRK, unlit CAR"),
        ("plate with paralel and serial", "paralel", "Did you mean \"Parallel\"?"),
        ("5 and 3", "5", "say what this counts"),
        ("[FRK]", "FRK", "Brackets hold one plate"),
        ("[2RJ]", "2RJ", "Brackets hold one plate"),
        ("FRK(red)", "FRK", "unclear"),
        ("lit FRK(black)", "FRK", "unclear"),
        ("AB1CD2 *FRK\nAB1CD2 *FRK", "AB1CD2", "second serial"),
        ("plate parallel serial AB1CD2", "serial", "could be a port"),
        ("serial, 2V5BQ9, 5 in 3, [RJ]", "serial", "could be a port"),
        ("2V5BQ9 is the serial, 5 in 3", "serial", "could be a port"),
        ("serial\nAB1CD2", "serial", "could be a port"),
        ("serial is: AB1CD2", "serial", "could be a port"),
        ("Serial:\n[RJ]", "Serial:", "missing"),
        ("Serial:\nAB1CD", "AB1CD", "6 letters and digits"),
        ("plate rj, serial, AB1CD2", "serial", "could be a port"),
        ("rj plate, serial, AB1CDE", "serial", "could be a port"),
        ("Ind - *SND", "Ind", "label IND or a heading"),
        ("AB1CD2 (serial)", "serial", "could be a port"),
        ("there's a CAR on it", "on", ""),
        ("lit FRK, *CAR, BOB", "lit", "unclear"),
        ("3 2", "3", "say what this counts"),
        ("baterries: 3", "baterries", "Did you mean \"batteries\"?"),
        ("é 2B 1H", "é", "is no battery count"),
        ("[Paralel]", "Paralel", "Did you mean \"Parallel\"?"),
        ("2B 1H // [Airport] // AB1CD2", "Airport", "no port"),
        ("[DVI // AB1CD2", "[", "never closed"),
        ("[DVI, dvi-d]", "[", "twice"),
        ("dvi rj parallel", "dvi", "share a plate"),
        ("5 bateries", "bateries", "Did you mean \"batteries\"?"),
        ("parallel plate, dvi and rj plates", "dvi", "share a plate"),
        ("parallel, dvi and rj plates", "parallel", "share a plate"),
        ("rj plates", "rj", "how many"),
        ("2 rj and parallel plates", "2", "how many"),
        ("3 lit", "3", ""),
        ("plate", "plate", ""),
        ("2 plates [DVI]", "2", "describes 1"),
        ("no ports [DVI]", "no", "some are named"),
        ("CAR FRX", "FRX", "Did you mean"),
        ("lit FRKK", "FRKK", "Did you mean \"FRK\"?"),
        ("FRK lit CAR", "FRK", "unclear"),
        ("FRK CAR on", "FRK", "unclear"),
        ("FRK on off", "FRK", "unclear"),
        ("lit unlit FRK", "lit", "unclear"),
        ("unlit *FRK", "unlit", "unclear"),
        ("CAR * FRK", "*", "must touch"),
        ("CAR*FRK", "CAR", "must touch"),
        ("no lit indicators", "no", "give both"),
        ("no indicators // BOB", "no", "some are named"),
        ("AB1CD2 // KT4NE8", "KT4NE8", "second serial"),
        ("2V5B09", "2V5B09", "write SN 2V5B09"),
        ("2V5BQ", "2V5BQ", "6 letters and digits"),
        ("SN alpha bravo", "alpha", "six letters"),
        ("AB1CD2 serial unknown", "serial", "both given"),
        ("0 = 2B 1H // AB1CD2 //// 1 = 0B 0H // KT4NE8", "////", "one bomb at a time"),
        ("123456", "123456", "no edgework"),
        ("\"BOB", "\"", "never closed"),
        ("no lit FRK", "no", "lacks"),
        ("no 3 in 2", "no", "lacks"),
        ("3B 2H, *FRK, [RJ], Widgets: 5", "Widgets", "describes 4"),
        ("3B 2H, *FRK, [RJ], 3 widgets", "3", "describes 4"),
        ("Ports: Parallel, Serial, DVI-D, RJ-45\nPort Plates: 3", "Parallel", "share a plate"),
        ("Ports: 2 × RJ-45\nPort Plates: 1", "2", "twice"),
        ("100x[par ser dvi ps2 rj rca usb]", "100", "600 ports"),
        ("RJ on 2 plates", "2", "describes 1"),
        ("Ports: [Parallel, DVI, RJ]", "Ports", "share a plate"),
        ("Plates: [[DVI], RJ]", "RJ", "of its own"),
        ("Batteries: [AA, AA, D]", "Batteries", "holder of two"),
        ("3B 2H\nModded Widgets:", "Modded", "with the rest"),
        ("2 = RJ", "2", "say what this counts"),
        ("Indicators: [FRK, RJ]", "FRK", "no port"),
        ("Lit: [FRK] CAR", "CAR", "unclear"),
        ("3B 2H, clear", "clear", "lit or unlit"),
        ("no unlit indicators: CAR", "no", "lacks"),
        ("FRK isn't lit", "isn't", "lacks"),
        ("no AA batteries", "no AA batteries", "other size"),
        ("0 D", "0 D", "other size"),
        ("2 AA, no AA", "no", "both"),
        ("no indicators, 1 lit", "1", "both"),
        ("[Empty], no empty plates", "no", "both"),
        ("0x[DVI]", "0", "lacks"),
        ("0x[2]", "0", "lacks"),
        ("no plates, 1 plate [RJ]", "1", "0 came before"),
        ("Lit: 1 FRK", "FRK", "one of the lit"),
        ("2 lit\nFRK\nBOB", "BOB", "one of the lit"),
        ("Batteries: [Empty] [RJ]", "Batteries", "followed by"),
        ("Indicators: RJ", "Indicators", "followed by"),
        ("Ports:\nIndicators: lit FRK", "Ports", "followed by"),
        ("3B 2H, indicators:", "indicators", "followed by"),
        ("DVI: 2 RJ", "DVI", "no heading"),
        ("*FRK \"\"", "\"\"", "1 to 32"),
        ("[DVI, \"\"]", "\"\"", "1 to 32"),
        ("1. parallel plate\n2. RJ plate", "1.", "is no battery count"),
        ("3B 2H // March (lit FRK) // AB1CD2", "March", "is no battery count"),
        ("lit FRKK\nEdgework: 3B 2H // AB1CD2", "FRKK", "Did you mean"),
    ] {
        let error = parse_edgework(text).expect_err(text);
        let pointed: String = text.chars().take(error.span[1]).skip(error.span[0]).collect();
        assert!(
            pointed == culprit && error.message.contains(why),
            "{text}: {pointed:?}: {}",
            error.message
        );
    }
}

#[test]
fn what_twitch_plays_adds_is_beside_the_point() {
    for extra in ["7", "48213", "512340, 904", "MAR - 2014", "SEPT - 1998", "TUE(Blue) 7(O)-21(C)"]
    {
        check(
            "3B 2H // *FRK // [DVI] // AB1CD2",
            &[&format!("3B 2H // *FRK // [DVI] // {extra} // AB1CD2")],
        );
    }
}

#[test]
fn spoken_and_short_forms() {
    check("3B 2H", &["3/2", "3:2", "3 bat 2 hold", "3 in 2 (3 batteries in 2 holders)"]);
    check("*NSA CAR", &["lit november sierra alpha, unlit charlie A R"]);
    check(r#"*"???" *"???" "???""#, &["2 lit 1 unlit", "two lit indicators, one unlit"]);
    check("[RJ45] [RJ45]", &["RJ plate, RJ plate", "[RJ] x2", "2 RJ plates"]);
    check("3B 2H // KT4NE8", &["K T 4 N E 8, 3 in 2", "3 in 2, KT4 NE8", "kilo tango 4 NE8 3/2"]);
}

#[test]
fn the_logfile_analyzers_panel() {
    for (ports, plates, wanted) in [
        ("None", 0, "no ports"),
        ("None", 1, "[Empty]"),
        ("RJ-45", 2, "[RJ45] [Empty]"),
        ("Serial", 1, "[Serial]"),
        ("2 × RJ-45, PS/2", 2, "[PS2, RJ45] [RJ45]"),
        ("Stereo RCA, DVI-D, Serial", 2, "[DVI, StereoRCA] [Serial]"),
        ("2 × Parallel, Serial, DVI-D, RJ-45", 3, "[Parallel, Serial] [Parallel] [DVI, RJ45]"),
    ] {
        let widgets = 4 + plates;
        let panel = format!(
            "Serial: AB1CD2\nBatteries: 3\nHolders: 2\nPorts: {ports}\n\
             Indicators: unlit IND, lit FRK\nPort Plates: {plates}\nWidgets: {widgets}"
        );
        // A text box of one line turns line breaks into spaces.
        let wanted = format!("3B 2H // IND *FRK // {wanted} // AB1CD2");
        check(&wanted, &[&panel, &panel.replace('\n', " ")]);
    }
    check("2B 1H // no indicators // no ports", &["2 in 1, 1 widget"]);
}

#[test]
fn lists_in_brackets() {
    check("3B 2H", &["Battery Holders: [AA, D]", "Batteries: 3\nHolders: [D AA]"]);
    check("0B 0H", &["Batteries: []", "Holders: []"]);
    check(
        "*FRK CAR",
        &["Indicators: [*FRK, CAR]", "Lit: [FRK] Unlit: [CAR]", "Indicators: (lit FRK, unlit CAR)"],
    );
    check("CAR // [RJ45]", &["Lit: [], Unlit: [CAR] [RJ]"]);
    check("no indicators", &["Indicators: []", "Indicators: [none]"]);
    check(
        "[DVI, RJ45] [Empty]",
        &["Port Plates: [[DVI-D, RJ-45], []]", "[\n[DVI RJ],\n[Empty]\n]"],
    );
    check("[Parallel] [RJ45]", &["Ports: [Parallel, RJ]"]);
    check("[Parallel, RJ45]", &["[Parallel, RJ]"]);
}

#[test]
fn speech() {
    check("*FRK CLR", &["lit freak, unlit clear", "freak is on, clear off", "*freak CLR"]);
    check(
        "3B 2H // *FRK // [RJ45]",
        &["OK so we have 3 in 2, there's a lit FRK, then I see an RJ plate. That's all"],
    );
    check("OK4NE8", &["OK 4 NE8"]);
}

#[test]
fn buttons_may_stand_on_the_same_line() {
    let wanted = read_buttons("rock tl blue, paper tm red, scissors mr yellow").buttons;
    for text in [
        "2V5BQ9 5 in 3 rock tl blue, paper tm red, scissors mr yellow",
        "r tl b, p tm r, s mr y // 5B 3H 2V5BQ9",
        "rock 1 blue, 5 in 3, paper 2 red, 2V5BQ9, scissors 6 yellow",
    ] {
        check("5B 3H // 2V5BQ9", &[text]);
        assert_eq!(read_edgework(text).buttons, wanted, "{text}");
    }
}

#[test]
fn unmarked_plates_pass_where_every_grouping_gives_the_same_moves() {
    for (text, plates) in [
        ("DVI RJ", "[DVI, RJ45]"),
        ("[DVI] RJ", "[DVI] [RJ45]"),
        ("parallel serial", "[Parallel, Serial]"),
    ] {
        check(plates, &[text]);
        assert_eq!(read_edgework(text).assumptions.len(), 1, "{text}");
    }
}

#[test]
fn an_unknown_word_takes_away_only_the_part_that_it_could_change() {
    for (text, rest) in [
        ("2V5BQ9 5 in 3 um [RJ]", "2V5BQ9 5 in 3 [RJ]"),
        ("2V5BQ9 5 in 3 [Paralel] [RJ]", "2V5BQ9 5 in 3"),
        ("2V5BQ9 5 bateries 3 holders *BOB", "2V5BQ9 *BOB"),
        ("2V5BQ 5 in 3", "5 in 3"),
        ("2V5BQ9, not lit FRK, [RJ]", "2V5BQ9 [RJ]"),
        ("2V5BQ9, without RJ, *FRK", "2V5BQ9 *FRK"),
    ] {
        let typed = read_edgework(text);
        assert_eq!((typed.update, typed.problems.len()), (read_edgework(rest).update, 1), "{text}");
    }
}

#[test]
fn a_hint_is_never_the_word_itself_nor_about_another_part() {
    for word in [
        "plate",
        "plates",
        "ports",
        "lit",
        "indicators",
        "holders",
        "2 plates",
        "3 lit",
        "wait",
        "as",
    ] {
        for TextError { message, .. } in read_edgework(word).problems {
            assert!(!message.contains("Did you mean"), "{word}: {message}");
            assert_eq!(message.contains("batteries"), word == "holders", "{word}: {message}");
        }
    }
}

#[test]
fn the_limit_on_words_leaves_room_for_the_most_widgets_with_the_games_ports() {
    let text = "200B 100H, 50 lit 50 unlit, 100x[par ser dvi ps2 rj rca], AB1CD2";
    let largest = read_onto(text, Edgework::default());
    assert_eq!(read_onto(&edgework_text(&largest), Edgework::default()), largest);
    for text in ["the ".repeat(801), "1d".repeat(401)] {
        assert!(parse_edgework(&text).unwrap_err().message.contains("at most 800 words"));
    }
    assert!(parse_edgework(&",".repeat(1001)).unwrap_err().message.contains("at most 1000"));
}

fn any_edgework() -> impl Strategy<Value = Edgework> {
    use prop::collection::vec;
    use prop::option::of;
    use prop::sample::select;
    let name = |known: Vec<&'static str>| {
        prop_oneof![
            select(known).prop_map(String::from),
            r#"[a-z"“é*\[][ -~ß”]{0,9}[!-~]"#,
            Just("Edgework: x".into())
        ]
    };
    let indicator = (name(Indicator::LABELS.to_vec()), any::<bool>())
        .prop_map(|(it, lit)| Indicator::new(&it, lit));
    let port = name(words::PORT_NAMES.to_vec()).prop_map(|it| words::any_port(&it));
    let plate = vec(port, 0..4).prop_map(Plate::from_iter);
    let holders = prop_oneof![vec(1..=2_u8, 0..12), vec(0..=9_u8, 0..6)].prop_map(|mut it| {
        it.sort_unstable();
        it
    });
    let serial = prop_oneof!["[A-Z0-9]{2}[0-9][A-Z]{2}[0-9]", "[0-9][0-9ABDHINX]{5}"];
    (of(serial), of(holders), of(vec(indicator, 0..5)), of(vec(plate, 0..4))).prop_map(
        |(serial, battery_holders, indicators, port_plates)| Edgework {
            serial: serial.map(|it| it.parse().unwrap()),
            battery_holders,
            indicators,
            port_plates,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_canonical_form_reads_back_whatever_was_stored(edgework in any_edgework(), stored in any_edgework()) {
        prop_assert_eq!(read_onto(&edgework_text(&edgework), stored), edgework);
    }

    #[test]
    fn an_error_always_points_into_the_text(
        text in r#"(lit|FRK|plate|serial|sn|rock|tl|red|DVI|in|x|B|H|no|Edgework|[0-9]{1,6}|[\[\]():*/,"é\n]| | | ){0,14}"#,
    ) {
        for error in [read_edgework(&text).problems, read_buttons(&text).problems].into_iter().flatten() {
            prop_assert!(error.span[0] <= error.span[1] && error.span[1] <= text.chars().count());
        }
    }
}
