//! The shared configuration schema, as the policy's settings.

use netfit::config::Config;

pub fn parse(json: &str) -> Result<Config, String> {
    let mut config = match json {
        "{}" | "null" => Config::default(),
        _ => serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
            .map_err(|error| error.to_string())?,
    };
    // Tenants write annotations, and the platform team writes settings.
    config.allow_waiver_annotations.get_or_insert(false);
    Ok(config)
}

/// Answers Kubewarden's `validate_settings` call. The error names the key at fault.
pub fn validate_settings(payload: &[u8]) -> Result<(), String> {
    let config = parse(str::from_utf8(payload).map_err(|error| error.to_string())?)?;
    config.validate()?;
    if !config.inventories.is_empty() && config.admission.inventory_config_map.is_none() {
        return Err("inventories: the policy has no files; set admission.inventoryConfigMap".into());
    }
    Ok(())
}
