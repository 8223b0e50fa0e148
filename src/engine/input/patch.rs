//! Checks what a request says of a bomb, before anything is changed.

use crate::engine::facts::kept::{WIDGETS, parts_of};
use crate::notation::{Typed, read_buttons, read_edgework, words};
use crate::rules::{Board, BoardError, Button, ByMove, Edgework, EdgeworkUpdate, Indicator, Move};
use crate::wire::{
    ButtonPatch, ButtonsPatch, EdgeworkPatch, ErrorCode, Failure, Part, Patch, TextOr, Warning,
    WarningCode,
};

/// What one request says of a bomb and a module.
#[derive(Default)]
pub struct Change {
    pub edgework: EdgeworkUpdate,
    buttons: ByMove<ButtonPatch>,
    /// The field whose text last spoke of buttons, unless they came in parts.
    buttons_typed_in: Option<&'static str>,
    /// Warnings that concern this request alone.
    pub notes: Vec<Warning>,
    /// What was not understood of typed text, and is left out.
    pub problems: Vec<Failure>,
}

impl Change {
    pub fn read(
        edgework: Patch<TextOr<EdgeworkPatch>>,
        buttons: Patch<TextOr<ButtonsPatch>>,
    ) -> Result<Self, Failure> {
        let mut change = Self::default();
        match edgework {
            None => {}
            Some(None) => change.edgework = EdgeworkUpdate::FORGET_ALL,
            Some(Some(TextOr::Parts(parts))) => {
                change.edgework = edgework_parts(parts, &mut change.notes)?
            }
            Some(Some(TextOr::Text(text))) => {
                change.edgework = change.take_text("edgework", read_edgework(&text))
            }
        }
        match buttons {
            None => {}
            Some(None) => change.take_buttons(ButtonsPatch {
                rock: Some(None),
                paper: Some(None),
                scissors: Some(None),
            }),
            Some(Some(TextOr::Parts(parts))) => change.take_buttons(parts),
            Some(Some(TextOr::Text(text))) => _ = change.take_text("buttons", read_buttons(&text)),
        }
        Ok(change)
    }

    /// Refuses it unless all of it was understood.
    pub fn whole(self) -> Result<Self, Failure> {
        self.problems.first().cloned().map_or(Ok(self), Err)
    }

    fn take_text(&mut self, path: &'static str, typed: Typed) -> EdgeworkUpdate {
        let problems = typed.problems.into_iter();
        self.problems.extend(
            problems
                .map(|it| Failure { span: Some(it.span), ..Failure::invalid(path, it.message) }),
        );
        if typed.has_hidden_widget {
            let message = "A widget is hidden, so all but the serial counts as unknown.";
            self.notes
                .push(Warning { code: WarningCode::EdgeworkIncomplete, message: message.into() });
        }
        let assumptions = typed.assumptions.into_iter();
        self.notes.extend(
            assumptions.map(|message| Warning { code: WarningCode::EdgeworkAssumed, message }),
        );
        for gesture in Move::ALL.into_iter().filter(|&it| typed.buttons[it] != Button::default()) {
            let Button { position, color } = typed.buttons[gesture];
            let (position, color) =
                (position.map(|it| Some(it.into())), color.map(|it| Some(it.into())));
            self.take_button(gesture, ButtonPatch { position, color });
            self.buttons_typed_in = Some(path);
        }
        typed.update
    }

    fn take_buttons(&mut self, ButtonsPatch { rock, paper, scissors }: ButtonsPatch) {
        let forget = ButtonPatch { position: Some(None), color: Some(None) };
        for (gesture, patch) in Move::ALL.into_iter().zip([rock, paper, scissors]) {
            self.take_button(gesture, patch.map(|it| it.unwrap_or(forget)).unwrap_or_default());
        }
        self.buttons_typed_in = None;
    }

    fn take_button(&mut self, gesture: Move, new: ButtonPatch) {
        let old = self.buttons[gesture];
        self.buttons[gesture] =
            ButtonPatch { position: new.position.or(old.position), color: new.color.or(old.color) };
    }

    /// The parts that it speaks of.
    pub fn parts(&self) -> Vec<Part> {
        let EdgeworkUpdate { battery_holders, indicators, port_plates, .. } = &self.edgework;
        let widgets = WIDGETS.into_iter().zip([
            battery_holders.is_some(),
            indicators.is_some(),
            port_plates.is_some(),
        ]);
        let of_button = |gesture| {
            let ButtonPatch { position, color } = self.buttons[gesture];
            parts_of(gesture).into_iter().zip([position.is_some(), color.is_some()])
        };
        widgets
            .chain(Move::ALL.into_iter().flat_map(of_button))
            .filter(|it| it.1)
            .map(|it| it.0)
            .collect()
    }

