use super::Provider;

pub static PROVIDER: Provider =
    Provider { id: "gcp", kinds: &[], rules: &[], importer: None, planning: None };
