use crate::notation::words;
use crate::rules::Circle;
use crate::wire::{DuelResult, Failure};

pub fn circle_of(names: Option<&[String]>) -> Result<Circle, Failure> {
    let circle = names.map_or_else(|| Ok(Circle::default()), Circle::new);
    circle.map_err(|error| Failure::invalid("circle", error))
}

pub fn duel(circle: &Circle, first: &str, second: &str) -> Result<DuelResult, Failure> {
    let shapes = circle.shapes();
    let place = |path, name: &str| {
        circle.place_of(name).ok_or_else(|| Failure::invalid(path, words::none_of(name, shapes)))
    };
    let (first, second) = (place("first", first)?, place("second", second)?);
    Ok(DuelResult {
        first: shapes[first].clone(),
        second: shapes[second].clone(),
        winner: circle.duel(first, second).into(),
    })
}
