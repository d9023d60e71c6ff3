//! The shared configuration schema, as the policy's settings.

use netfit::config::Config;
use netfit::object::{Node, Value};
use netfit::secret::without_value;

use crate::tree;

pub fn read(settings: &Node) -> Result<Config, String> {
    let mut config = match &settings.value {
        Value::Null => Config::default(),
        _ => serde_path_to_error::deserialize(serde_json::Value::from(settings))
            .map_err(|error| without_value(&error.to_string()))?,
    };
    // Tenants write annotations, and the platform team writes settings.
    config.allow_waiver_annotations.get_or_insert(false);
    Ok(config)
}

/// Answers Kubewarden's `validate_settings` call. The error names the key at fault.
pub fn validate_settings(payload: &[u8]) -> Result<(), String> {
    let config = read(&tree::parse_bytes(payload)?)?;
    config.validate()?;
    if !config.inventories.is_empty() && config.admission.inventory_config_map.is_none() {
        return Err("inventories: the policy has no files; set admission.inventoryConfigMap".into());
    }
    Ok(())
}
