use super::Provider;

pub static PROVIDER: Provider =
    Provider { id: "hetzner", kinds: &[], rules: &[], importer: None, planning: None };
