//! Generates `src/types.ts` and `src/pages.ts`. `UPDATE=1` rewrites them; otherwise they must be current.

#![allow(clippy::unwrap_used)]

use std::collections::BTreeMap;

use netfit::finding::{Rule, Severity};
use netfit::{api, manifest};
use schemars::SchemaGenerator;
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::{TS, TypeVisitor};

use crate::answers;

const HEADER: &str = "// Generated from the Rust types by `make generate`. Do not edit.

type Optional<T, K extends keyof T> = Omit<T, K> & Partial<Pick<T, K>>;
";

const PAGES_HEADER: &str = r#"// Generated from the rules by `make generate`. Do not edit.

import type { RulePage } from "./types.js";

export const PAGES: RulePage[] ="#;

#[derive(Serialize, TS)]
struct RulePage {
    id: &'static str,
    /// What its findings get unless one, or the configuration, says otherwise.
    severity: Severity,
    summary: String,
    /// Markdown.
    doc: String,
}

struct Declarations {
    config: ts_rs::Config,
    /// The JSON Schemas of requests. They know which fields serde has a default for, and ts-rs does not.
    schemas: Map<String, Value>,
    by_name: BTreeMap<String, String>,
}

impl Declarations {
    fn optional_keys(&self, name: &str) -> Option<String> {
        let schema = self.schemas.get(name)?;
        let required = schema.get("required").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let keys = schema.get("properties")?.as_object()?.keys().map(|key| Value::from(key.as_str()));
        let optional: Vec<String> =
            keys.filter(|key| !required.contains(key)).map(|key| key.to_string()).collect();
        (!optional.is_empty()).then(|| optional.join(" | "))
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only derived types have an output path, and a declaration.
        if T::output_path().is_none() || self.by_name.contains_key(&T::ident(&self.config)) {
            return;
        }
        let (name, mut body) = (T::ident(&self.config), T::inline(&self.config));
        if let Some(keys) = self.optional_keys(&name) {
            body = format!("Optional<{body}, {keys}>");
        }
        let declaration = format!("\n{}export type {name} = {body};\n", T::docs().unwrap_or_default());
        self.by_name.insert(name, declaration);
        T::visit_dependencies(self);
    }
}

macro_rules! declarations {
    (requests: $($request:ty),+; answers: $($answer:ty),+) => {{
        let mut schemas = SchemaGenerator::default();
        $(schemas.subschema_for::<$request>();)+
        let mut declarations = Declarations {
            config: ts_rs::Config::new().with_large_int("number"),
            schemas: schemas.take_definitions(false),
            by_name: BTreeMap::new(),
        };
        $(declarations.visit::<$request>();)+
        $(declarations.visit::<$answer>();)+
        declarations.by_name.into_values().collect::<String>()
    }};
}

#[test]
fn generated_types_are_current() {
    let declarations = declarations! {
        requests: api::Input, api::SubnetsRequest, api::IpsRequest, api::ClusterRequest, api::Surface,
            api::ListOptions, api::ConnectOptions, api::InsertOptions, api::WrittenRange, api::Folder, api::Contents;
        answers: api::ErrorKind, api::SubnetsProposal, api::IpsProposal, api::ClusterProposal, api::Fixed,
            api::Listing, api::Placement, api::Insertion, api::Completion, api::Extract, api::Survey, api::News,
            manifest::Variable, manifest::Redacted, answers::Limits,
            answers::Analysis, RulePage, answers::UncheckedPage, answers::KnownKind, answers::RangeFacts
    };
    let lines = HEADER.lines().chain(declarations.lines());
    let text: String = lines.flat_map(|line| [line.trim_end(), "\n"]).collect();
    assert_current("types.ts", &text);
}

#[test]
fn generated_pages_are_current() {
    let page = |rule: &Rule| RulePage {
        id: rule.id,
        severity: rule.severity,
        summary: rule.summary(),
        doc: rule.page(),
    };
    let pages: Vec<RulePage> = netfit::rules::all().map(page).collect();
    assert_current(
        "pages.ts",
        &format!("{PAGES_HEADER} {};\n", serde_json::to_string_pretty(&pages).unwrap()),
    );
}

fn assert_current(name: &str, text: &str) {
    let path = format!("{}/src/{name}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    assert!(std::fs::read_to_string(&path).unwrap() == text, "{path} is stale: run `make generate`");
}
