//! The one reader of paths that are written as text.

use std::borrow::Cow;
use std::fmt;

use super::{Step, Text};

/// A path such as `spec.subnets[1].cidr`, with or without a leading dot. A backslash makes the next character
/// part of a key, as in `tags.example\.com/owner`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Path<'a>(&'a str);

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Segment {
    Key(Text),
    Index(usize),
}

const SPECIAL: [char; 3] = ['.', '[', '\\'];

impl<'a> Path<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    /// How a key is written in a path.
    pub fn escape(key: &str) -> Cow<'_, str> {
        if !key.bytes().any(|byte| SPECIAL.contains(&byte.into())) {
            return key.into();
        }
        let mut escaped = String::with_capacity(2 * key.len());
        for character in key.chars() {
            if SPECIAL.contains(&character) {
                escaped.push('\\');
            }
            escaped.push(character);
        }
        escaped.into()
    }

    pub fn segments(self) -> impl Iterator<Item = Segment> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let (segment, after) = leading_index(rest).unwrap_or_else(|| leading_key(rest));
            rest = after;
            Some(segment)
        })
    }

    /// The keys alone, without the positions in lists.
    pub fn keys(self) -> impl Iterator<Item = Text> {
        self.segments().filter_map(|segment| match segment {
            Segment::Key(key) => Some(key),
            Segment::Index(_) => None,
        })
    }
}

fn leading_index(text: &str) -> Option<(Segment, &str)> {
    let (digits, rest) = text.strip_prefix('[')?.split_once(']')?;
    Some((Segment::Index(digits.parse().ok()?), rest))
}

fn leading_key(text: &str) -> (Segment, &str) {
    let text = text.strip_prefix('.').unwrap_or(text);
    let mut key = Text::default();
    let mut characters = text.char_indices();
    while let Some((offset, character)) = characters.next() {
        match character {
            '\\' => key.extend(characters.next().map(|(_, escaped)| escaped)),
            '.' | '[' if offset > 0 => return (Segment::Key(key), text.split_at(offset).1),
            _ => key.push(character),
        }
    }
    (Segment::Key(key), "")
}

impl From<Step<'_>> for Segment {
    fn from(step: Step) -> Self {
        match step {
            Step::Key(key, _) => Segment::Key(key.into()),
            Step::Item(position, _) => Segment::Index(position),
        }
    }
}

/// The key, or the position as text, as in a JSON pointer.
impl fmt::Display for Segment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Segment::Key(key) => out.write_str(key),
            Segment::Index(position) => write!(out, "{position}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn segments(text: &str) -> Vec<Segment> {
        Path::new(text).segments().collect()
    }

    fn key(name: &str) -> Segment {
        Segment::Key(name.into())
    }

    #[test]
    fn keys_and_positions_are_told_apart() {
        assert_eq!(
            segments("a.b[1][20].3"),
            [key("a"), key("b"), Segment::Index(1), Segment::Index(20), key("3")]
        );
        assert_eq!(segments(".a"), [key("a")]);
        assert_eq!(segments("[0].a"), [Segment::Index(0), key("a")]);
        assert_eq!(segments("a[x].b"), [key("a"), key("[x]"), key("b")]);
        assert_eq!(segments(""), []);
    }

    #[test]
    fn an_escaped_key_reads_back_whole() {
        for name in ["example.com/owner", "a[0]", ".", "back\\slash.", "größe.é"] {
            let text = format!(".tags.{}[1]", Path::escape(name));
            assert_eq!(segments(&text), [key("tags"), key(name), Segment::Index(1)]);
        }
    }
}
