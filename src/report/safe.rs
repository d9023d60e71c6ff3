//! Keeps users' text from steering a terminal or reordering what is read in it.

use std::fmt::Write;

fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One visible character stands for each active one, so that columns stay true.
fn inert(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\0'..='\u{1f}' => char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or('\u{fffd}'),
        _ if is_active(character) => '\u{fffd}',
        _ => character,
    }
}

/// Text that has to stay on its line.
pub fn line(text: &str) -> String {
    text.chars().map(inert).collect()
}

/// Text that keeps its tabs and line ends.
pub fn block(text: &str) -> String {
    let mut characters = text.chars().peekable();
    let mut shown = String::with_capacity(text.len());
    while let Some(character) = characters.next() {
        let is_layout = matches!((character, characters.peek()), ('\t' | '\n', _) | ('\r', Some('\n')));
        shown.push(if is_layout { character } else { inert(character) });
    }
    shown
}

/// Escapes the active characters that JSON allows raw. The values stay the same.
pub(super) fn json(text: String) -> String {
    let needs_escape = |character: char| character > '~' && is_active(character);
    if !text.contains(needs_escape) {
        return text;
    }
    text.chars().fold(String::new(), |mut escaped, character| {
        if needs_escape(character) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
        escaped
    })
}
