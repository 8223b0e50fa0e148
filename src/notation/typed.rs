//! The result of reading typed text.

use super::tokens::TextError;
use crate::rules::{Button, ByMove, EdgeworkUpdate};

/// What a text says of a bomb.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Typed {
    pub update: EdgeworkUpdate,
    /// What the text does not mention is `None`.
    pub buttons: ByMove<Button>,
    /// The text says that a widget is withheld, so all but the serial are unknown.
    pub has_hidden_widget: bool,
    /// A sentence for each guess that was made where the text could mean several things.
    pub assumptions: Vec<String>,
    /// What was not understood. The other fields leave out any part that a problem affects.
    pub problems: Vec<TextError>,
}
