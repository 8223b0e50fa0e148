use std::alloc::System;
use std::hint::black_box;

use serde_json::Value;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::rig::{bombs, percentile, report, seconds};
use crate::rules::{
    Board, Button, ByMove, Color, Edgework, Indicator, KnownPort, Move, Port, Position, Ruleset,
    solve,
};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn typed(bomb: &Value) -> (Edgework, Board) {
    let each = |part: &str| bomb["edgework"][part].as_array().unwrap().iter();
    let port =
        |name: &Value| KnownPort::ALL.into_iter().find(|it| name == it.name()).map(Port::Known);
    let plate = |ports: &Value| ports.as_array().unwrap().iter().filter_map(port).collect();
    let edgework = Edgework {
        serial: bomb["edgework"]["serial"].as_str().unwrap().parse().ok(),
        battery_holders: each("battery_holders").map(|it| Some(it.as_u64()? as u8)).collect(),
        indicators: Some(
            each("indicators").map(|it| Indicator::new("BOB", it["lit"] == true)).collect(),
        ),
        port_plates: Some(each("port_plates").map(plate).collect()),
    };
    let buttons = Move::ALL.map(|it| &bomb["buttons"][it.name()]).map(|button| Button {
        position: Position::ALL.into_iter().find(|it| button["position"] == it.name()),
        color: Color::ALL.into_iter().find(|it| button["color"] == it.name()),
    });
    let board = Board::new(ByMove(buttons)).unwrap();
    assert_eq!(bomb["moves"][4], solve(&edgework, board, Ruleset::Game).moves[4].unwrap().name());
    (edgework, board)
}

pub fn run() {
    let bombs: Vec<_> = bombs().iter().map(typed).collect();
    let all = || {
        bombs
            .iter()
            .for_each(|(it, board)| _ = black_box(solve(black_box(it), *board, Ruleset::Game)))
    };
    let region = Region::new(ALLOCATOR);
    all();
    let allocations = region.change().allocations;
    let nanos =
        percentile((0..1000).map(|_| seconds(all)).collect(), 50) * 1e9 / bombs.len() as f64;
    let figure = format!("{nanos:.0} ns, {allocations} allocations");
    report("one solve", figure, "200 ns, none", nanos < 200.0 && allocations == 0);
}
