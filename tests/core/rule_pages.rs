use std::collections::BTreeSet;

use netfit::rules;

use crate::support::pages::examples;

#[test]
fn ids_are_unique() {
    assert_eq!(rules::all().map(|rule| rule.id).collect::<BTreeSet<_>>().len(), rules::all().count());
}

#[test]
fn a_bad_example_breaks_its_rule_alone_and_a_good_one_none() {
    let mut wrong = Vec::new();
    for rule in rules::all() {
        for (which, expected) in [("bad", vec![rule.id]), ("good", vec![])] {
            let cases = examples(rule, which);
            assert!(!cases.is_empty(), "{} has no {which} example", rule.id);
            for case in cases {
                let findings = case.report().findings;
                if !findings
                    .iter()
                    .map(|finding| &finding.rule)
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .eq(&expected)
                {
                    wrong.push(format!("{} {which}: {:?}", rule.id, case.findings()));
                }
                assert!(findings.iter().all(|finding| !finding.help.is_empty()), "{} gives no help", rule.id);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_fix_offered_for_a_bad_example_mends_it() {
    let bad = rules::all().flat_map(|rule| examples(rule, "bad"));
    let fixable: Vec<_> =
        bad.filter(|case| case.report().findings.iter().all(|one| !one.fixes.is_empty())).collect();
    assert!(fixable.len() >= 12, "only {} examples have fixes", fixable.len());
    for case in fixable {
        case.fixed().is_clean();
    }
}
