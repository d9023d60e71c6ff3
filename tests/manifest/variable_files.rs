use netfit::manifest::parse_variables;

fn pairs(text: &str) -> Vec<String> {
    parse_variables("vars", text).unwrap().iter().map(|(name, value)| format!("{name}={value}")).collect()
}

#[test]
fn every_format_gives_the_same_values() {
    let formats = [
        "CIDR=10.0.0.0/16\nVERSION=1.30\n",
        "\u{feff}#!/bin/sh\r\n\r\nexport CIDR=\"10.0.0.0/16\" # the vnet\r\n  export\tVERSION='1.30'",
        "CIDR = 10.0.0.0/16  \rVERSION=0\rVERSION=1.30\r",
        "CIDR: 10.0.0.0/16 # the vnet\nVERSION: 1.30\nproviders:\n- name: azure\n",
        "---\n\"CIDR\": '10.0.0.0/16'\nVERSION: \"1.30\"\n",
        "{\"CIDR\": \"10.0.0.0/16\", \"VERSION\": 1.30}",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  CIDR: 10.0.0.0/16\n  VERSION: '1.30'\n",
    ];
    for text in formats {
        assert_eq!(pairs(text), ["CIDR=10.0.0.0/16", "VERSION=1.30"], "{text:?}");
    }
    assert!(pairs("# nothing\n").is_empty());
}

#[test]
fn values_are_read_as_a_shell_reads_them() {
    let values = [
        ("\"$A-${A}\"", "a-a"),
        ("'$A # b'", "$A # b"),
        ("\"\\\"\\$A\\\"\"", "\"$A\""),
        ("[\"a\", \"b\"]", "[\"a\", \"b\"]"),
        ("a#b=c", "a#b=c"),
        ("\"one\ntwo \"", "one\ntwo "),
        ("\"${Z:-fallback}\"", "fallback"),
        (" # nothing", ""),
        ("$ELSEWHERE/16", "${ELSEWHERE}/16"),
        ("\"$(cat \"key\")\"", "$(cat key)"),
    ];
    for (written, value) in values {
        assert_eq!(parse_variables("vars", &format!("A=a\nZ={written}\n")).unwrap()["Z"], value, "{written}");
    }
}

#[test]
fn a_mistake_is_named_by_line_without_quoting_it() {
    let mistakes = [
        ("A=1\nCANARY\n", "vars:2: expected `NAME=VALUE`"),
        ("A=1\nB=\"CANARY\n", "vars:2: a quote is not closed"),
        ("A: 1\nB: \"CANARY\n", "vars:2: unclosed quote"),
        ("A: 1\nA: CANARY\n", "vars:2: this key is written twice"),
        ("A\0=\0", "UTF-16"),
    ];
    for (text, words) in mistakes {
        let message = parse_variables("vars", text).unwrap_err().message;
        assert!(message.contains(words) && !message.contains("CANARY"), "{message}");
    }
}
