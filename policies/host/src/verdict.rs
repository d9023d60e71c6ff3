use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Json, Kubernetes, call, json};

#[derive(Debug, Deserialize, Serialize)]
pub struct Verdict {
    pub accepted: bool,
    pub message: Option<String>,
    pub warnings: Option<Vec<String>>,
    pub audit_annotations: Option<Json>,
    pub mutated_object: Option<Json>,
}

/// The fixed opening of a line: `SEVERITY[RULE] KIND/NAME PATH: `.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub rule: String,
    pub severity: String,
    pub object: String,
    pub path: String,
}

impl Finding {
    fn parse(line: &str) -> Option<Self> {
        let (severity, rest) =
            line.split_once('[').filter(|(word, _)| matches!(*word, "error" | "warning"))?;
        let (rule, rest) = rest.split_once("] ")?;
        let (object, path) = rest.split_once(": ")?.0.split_once(' ')?;
        Some(Self { rule: rule.into(), severity: severity.into(), object: object.into(), path: path.into() })
    }
}

impl Verdict {
    pub fn warnings(&self) -> &[String] {
        self.warnings.as_deref().unwrap_or_default()
    }

    /// Errors and warnings alike, since errors are repeated as warnings.
    pub fn findings(&self) -> Vec<Finding> {
        self.warnings().iter().filter_map(|line| Finding::parse(line)).collect()
    }

    /// The errors in the message.
    pub fn denials(&self) -> Vec<Finding> {
        self.message.iter().flat_map(|message| message.lines()).filter_map(Finding::parse).collect()
    }
}

/// Panics on a trap, which the policy must never have.
pub fn validate(request: &Json, settings: &Json, kubernetes: Arc<dyn Kubernetes>) -> Verdict {
    let payload = json!({"request": request, "settings": settings}).to_string();
    serde_json::from_value(call("validate", payload.as_bytes(), kubernetes).unwrap()).unwrap()
}
