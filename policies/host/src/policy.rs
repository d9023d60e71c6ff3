//! Loads the module once, and gives each call a new instance, as policy-server does.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use wapc::WapcHost;
use wasmtime_provider::wasmtime::{
    self, Cache, CacheConfig, Config, Engine, Module, OptLevel, RegallocAlgorithm,
};
use wasmtime_provider::{WasmtimeEngineProviderBuilder, WasmtimeEngineProviderPre};

use crate::{Json, in_repository};

/// Answers the policy's `kubernetes` host calls.
pub trait Kubernetes: Send + Sync + 'static {
    fn answer(&self, operation: &str, query: &Json) -> Result<Json, String>;
}

pub fn module_path() -> PathBuf {
    in_repository("dist/netfit-policy.wasm")
}

fn compile() -> wasmtime::Result<WasmtimeEngineProviderPre> {
    let mut cache = CacheConfig::new();
    cache.with_directory(in_repository("policies/host/target/modules"));
    let mut config = Config::new();
    // Cranelift is itself unoptimised here, so it is asked for the least work.
    config.cranelift_opt_level(OptLevel::None).cranelift_regalloc_algorithm(RegallocAlgorithm::SinglePass);
    let engine = Engine::new(config.cache(Some(Cache::new(cache)?)))?;
    let module = Module::from_file(&engine, module_path())?;
    Ok(WasmtimeEngineProviderBuilder::new().engine(engine).module(module).build_pre()?)
}

/// An error is a trap or a guest error, either of which Kubewarden turns into a denial.
pub fn call(operation: &str, payload: &[u8], kubernetes: Arc<dyn Kubernetes>) -> Result<Json> {
    static COMPILED: LazyLock<wasmtime::Result<WasmtimeEngineProviderPre>> = LazyLock::new(compile);
    let provider = COMPILED.as_ref().map_err(|error| anyhow!("{error:#}"))?.rehydrate(None)?;
    let host_call = move |_: u64, binding: &str, namespace: &str, operation: &str, query: &[u8]| {
        assert_eq!((binding, namespace), ("kubewarden", "kubernetes"));
        Ok(kubernetes.answer(operation, &serde_json::from_slice(query)?)?.to_string().into_bytes())
    };
    let host = WapcHost::new(Box::new(provider), Some(Box::new(host_call)))?;
    Ok(serde_json::from_slice(&host.call(operation, payload)?)?)
}

/// The metadata that is embedded in the module, as its last section.
pub fn metadata() -> &'static Json {
    const NAME: &[u8] = b"io.kubewarden.metadata";
    static METADATA: LazyLock<Json> = LazyLock::new(|| {
        let bytes = std::fs::read(module_path()).expect("no module: run `make -C policies build`");
        let start = bytes.windows(NAME.len()).position(|window| window == NAME).expect("no metadata section");
        serde_json::from_slice(&bytes[start + NAME.len()..]).unwrap()
    });
    &METADATA
}
