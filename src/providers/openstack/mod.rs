use super::Provider;

pub static PROVIDER: Provider =
    Provider { id: "openstack", kinds: &[], rules: &[], importer: None, planning: None };