    /// Its buttons, if it gives a serial and all three positions, and so a whole module.
    pub fn whole_board(&self) -> Option<Board> {
        self.edgework.serial??;
        let board = Board::new(self.buttons_over(Board::default())).ok()?;
        Move::ALL.into_iter().all(|it| board.given()[it].position.is_some()).then_some(board)
    }

    /// The board as it would be with the change applied.
    pub fn board(&self, current: Board) -> Result<Board, Failure> {
        Board::new(self.buttons_over(current)).map_err(|error| self.blame(error))
    }

    /// The buttons of this change alone. A cell or colour that two of them claim is a problem,
    /// and goes to neither.
    pub fn board_without_clashes(&mut self) -> Board {
        let mut buttons = self.buttons_over(Board::default());
        loop {
            let error = match Board::new(buttons) {
                Ok(board) => return board,
                Err(error) => error,
            };
            self.problems.push(self.blame(error));
            for gesture in Move::ALL {
                match error {
                    BoardError::SamePosition(.., cell) => {
                        _ = buttons[gesture].position.take_if(|it| *it == cell)
                    }
                    BoardError::SameColor(.., color) => {
                        _ = buttons[gesture].color.take_if(|it| *it == color)
                    }
                }
            }
        }
    }

    fn buttons_over(&self, current: Board) -> ByMove<Button> {
        ByMove::from_fn(|gesture| {
            let (old, new) = (current.given()[gesture], self.buttons[gesture]);
            Button {
                position: new.position.map_or(old.position, |it| it.map(Into::into)),
                color: new.color.map_or(old.color, |it| it.map(Into::into)),
            }
        })
    }

    /// Names a field that this request holds, not one that was stored earlier.
    fn blame(&self, error: BoardError) -> Failure {
        if let Some(path) = self.buttons_typed_in {
            return Failure::new(ErrorCode::ImpossibleBoard, path, error);
        }
        let (first, second, field, second_was_sent) = match error {
            BoardError::SamePosition(first, second, _) => {
                (first, second, "position", self.buttons[second].position.is_some())
            }
            BoardError::SameColor(first, second, _) => {
                (first, second, "color", self.buttons[second].color.is_some())
            }
        };
        let path =
            format!("buttons.{}.{field}", if second_was_sent { second } else { first }.name());
        Failure::new(ErrorCode::ImpossibleBoard, &path, format!("{error}. To swap two, send both."))
    }
}

fn edgework_parts(
    parts: EdgeworkPatch,
    notes: &mut Vec<Warning>,
) -> Result<EdgeworkUpdate, Failure> {
    let indicators = widgets("indicators", parts.indicators, |it| {
        Some(Indicator::new(
            it.label.as_ref().map_or(Indicator::NO_LABEL, |label| &label.0),
            it.lit?,
        ))
    })?;
    let indicators = indicators.map(|list| {
        let all: Option<Vec<_>> = list?.into_iter().collect();
        if all.is_none() {
            let message = "An indicator is not said to be lit or unlit, so they count as unknown.";
            notes.push(Warning { code: WarningCode::EdgeworkIncomplete, message: message.into() });
        }
        all
    });
    if let Some(plate) = parts.port_plates.iter().flatten().flatten().max_by_key(|it| it.len()) {
        within_limit("port_plates", plate.len())?;
    }
    Ok(EdgeworkUpdate {
        serial: parts.serial.map(|serial| serial.map(|it| it.0)),
        battery_holders: widgets("battery_holders", parts.battery_holders, |cells| cells.0)?,
        indicators,
        port_plates: widgets("port_plates", parts.port_plates, |names| {
            names.iter().map(|name| words::any_port(&name.0)).collect()
        })?,
    })
}

fn widgets<T, U>(
    field: &str,
    patch: Patch<Vec<T>>,
    read: impl Fn(T) -> U,
) -> Result<Patch<Vec<U>>, Failure> {
    within_limit(field, patch.iter().flatten().map(Vec::len).sum())?;
    Ok(patch.map(|list| list.map(|list| list.into_iter().map(read).collect())))
}

fn within_limit(field: &str, count: usize) -> Result<(), Failure> {
    if count <= Edgework::MAX_WIDGETS {
        return Ok(());
    }
    let message = format!("a list here has at most {} items, not {count}", Edgework::MAX_WIDGETS);
    Err(Failure::new(ErrorCode::LimitReached, &format!("edgework.{field}"), message))
}
