use super::*;
use crate::rules::Position;

fn parse_buttons(text: &str) -> Result<ByMove<Button>, TextError> {
    let Typed { buttons, problems, .. } = read_buttons(text);
    problems.into_iter().next().map_or(Ok(buttons), Err)
}

#[test]
fn every_way_to_say_it_gives_the_same_buttons() {
    let wanted = [(0, Color::Blue), (1, Color::Red), (5, Color::Yellow)]
        .map(|(cell, color)| Button { position: Some(Position::ALL[cell]), color: Some(color) });
    for text in [
        "rock tl blue, paper tm red, scissors mr yellow",
        "Scissors C2 YELLOW; red paper B1 | a1 blue rock",
        "rock top left blue paper top centre red scissors middle right yellow",
        "r tl b, p tm r, s mr y",
        "R 1 B P 2 R S 6 Y",
        "rock's blue tl, paper’s red tm, scissors yellow mr",
        "rock: tl, blue paper: tm, red scissors: mr, yellow",
        "rock north west blue, then paper north red, scissors east yellow, done",
        "rock NW blue, paper North red, scissors east yellow",
        "p tm r s mr y r tl b",
        "rock top left blue, paper top red, scissors right yellow",
        "blue rock tl red paper tm yellow scissors mr",
        "Rock: top-left, blue\r\nPaper: top-middle, red\r\nScissors (middle–right, yellow)\r\n",
        "The Rock button is top-left and is blue. The Paper button is top-middle and is red. \
             The Scissors button is middle-right and is yellow.",
    ] {
        assert_eq!(parse_buttons(text), Ok(ByMove::from_fn(|it| wanted[it as usize])), "{text}");
    }
    assert_eq!(parse_buttons("paper red").unwrap()[Move::Paper].position, None);
}

#[test]
fn what_is_unclear_is_pointed_at() {
    for (text, culprit, why) in [
        ("rock tl bleu", "bleu", "Did you mean \"blue\"?"),
        ("rock upper", "upper", "such as top-left"),
        ("rock 10", "10", "such as top-left"),
        ("paper top r", "top r", "could be one position"),
        ("paper b 2", "b 2", "could be one position"),
        ("paper tm, r", "r", "rock or red"),
        ("rock tl, rock br", "br", "already said to be top-left"),
        ("rock red blue", "blue", "already said to be red"),
        ("tl blue", "tl", "whose"),
        ("blue rock tl paper tm", "blue", "commas"),
        ("rock s blue", "s", "scissors or south"),
        ("rock blue n", "n", "in full"),
        ("rock not red", "not", "what it is not"),
        ("rock tl, blue paper, tm", "rock", "commas only"),
        ("rock", "rock", "expected a gesture with"),
    ] {
        let error = parse_buttons(text).unwrap_err();
        assert_eq!(&text[error.span[0]..error.span[1]], culprit);
        assert!(error.message.contains(why), "{text}: {error:?}");
    }
}

#[test]
fn an_unknown_word_takes_away_only_what_it_could_change() {
    for (text, rest) in [
        ("rock tl bleu, paper tm red", "rock tl, paper tm red"),
        ("rock blue top lfet, paper tm", "rock blue, paper tm"),
        ("rock top left bleu paper tm", "rock tl, paper tm"),
        ("rock tl, papre, red, scissors mr", "rock tl, scissors mr"),
        ("rock tl, red papre, scissors mr", "rock tl, scissors mr"),
        ("rock blue north wset, paper tm", "rock blue, paper tm"),
        ("not rock red, paper tm", "paper tm"),
        ("rock tl, ppr tm r, s mr y", "rock tl, s mr y"),
    ] {
        let typed = read_buttons(text);
        assert_eq!((Ok(typed.buttons), typed.problems.len()), (parse_buttons(rest), 1), "{text}");
    }
}
