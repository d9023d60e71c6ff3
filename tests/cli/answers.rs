//! `show`, `plan`, `suggest`, `explain` and `completions`.

use serde_json::json;

use crate::sandbox::{CLEAN, one_file, with_nodes};

#[test]
fn show_draws_a_tree_with_origin_and_headroom() {
    let folder = one_file(CLEAN);
    folder.run("netfit show").says("needs 54 of 251").matches_snapshot("show");
    assert_eq!(folder.run("netfit show --format json").json()["clusters"][0]["name"], "alder");
    one_file(with_nodes("${NODES}")).run("netfit show").matches_snapshot("show-unknown");
}

#[test]
fn plan_lists_what_is_made_and_deleted() {
    let folder = one_file(CLEAN);
    folder.run("netfit plan").matches_snapshot("plan");
    assert_eq!(
        folder.run("netfit plan --format json").json()["clusters"][0]["resources"][0]["type"],
        "network"
    );
}

#[test]
fn show_and_plan_say_when_there_is_no_cluster() {
    for command in ["netfit show", "netfit plan"] {
        one_file("kind: Other\n").run(command).exits(0).says("no cluster");
    }
}

#[test]
fn subnets_keep_clear_of_what_is_named() {
    let command =
        "netfit suggest subnets --within 10.0.0.0/21 --provider azure --from a.yaml --avoid 10.0.2.0/23";
    let folder = one_file(CLEAN);
    folder.run(&format!("{command} bastion=/26 nodes=500")).matches_snapshot("suggest-subnets");
    let proposal = folder.run(&format!("{command} all=/22 --format json")).exits(0).json();
    assert_eq!(proposal["subnets"], json!([{"name": "all", "cidr": "10.0.4.0/22", "usable": 1019}]));
    folder.run(&format!("{command} all=/21")).exits(1).says("10.0.4.0/22");
    folder.run(&format!("{command} all=many")).exits(2).says("NAME=HOSTS");
}

#[test]
fn addresses_are_printed_one_a_line() {
    let run = one_file("")
        .run("netfit suggest ips --subnet 10.0.0.0/24 --count 2 --provider azure --avoid 10.0.0.5");
    assert_eq!(run.exits(0).stdout, "10.0.0.4\n10.0.0.6\n");
}

#[test]
fn a_suggested_cluster_passes_check() {
    for options in ["", "--dual-stack"] {
        let pipe =
            format!("netfit suggest cluster oak --provider azure --nodes 40 {options} | netfit check -");
        one_file("").run(&pipe).exits(0).says("1 cluster: no findings");
    }
}

#[test]
fn nothing_is_suggested_from_half_the_input() {
    let run = one_file(CLEAN).run("netfit suggest subnets --within 10.0.0.0/16 --from gone.yaml a=/24");
    assert_eq!(run.exits(2).says("gone.yaml").stdout, "");
}

#[test]
fn explain_has_a_page_for_each_id_that_it_lists() {
    let folder = one_file("");
    let list = folder.run("netfit explain").exits(0).stdout;
    let ids: Vec<&str> =
        list.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(ids.len(), netfit::rules::all().count() + netfit::finding::Gap::ALL.len());
    for id in ids {
        folder.run(&format!("netfit explain {id}")).exits(0).says(&format!("[{id}]")).never_says("```");
    }
    folder.run("netfit explain missing-inventory").matches_snapshot("explain-unchecked");
    folder.run("netfit explain malformed-adress").exits(2).says("Did you mean `malformed-address`?");
    folder.run("netfit explain malformed").exits(2).says("malformed-yaml");
}

#[test]
fn bash_completes_options() {
    let script = "source <(netfit completions bash); COMP_WORDS=(netfit check --wri); COMP_CWORD=2
        _netfit netfit --wri check; echo \"${COMPREPLY[@]}\"";
    assert_eq!(one_file("").run(script).stdout, "--write-baseline\n");
}

#[test]
fn the_manual_shows_real_output() {
    let snapshots = [
        include_str!("snapshots/check-defaulted.txt"),
        include_str!("snapshots/show.txt"),
        include_str!("snapshots/plan.txt"),
    ];
    for snapshot in snapshots {
        let (output, _) = snapshot.rsplit_once("[exit").unwrap();
        assert!(include_str!("../../docs/cli.md").contains(output), "docs/cli.md lacks\n{output}");
    }
}
