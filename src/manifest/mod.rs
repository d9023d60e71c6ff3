//! Text to objects, and places back to lines and columns.

use crate::api::{Error, File, Input, Location};
use crate::object::{Object, Source, Span, Standing};

/// The files of one run, which [`Source::file`] indexes.
#[derive(Debug)]
pub struct Manifests<'a> {
    files: Vec<&'a File>,
}

pub fn read(input: &Input) -> Result<(Manifests<'_>, Vec<Object>), Error> {
    let files: Vec<&File> = input.files.iter().chain(&input.previous).collect();
    let mut objects = Vec::new();
    for (position, file) in files.iter().enumerate() {
        let standing = if position < input.files.len() { Standing::Final } else { Standing::Previous };
        for json in serde_json::Deserializer::from_str(&file.text).into_iter() {
            let json = json.map_err(|error| Error::invalid(format!("{}: {error}", file.path)))?;
            let object = Object::from_json(&json, Source { folder: 0, file: position as u32 });
            objects.extend(object.map(|object| Object { standing, ..object }));
        }
    }
    Ok((Manifests { files }, objects))
}

impl Manifests<'_> {
    pub fn locate(&self, file: u32, _span: Span) -> Location {
        let file = self.files.get(file as usize).map(|file| file.path.clone()).unwrap_or_default();
        Location { file, ..Location::default() }
    }
}
