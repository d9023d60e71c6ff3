//! Standard output, standard error and the exit code.

use std::cell::Cell;
use std::io::Write;
use std::process::ExitCode;

pub enum Verdict {
    Pass,
    Fail,
}

#[derive(Default)]
pub struct Console {
    troubled: Cell<bool>,
}

impl Console {
    pub fn print(&self, text: &str) {
        let _ = std::io::stdout().write_all(text.as_bytes());
    }

    pub fn complain(&self, error: &anyhow::Error) {
        self.troubled.set(true);
        eprintln!("error: {error:#}");
    }

    pub fn exit_code(&self, outcome: anyhow::Result<Verdict>) -> ExitCode {
        match outcome.inspect_err(|error| self.complain(error)) {
            Ok(Verdict::Pass) if !self.troubled.get() => 0.into(),
            Ok(Verdict::Fail) if !self.troubled.get() => 1.into(),
            _ => 2.into(),
        }
    }
}
