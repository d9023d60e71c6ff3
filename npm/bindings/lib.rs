//! The core's API as WebAssembly exports. `src/index.ts` gives each its types.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

mod answers;
mod convert;
#[cfg(test)]
mod typescript;
mod workspace;

use convert::{Answer, answer, answer_without_nulls, request};
use netfit::api::{self, Checkout, Error, File, Folder, Input, Session, TextEdit};
use netfit::config::Config;
use netfit::manifest;
use wasm_bindgen::prelude::wasm_bindgen;

fn checkout(folder: &str) -> Result<Checkout, Error> {
    Ok(Checkout::from(&request::<Folder>(folder)?))
}

#[wasm_bindgen]
pub fn check(input: &str, folder: &str) -> Answer {
    answer(|| {
        let (input, folder): (Input, Folder) = (request(input)?, request(folder)?);
        Ok(workspace::report(&Session::in_checkout(&input, &Checkout::from(&folder))?, &folder))
    })
}

#[wasm_bindgen]
pub fn show(input: &str, folder: &str) -> Answer {
    answer(|| checkout(folder)?.show(&request(input)?))
}

#[wasm_bindgen]
pub fn plan(input: &str, folder: &str) -> Answer {
    answer(|| checkout(folder)?.plan(&request(input)?))
}

#[wasm_bindgen]
pub fn list(input: &str, folder: &str, options: &str) -> Answer {
    answer(|| checkout(folder)?.list(&request(input)?, &request(options)?))
}

#[wasm_bindgen]
pub fn connect(input: &str, folder: &str, options: &str) -> Answer {
    answer(|| checkout(folder)?.connect(&request(input)?, &request(options)?))
}

#[wasm_bindgen]
pub fn suggest_subnets(input: &str, folder: &str) -> Answer {
    answer(|| checkout(folder)?.suggest_subnets(&request(input)?))
}

#[wasm_bindgen]
pub fn suggest_ips(input: &str, folder: &str) -> Answer {
    answer(|| checkout(folder)?.suggest_ips(&request(input)?))
}

#[wasm_bindgen]
pub fn suggest_cluster(input: &str, folder: &str) -> Answer {
    answer(|| checkout(folder)?.suggest_cluster(&request(input)?))
}

#[wasm_bindgen]
pub fn insert(input: &str, folder: &str, options: &str) -> Answer {
    answer(|| checkout(folder)?.insert(&request(input)?, &request(options)?))
}

#[wasm_bindgen]
pub fn extract(input: &str, folder: &str) -> Answer {
    answer(|| checkout(folder)?.extract(&request(input)?))
}

#[wasm_bindgen]
pub fn analyse(input: &str, folder: &str, surface: &str) -> Answer {
    answer(|| {
        let (input, folder): (Input, Folder) = (request(input)?, request(folder)?);
        let mut session = Session::in_checkout(&input, &Checkout::from(&folder))?;
        session.surface = request(surface)?;
        let (report, networks) = (workspace::report(&session, &folder), session.existing_networks());
        Ok(answers::Analysis { report, layout: session.layout(), plan: session.plan(), networks })
    })
}

#[wasm_bindgen]
pub fn fix(input: &str, folder: &str, overwrite: bool) -> Answer {
    answer(|| checkout(folder)?.fix(&request(input)?, overwrite))
}

#[wasm_bindgen]
pub fn place(input: &str, folder: &str, options: &str) -> Answer {
    answer(|| Session::in_checkout(&request(input)?, &checkout(folder)?)?.place(&request(options)?))
}

#[wasm_bindgen]
pub fn complete(input: &str, folder: &str, written: &str) -> Answer {
    answer(|| checkout(folder)?.complete(&request(input)?, &request(written)?))
}

#[wasm_bindgen]
pub fn survey(contents: &str) -> Answer {
    answer(|| Ok(api::survey(&request(contents)?)))
}

#[wasm_bindgen]
pub fn guess_role(file: &str) -> Answer {
    answer(|| Ok(api::guess_role(&request(file)?)))
}

#[wasm_bindgen]
pub fn parse_config(toml: &str) -> Answer {
    answer_without_nulls(|| Config::from_toml(&request::<String>(toml)?).map_err(Error::invalid))
}

#[wasm_bindgen]
pub fn parse_variables(text: &str, path: &str) -> Answer {
    answer(|| manifest::parse_variables(&request::<String>(path)?, &request::<String>(text)?))
}

#[wasm_bindgen]
pub fn variables(files: &str) -> Answer {
    answer(|| Ok(manifest::variables(&request::<Vec<File>>(files)?)))
}

#[wasm_bindgen]
pub fn redact(text: &str) -> Answer {
    answer(|| Ok(manifest::redact(&request::<String>(text)?)))
}

#[wasm_bindgen]
pub fn is_secret_name(name: &str) -> Answer {
    answer(|| Ok(netfit::secret::is_secret_name(&request::<String>(name)?)))
}

#[wasm_bindgen]
pub fn shareable_variables(files: &str, values: &str) -> Answer {
    answer(|| Ok(manifest::shareable_variables(&request::<Vec<File>>(files)?, &request(values)?)))
}

#[wasm_bindgen]
pub fn secret_variables(files: &str, values: &str) -> Answer {
    answer(|| Ok(manifest::secret_variables(&request::<Vec<File>>(files)?, &request(values)?)))
}

#[wasm_bindgen]
pub fn secret_files(files: &str) -> Answer {
    answer(|| Ok(manifest::secret_files(&request::<Vec<File>>(files)?)))
}

#[wasm_bindgen]
pub fn apply_edits(text: &str, edits: &str) -> Answer {
    answer(|| {
        manifest::apply_edits(&request::<String>(text)?, &request::<Vec<TextEdit>>(edits)?)
            .ok_or_else(|| Error::invalid("the edits overlap, or one lies outside the text"))
    })
}

#[wasm_bindgen]
pub fn describe_range(cidr: &str) -> Answer {
    answer(|| answers::describe_range(&request::<String>(cidr)?))
}

#[wasm_bindgen]
pub fn unchecked_pages(surface: &str) -> Answer {
    answer(|| Ok(answers::unchecked_pages(request(surface)?)))
}

#[wasm_bindgen]
pub fn providers() -> Answer {
    answer(|| Ok(answers::providers()))
}

#[wasm_bindgen]
pub fn kinds() -> Answer {
    answer(|| Ok(answers::kinds()))
}

#[wasm_bindgen]
pub fn limits() -> Answer {
    answer(|| Ok(answers::LIMITS))
}
