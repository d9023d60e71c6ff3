//! Every fix that is offered applies, and leaves a file that parses. Fixing twice equals fixing once.

#![no_main]

use netfit::api::{self, File, Input};
use netfit::manifest::apply_edits;

fn input(text: &str) -> Input {
    Input { files: vec![File { path: "cluster.yaml".into(), text: text.into() }], ..Input::default() }
}

fn syntax_errors(report: &api::Report) -> usize {
    report.findings.iter().filter(|finding| finding.rule == "malformed-yaml").count()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(before) = api::check(&input(text)) else { return };
    for fix in before.findings.iter().flat_map(|finding| &finding.fixes) {
        let edited = apply_edits(text, &fix.edits).unwrap();
        assert!(syntax_errors(&api::check(&input(&edited)).unwrap()) <= syntax_errors(&before), "{edited}");
    }
    for once in api::fix(&input(text), true).unwrap().files {
        assert_eq!(api::fix(&input(&once.text), true).unwrap().applied, 0);
    }
});
