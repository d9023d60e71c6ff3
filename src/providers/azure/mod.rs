use super::Provider;

pub static PROVIDER: Provider =
    Provider { id: "azure", kinds: &[], rules: &[], importer: None, planning: None };
