//! Settings that only the admission policy reads.

use super::{Config, config_types};

config_types! {
    #[derive(Default)]
    #[serde(default)]
    pub struct Admission {}
}

impl Admission {
    pub(super) fn validate(&self, _whole: &Config) -> Result<(), String> {
        Ok(())
    }
}
