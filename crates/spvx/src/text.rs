//! Builds the texts of messages and manifests, and makes text from a module safe to show in a terminal or a log.

use smol_str::{SmolStr, SmolStrBuilder};

/// `text` on one line, with nothing that moves the cursor or reorders what follows.
pub(crate) fn printable(text: &str) -> String {
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    text.chars().filter_map(printable_character).collect()
}

pub(crate) fn printable_character(character: char) -> Option<char> {
    match character {
        '\t' | '\n' | '\u{2028}' | '\u{2029}' => Some(' '),
        // The marks, embeddings and isolates of bidirectional text.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        _ => (!character.is_control()).then_some(character),
    }
}

/// The items between commas, of which only the first `most` are spelled out.
pub(crate) fn list(mut items: impl Iterator<Item = String>, most: usize) -> String {
    let shown = items.by_ref().take(most).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The pieces as one text, which needs no allocation if it is short.
pub(crate) fn joined(pieces: &[&str]) -> SmolStr {
    let mut text = SmolStrBuilder::new();
    pieces.iter().filter(|piece| !piece.is_empty()).for_each(|piece| text.push_str(piece));
    text.finish()
}

/// The message that stands for `count` like it.
pub(crate) fn with_count(message: &str, count: usize) -> String {
    if count > 1 { format!("{message} (and {} more like it)", count - 1) } else { message.into() }
}
