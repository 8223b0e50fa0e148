//! Options that several commands take.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::fanfare::TimeSpan;
use crate::wire::Rules;

pub fn rules_parser() -> impl TypedValueParser<Value = Rules> {
    PossibleValuesParser::new([
        PossibleValue::new("game").help("As the real module plays"),
        PossibleValue::new("manual").help("As printed, which is wrong for one bomb in four"),
    ])
    .try_map(|name| name.parse::<Rules>())
}

/// A time in a recording, as `show` prints it: seconds, `m:ss` or `h:mm:ss`, with any fraction.
pub fn time_in_recording(text: &str) -> Result<TimeSpan, &'static str> {
    const EXPECTED: &str = "expected a time such as 90, 1:30 or 1:02:03.5";
    let parts: Vec<&str> = text.trim().trim_end_matches('s').split(':').collect();
    if parts.len() > 3 {
        return Err(EXPECTED);
    }
    let mut seconds = 0.0;
    for part in parts {
        let number: f64 = part.replace(',', ".").parse().map_err(|_| EXPECTED)?;
        if !(0.0..1e9).contains(&number) {
            return Err(EXPECTED);
        }
        seconds = seconds * 60.0 + number;
    }
    Ok(TimeSpan::from_millis((seconds * 1000.0).round() as u64))
}
