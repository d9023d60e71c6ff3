//! Appends a policy's metadata to its module as `kwctl annotate` does, so that a build needs no kwctl.

use std::error::Error;
use std::fs;

use serde_json::Value as Json;

const SECTION_NAME: &[u8] = b"io.kubewarden.metadata";
const CUSTOM_SECTION: u8 = 0;

fn with_length(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut framed = Vec::new();
    leb128::write::unsigned(&mut framed, bytes.len() as u64)?;
    framed.extend(bytes);
    Ok(framed)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [metadata, usage, input, output] = arguments.as_slice() else {
        return Err("usage: annotate METADATA.yml USAGE.md IN.wasm OUT.wasm".into());
    };
    let mut metadata: Json = serde_yaml_ng::from_str(&fs::read_to_string(metadata)?)?;
    metadata["protocolVersion"] = "v1".into();
    metadata["annotations"]["io.kubewarden.policy.usage"] = fs::read_to_string(usage)?.into();

    let section = [with_length(SECTION_NAME)?, serde_json::to_vec(&metadata)?].concat();
    fs::write(output, [fs::read(input)?, vec![CUSTOM_SECTION], with_length(&section)?].concat())?;
    Ok(())
}
