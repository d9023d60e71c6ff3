use super::Provider;

pub static PROVIDER: Provider =
    Provider { id: "aws", kinds: &[], rules: &[], importer: None, planning: None };
