//! Any text as a manifest, with and without variables.

#![no_main]

use netfit::api::{File, Input, Session};
use netfit::manifest;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut input =
        Input { files: vec![File { path: "cluster.yaml".into(), text: text.into() }], ..Input::default() };
    for value in [None, Some("10.0.0.0/8"), Some("[é,\n")] {
        let names = manifest::variables(&input.files).into_iter().map(|variable| variable.name);
        input.variables = names.filter_map(|name| Some((name, value?.into()))).collect();
        let Ok(session) = Session::new(&input) else { continue };
        for location in session.report().findings.iter().flat_map(|finding| &finding.locations) {
            assert!((1, 1) <= (location.line, location.column));
            assert!((location.line, location.column) <= (location.end_line, location.end_column));
        }
        let _ = (session.layout(), session.plan());
    }
    assert_eq!(manifest::mask(text).chars().count(), text.chars().count());
    manifest::redact(text);
});
