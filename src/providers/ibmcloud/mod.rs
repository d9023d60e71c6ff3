use super::Provider;

pub static PROVIDER: Provider =
    Provider { id: "ibmcloud", kinds: &[], rules: &[], importer: None, planning: None };
