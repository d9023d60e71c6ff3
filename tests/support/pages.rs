//! The examples on a rule's page.

use netfit::finding::Rule;

use super::{Case, case};

fn blocks(page: &str, info: &str) -> Vec<String> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(info)?.strip_prefix('\n')).map(str::to_owned).collect()
}

/// `which` is `bad` or `good`.
pub fn examples(rule: &Rule, which: &str) -> Vec<Case> {
    let page = rule.page();
    let complete = |manifests: &String| {
        let case =
            blocks(&page, "yaml previous").iter().fold(case(manifests), |case, text| case.previous(text));
        let case = blocks(&page, "json inventory").iter().fold(case, |case, text| case.inventory(text));
        blocks(&page, "toml config").iter().fold(case, |case, text| case.config(text))
    };
    blocks(&page, &format!("yaml {which}")).iter().map(complete).collect()
}
