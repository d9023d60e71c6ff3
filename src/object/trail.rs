//! The unwritten ends of paths, kept in one buffer. A cursor that holds one is then plain data, which
//! spares each of the providers' thousands of field reads an allocation and the code to free it.

use std::cell::RefCell;

use super::Text;

/// A stretch of [`Trails`], such as `.vnet.cidrBlocks[0]`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trail {
    start: usize,
    end: usize,
}

impl Trail {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

#[derive(Debug, Default)]
pub struct Trails(RefCell<String>);

impl Trails {
    pub fn extend(&self, trail: Trail, parts: &[&str]) -> Trail {
        let mut buffer = self.0.borrow_mut();
        let mut start = trail.start;
        if trail.end != buffer.len() {
            start = buffer.len();
            buffer.extend_from_within(trail.start..trail.end);
        }
        parts.iter().for_each(|part| buffer.push_str(part));
        Trail { start, end: buffer.len() }
    }

    pub fn text(&self, trail: Trail) -> Text {
        self.0.borrow().get(trail.start..trail.end).unwrap_or_default().into()
    }

    /// Whether its first step is into a list, rather than a map.
    pub fn starts_at_item(&self, trail: Trail) -> bool {
        self.0.borrow().as_bytes().get(trail.start) == Some(&b'[')
    }
}
