use super::Provider;

pub static PROVIDER: Provider =
    Provider { id: "addons", kinds: &[], rules: &[], importer: None, planning: None };
