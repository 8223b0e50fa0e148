//! `protocol/telling-bombs.jsonl`, with which a bridge's author tests how it reads a bomb.

use std::fs;

use serde_json::{Value, json};

use crate::support::root;

type Misreading = fn(&mut Value);

const MISREADINGS: [(&str, Misreading); 18] = [
    ("AA for D", |it| holders(it, |cells| vec![cells.max(2)])),
    ("D for AA", |it| holders(it, |_| vec![1])),
    ("AA and D swapped", |it| holders(it, |cells| vec![3 - cells])),
    ("cells for holders", |it| holders(it, |cells| vec![1; cells as usize])),
    ("ports for plates", |it| {
        *list(it, "port_plates") = Vec::from_iter(ports(it).iter().map(|port| json!([port])))
    }),
    ("all ports on one plate", |it| *list(it, "port_plates") = vec![json!(ports(it))]),
    ("lit for unlit", |it| lights(it, |_| true)),
    ("unlit for lit", |it| lights(it, |_| false)),
    ("lit and unlit swapped", |it| lights(it, |is_lit| !is_lit)),
    ("mirrored left to right", |it| board(it, |row, column| (row, 2 - column))),
    ("mirrored top to bottom", |it| board(it, |row, column| (2 - row, column))),
    ("rows for columns", |it| board(it, |row, column| (column, row))),
    ("turned right", |it| board(it, |row, column| (column, 2 - row))),
    ("turned left", |it| board(it, |row, column| (2 - column, row))),
    ("turned upside down", |it| board(it, |row, column| (2 - row, 2 - column))),
    ("red and yellow swapped", |it| swap_colors(it, "red", "yellow")),
    ("red and blue swapped", |it| swap_colors(it, "red", "blue")),
    ("yellow and blue swapped", |it| swap_colors(it, "yellow", "blue")),
];

const CELLS: [&str; 9] = [
    "top-left",
    "top-middle",
    "top-right",
    "middle-left",
    "middle-middle",
    "middle-right",
    "bottom-left",
    "bottom-middle",
    "bottom-right",
];

fn list<'a>(bomb: &'a mut Value, name: &str) -> &'a mut Vec<Value> {
    bomb["edgework"][name].as_array_mut().unwrap()
}

fn holders(bomb: &mut Value, misread: fn(u64) -> Vec<u64>) {
    let holders = list(bomb, "battery_holders");
    *holders =
        holders.iter().flat_map(|it| misread(it.as_u64().unwrap())).map(Value::from).collect();
}

fn ports(bomb: &mut Value) -> Vec<Value> {
    list(bomb, "port_plates").iter().flat_map(|plate| plate.as_array().unwrap().clone()).collect()
}

fn lights(bomb: &mut Value, misread: fn(bool) -> bool) {
    for indicator in list(bomb, "indicators") {
        indicator["lit"] = json!(misread(indicator["lit"] == true));
    }
}

fn board(bomb: &mut Value, misread: fn(usize, usize) -> (usize, usize)) {
    for button in bomb["buttons"].as_object_mut().unwrap().values_mut() {
        let cell = CELLS.iter().position(|name| button["position"] == *name).unwrap();
        let (row, column) = misread(cell / 3, cell % 3);
        button["position"] = json!(CELLS[3 * row + column]);
    }
}

fn swap_colors(bomb: &mut Value, first: &str, second: &str) {
    for button in bomb["buttons"].as_object_mut().unwrap().values_mut() {
        if button["color"] == first {
            button["color"] = json!(second);
        } else if button["color"] == second {
            button["color"] = json!(first);
        }
    }
}

fn bombs_in(path: &str) -> Vec<Value> {
    let text = fs::read_to_string(root().join(path)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn moves_of(bomb: &Value) -> Value {
    let state = json!({"edgework": bomb["edgework"], "buttons": bomb["buttons"]});
    let answer = roshambo::Bomb::from_json(&state.to_string()).unwrap().solve().unwrap();
    assert!(answer.missing().is_empty(), "{state}");
    answer.json()["moves"].clone()
}

fn tells(bomb: &Value, misread: Misreading) -> bool {
    let mut read = bomb.clone();
    misread(&mut read);
    moves_of(&read) != bomb["moves"]
}

#[test]
fn each_has_the_moves_that_the_module_gave() {
    let measured = bombs_in("tests/data/module-answers.jsonl");
    for bomb in bombs_in("protocol/telling-bombs.jsonl") {
        let is_same =
            |it: &Value| ["edgework", "buttons", "moves"].iter().all(|key| it[key] == bomb[key]);
        assert!(measured.iter().any(is_same), "{bomb}");
        assert_eq!(moves_of(&bomb), bomb["moves"]);
    }
}

#[test]
fn each_ordinary_misreading_changes_the_moves_of_at_least_two() {
    let bombs = bombs_in("protocol/telling-bombs.jsonl");
    for (name, misread) in MISREADINGS {
        assert!(bombs.iter().filter(|bomb| tells(bomb, misread)).count() >= 2, "{name}");
    }
}

/// So no bomb can show this misreading. The file has an empty plate all the same, since one can
/// trip up a bridge.
#[test]
fn dropping_an_empty_plate_changes_no_moves() {
    let drop_empty: Misreading = |it| list(it, "port_plates").retain(|plate| *plate != json!([]));
    for path in ["protocol/telling-bombs.jsonl", "tests/data/module-answers.jsonl"] {
        let mut bombs = bombs_in(path);
        bombs.retain_mut(|bomb| list(bomb, "port_plates").contains(&json!([])));
        assert!(!bombs.is_empty() && !bombs.iter().any(|bomb| tells(bomb, drop_empty)), "{path}");
    }
}
