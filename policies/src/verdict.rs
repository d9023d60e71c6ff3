use serde_json::Value as Json;

#[derive(Debug, Default)]
pub struct Verdict {
    /// Why the request is denied. `None` admits it.
    pub denial: Option<String>,
    pub warnings: Vec<String>,
    /// Objects that have yet to arrive. That is normal, so it goes to the audit log and not to the user.
    pub awaited: Vec<String>,
    pub mutated: Option<Json>,
}

impl Verdict {
    pub fn admit() -> Self {
        Self::default()
    }

    pub fn admit_with(note: &str) -> Self {
        let mut verdict = Self::admit();
        verdict.note(note);
        verdict
    }

    pub fn unchecked(cause: &str) -> Self {
        Self::admit_with(&format!("admitted unchecked: {cause}"))
    }

    pub fn deny(reason: &str) -> Self {
        Self { denial: Some(one_line(&format!("netfit: {reason}"))), ..Self::default() }
    }

    /// A warning about the policy's own work, as opposed to a finding.
    pub fn note(&mut self, note: &str) {
        self.warnings.push(one_line(&format!("netfit: {note}")));
    }
}

const LONGEST_LINE: usize = 1000;

/// The API server drops a warning that has a control character, and a terminal would act on it.
pub fn one_line(text: &str) -> String {
    let mut letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let mut line: String = letters.by_ref().take(LONGEST_LINE).collect();
    line.extend(letters.next().map(|_| '…'));
    line
}
