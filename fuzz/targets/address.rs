//! Address syntax, and suggestions made from whatever parses.

#![no_main]

use netfit::address::{parse_cidr, parse_ip};
use netfit::api::{self, IpsRequest, SubnetSize, SubnetsRequest};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let words: Vec<String> = text.split('\n').map(Into::into).collect();
    for word in &words {
        match parse_cidr(word) {
            Ok(range) => assert_eq!(parse_cidr(&range.to_string()), Ok(range)),
            Err(error) => assert!(error.correction.is_none_or(|meant| parse_cidr(&meant).is_ok())),
        }
        assert!(
            parse_ip(word)
                .err()
                .and_then(|error| error.correction)
                .is_none_or(|meant| parse_ip(&meant).is_ok())
        );
    }
    let [within, provider, size, avoid @ ..] = words.as_slice() else { return };
    let provider = Some(provider.clone()).filter(|name| !name.is_empty());
    let length = size.strip_prefix('/').and_then(|length| length.parse().ok());
    let subnets =
        ["a", "b"].map(|name| SubnetSize { name: name.into(), hosts: size.parse().ok(), length }).into();
    let request = SubnetsRequest {
        within: within.clone(),
        provider: provider.clone(),
        subnets,
        avoid: avoid.into(),
        ..Default::default()
    };
    for subnet in api::suggest_subnets(&request).iter().flat_map(|answer| &answer.subnets) {
        assert!(parse_cidr(within.trim()).unwrap().contains(&parse_cidr(&subnet.cidr).unwrap()));
    }
    let _ = api::suggest_ips(&IpsRequest {
        subnet: within.clone(),
        count: 3,
        provider,
        avoid: avoid.into(),
        ..Default::default()
    });
});
