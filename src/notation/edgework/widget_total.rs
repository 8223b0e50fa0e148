//! Reads `Widgets: 5`, and checks it against the holders, indicators and plates.

use super::common::Count;
use crate::notation::cursor::Cursor;
use crate::notation::tokens::{Kind, TextError};
use crate::rules::EdgeworkUpdate;

/// `Widgets: 5` or `5 widgets`.
pub fn phrase(cursor: &mut Cursor<'_>) -> Option<usize> {
    if cursor.take_word("widgets") {
        cursor.take_mark(Kind::Colon);
        return cursor.take_count();
    }
    let count = cursor.take_count()?;
    if cursor.take_word("widgets widget") { Some(count) } else { None }
}

/// The total must be that of the widgets in `update`. If it is, there are none of any other kind.
pub fn apply(total: &Count, update: &mut EdgeworkUpdate) -> Result<(), TextError> {
    let said = total.value;
    let described =
        length(&update.battery_holders) + length(&update.indicators) + length(&update.port_plates);
    if said != described {
        let mut why = format!(
            "this says {said}, but the text describes {described} holders, indicators and plates"
        );
        if said > described {
            why.push_str(". If the others are modded and hold none of those, leave this out");
        }
        return Err(total.token.error(why));
    }
    update.battery_holders.get_or_insert(Some(Vec::new()));
    update.indicators.get_or_insert(Some(Vec::new()));
    update.port_plates.get_or_insert(Some(Vec::new()));
    Ok(())
}

fn length<T>(part: &Option<Option<Vec<T>>>) -> usize {
    match part {
        Some(Some(widgets)) => widgets.len(),
        _ => 0,
    }
}
