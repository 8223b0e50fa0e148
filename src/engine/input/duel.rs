//! The `duel` request: which of two shapes wins.

use crate::notation::words;
use crate::rules::Circle;
use crate::wire::{DuelResult, Failure};

/// The circle of the named shapes, or the default one.
pub fn circle_of(names: Option<&[String]>) -> Result<Circle, Failure> {
    match names {
        Some(names) => Circle::new(names).map_err(|error| Failure::invalid("circle", error)),
        None => Ok(Circle::default()),
    }
}

pub fn duel(circle: &Circle, first: &str, second: &str) -> Result<DuelResult, Failure> {
    let shapes = circle.shapes();
    let place = |path, name: &str| {
        circle.place_of(name).ok_or_else(|| Failure::invalid(path, words::none_of(name, shapes)))
    };
    let first = place("first", first)?;
    let second = place("second", second)?;
    Ok(DuelResult {
        first: shapes[first].clone(),
        second: shapes[second].clone(),
        winner: circle.duel(first, second).into(),
    })
}
