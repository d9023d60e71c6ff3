//! Usage: run-policy [SETTINGS_JSON] < OBJECTS
//!
//! Creates each JSON object of the input in an empty cluster, through dist/netfit-policy.wasm, and prints
//! each verdict as a line of JSON.

use netfit_policy_host::{Cluster, Json, requests};

fn main() -> anyhow::Result<()> {
    let settings = serde_json::from_str(std::env::args().nth(1).as_deref().unwrap_or("{}"))?;
    let cluster = Cluster::default().settings(settings);
    for object in serde_json::Deserializer::from_reader(std::io::stdin().lock()).into_iter::<Json>() {
        println!("{}", serde_json::to_string(&cluster.ask(&requests::create(&object?)))?);
    }
    Ok(())
}
