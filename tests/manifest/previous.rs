use netfit::api::Session;

use crate::support::file;
use crate::*;

#[test]
fn each_object_is_compared_with_its_own_past_and_located_there() {
    for prefix in ["git:origin/main:", "/tmp/base/", "../old/"] {
        let mut input = no_files();
        for folder in ["prod", "staging"] {
            input = input.file(&format!("{folder}/cluster.yaml"), &with_pods("192.168.0.0/16"));
        }
        for folder in ["deleted", "staging", "prod"] {
            input.0.previous.push(file(&format!("{prefix}{folder}/cluster.yaml"), &format!("\n\n{HEADER}")));
        }
        let session = Session::new(&input.0).unwrap();
        let past = |object| {
            let place = session.locate(&session.store.previous(object).one().unwrap().place(), "");
            (place.file, place.line)
        };
        let pasts: Vec<_> = session.store.current().map(past).collect();
        assert_eq!(pasts, ["prod", "staging"].map(|folder| (format!("{prefix}{folder}/cluster.yaml"), 4)));
    }
}

#[test]
fn a_renamed_file_finds_its_past_in_its_folder() {
    let mut input = no_files().file("prod/new.yaml", HEADER).file("staging/old.yaml", HEADER);
    input.0.previous =
        vec![file("git:main:staging/old.yaml", HEADER), file("git:main:prod/old.yaml", HEADER)];
    let session = Session::new(&input.0).unwrap();
    let past = session.store.previous(session.store.get(0).unwrap()).one().unwrap();
    assert_eq!(session.locate(&past.place(), "").file, "git:main:prod/old.yaml");
}

#[test]
fn a_broken_past_is_told_but_blocks_nothing() {
    let input = case(&with_pods("192.168.0.0/16")).previous(&cluster("  a: [\n"));
    input.gives(&["warning malformed-yaml -"]).says("previous state");
    assert_eq!(input.report().findings[0].locations[0].file, "previous.yaml");
}
