//! What kwctl makes of the module. With `RECORD=1` its host calls are kept for the tests that CI runs.

use std::fs;

use netfit_policy_host::fixtures::Family;
use netfit_policy_host::live::{ApiServer, POLICY_SERVER_ACCOUNT, path_from, run};
use netfit_policy_host::{Json, in_repository, module_path, requests};

pub fn check(api: &ApiServer, alder: &Family) {
    let kwctl = |account: &str, arguments: &str, path| {
        let mut command = api.command(path_from("KWCTL"));
        run(command.env("KUBECONFIG", api.file(account)).args(arguments.split_whitespace()).arg(path), "")
    };
    fs::copy(in_repository("policies/questions-ui.yml"), api.file("questions.yml")).unwrap();
    let package = kwctl(
        "nobody",
        "scaffold artifacthub --questions-path questions.yml --metadata-path",
        in_repository("policies/metadata.yml"),
    );
    assert!(
        package.contains("displayName: netfit") && package.contains("kubewarden/questions-ui"),
        "{package}"
    );
    println!("ok: kwctl makes an Artifact Hub package of the metadata");

    fs::write(api.file("request.json"), requests::scale(&alder.workers, 20, 70).to_string()).unwrap();
    for (name, account, allowed) in [("scale", POLICY_SERVER_ACCOUNT, false), ("forbidden", "nobody", true)] {
        let arguments = format!(
            "run --request-path request.json --allow-context-aware --sigstore-trust-config trust.json \
             --record-host-capabilities-interactions {name}.yml"
        );
        let response: Json = serde_json::from_str(&kwctl(account, &arguments, module_path())).unwrap();
        assert_eq!(response["allowed"], allowed, "{response}");
        if std::env::var_os("RECORD").is_some() {
            let kept = in_repository(&format!("policies/host/tests/recordings/{name}.yml"));
            fs::copy(api.file(&format!("{name}.yml")), kept).unwrap();
        }
    }
    println!("ok: kwctl runs it with the lookups that its metadata declares");
}
