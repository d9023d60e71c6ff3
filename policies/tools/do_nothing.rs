//! The benchmark's baseline: a policy that admits every request without reading it.

#![cfg(target_arch = "wasm32")]

use kubewarden_policy_sdk::wapc_guest::register_function;
use kubewarden_policy_sdk::{accept_request, protocol_version_guest};

#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", |_| accept_request());
    register_function("validate_settings", |_| Ok(br#"{"valid":true}"#.to_vec()));
    register_function("protocol_version", protocol_version_guest);
}
