//! The checks of `roshambo replay`.

pub mod audit;
pub mod compatible;
pub mod diff;
pub mod matching;
pub mod replay;
pub mod report;
pub mod times;
