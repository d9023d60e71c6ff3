use netfit::manifest::{mask, parse_value, redact};

use crate::*;

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: hetzner\n";

fn well_formed() -> Vec<String> {
    let config_map = SECRET.replace("Secret", "ConfigMap");
    vec![
        format!("{SECRET}data:\n  a: CANARY # was CANARY\n  # b: CANARY\ntype: Opaque\n"),
        format!("{SECRET}stringData:\n  a: |\n    CANARY\n\n    CANARY\n").replace('\n', "\r\n"),
        format!("stringData: {{a: '${{A:=CANARY}}'}}\n{SECRET}"),
        format!("{SECRET}data:\nslipped: CANARY\n"),
        format!("{SECRET}  annotations:\n    note: CANARY\n"),
        format!("{SECRET}  labels: {{a: &a CANARY}}\ndata:\n  a: *a\n"),
        format!("{config_map}data:\n  anything: '{{\"nodeConfigs\": \"CANARY\"}}'\n  encoded: eyJCANARY\n"),
        r#"{"apiVersion":"v1","kind":"List","items":[{"data":{"é":"CANARY"},"kind":"Secret"}]}"#.into(),
        r#"{"apiVersion":"v1","kind":"SecretList","items":[{"metadata":{},"data":{"a":"CANARY"}}]}"#.into(),
        cluster("  files:\n  - path: /etc/a\n    content: CANARY\n  paused: true\n"),
        cluster("  preKubeadmCommands: &all [CANARY]\n  other: *all\n"),
        cluster(
            "  env:\n  - value: CANARY\n    name: HCLOUD_CLUSTER_CONFIG\n  - {name: HCLOUD_TOKEN, value: CANARY}\n",
        ),
        cluster("  args:\n  - HCLOUD_CLUSTER_CONFIG=CANARY\n"),
        cluster("  script: |\n    #cloud-config\n    CANARY\n"),
        cluster("  patches:\n  - path: /spec/files/-\n    valueFrom:\n      template: CANARY\n"),
        cluster("  patch: |\n    kind: Secret\n    data:\n      a: CANARY\n"),
        cluster("  userData: CANARY\n  userData: other\n"),
        format!("{HEADER}  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: CANARY\n"),
        format!("{HEADER}# kind: Secret\n# data:\n#   a: CANARY\n"),
    ]
}

fn broken() -> Vec<String> {
    vec![
        format!("{SECRET}data:\n  a: \"CANARY\n"),
        format!("dta\n  a: CANARY\n{SECRET}"),
        format!("{SECRET}stringData:\n  a: |\n  CANARY\n---\nCANARY: CANARY\n"),
        format!("{{{{- if .Values.a }}}}\n{SECRET}data:\n  a: CANARY\n{{{{- end }}}}\n"),
        r#"{"kind":"Secret","data":{"a":"CANARY""#.into(),
        cluster("  files:\n  - content: |\n CANARY: [\n"),
        format!("{SECRET}data: {}CANARY", "[".repeat(500)),
        "export HCLOUD_TOKEN=CANARY\n".into(),
    ]
}

#[test]
fn no_canary_survives_and_the_next_document_is_untouched() {
    let next = format!("\n---\n{}", with_pods("192.168.0.0/16"));
    for text in well_formed().into_iter().chain(broken()).map(|text| text + &next) {
        let (masked, redacted) = (mask(&text), redact(&text));
        for shown in [&masked, &redacted.text, &redacted.removed.concat()] {
            assert!(!shown.contains("CANARY"), "{shown}");
        }
        assert!(
            masked.ends_with(&next) && redacted.text.ends_with(&next) && !redacted.removed.is_empty(),
            "{text}"
        );
        let widths = |text: &str| text.lines().map(|line| line.chars().count()).collect::<Vec<_>>();
        assert_eq!(widths(&masked), widths(&text));
        let report = netfit::api::check(&case(&text).0);
        assert!(!format!("{report:?}").contains("CANARY"), "{report:?}");
    }
}

#[test]
fn what_parsed_still_parses_once_redacted() {
    for text in well_formed() {
        let redacted = redact(&text).text;
        assert!(parse_value(&redacted).is_some(), "{redacted}");
    }
}

#[test]
fn only_the_secret_goes() {
    let text = cluster("  files:\n  - content: x\n  # Frozen.\n  paused: true\n");
    let redacted = redact(&text);
    assert_eq!(redacted.text, cluster("  files: \"${REMOVED_SECRET}\"\n  # Frozen.\n  paused: true\n"));
    assert_eq!(redacted.removed, ["files in Cluster alder"]);
    assert!(redact(&redacted.text).removed.is_empty());
    assert_eq!(
        mask(r#"{"kind":"Secret","data":{"a":"é"},"type":"x"}"#),
        r#"{"kind":"Secret","data":*********,"type":"x"}"#
    );
}

#[test]
fn references_to_secrets_and_settings_are_shown() {
    let shown = [
        cluster(
            "  # The token is in a Secret.\n  ref: {kind: Secret, name: a, namespace: b}\n  dataSecretName: c\n",
        ),
        cluster("  env:\n  - name: HCLOUD_TOKEN\n    valueFrom: {secretKeyRef: {name: a, key: token}}\n"),
        format!("{}data:\n  network: alder\n", SECRET.replace("Secret", "ConfigMap")),
        cluster("  a: [\n"),
    ];
    for text in shown {
        assert_eq!(mask(&text), text);
    }
}
