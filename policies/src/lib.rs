//! netfit as a Kubewarden policy. It holds no rule: it gathers objects, runs the core, and decides
//! which of the findings a request has to answer for.

// A panic is a trap, and Kubewarden turns a trap into a denial.
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

mod allocate;
#[cfg(target_arch = "wasm32")]
mod entry;
mod judge;
pub mod kinds;
mod lookup;
mod request;
mod run;
mod settings;
mod tree;
mod verdict;

pub use lookup::Host;
use lookup::Lookups;
pub use settings::validate_settings;
pub use verdict::Verdict;

/// Answers Kubewarden's `validate` call. What cannot be read is admitted with a warning.
pub fn validate(payload: &[u8], host: &dyn Host) -> Verdict {
    let (request, config) = match request::parse(payload) {
        Ok(parsed) => parsed,
        Err(cause) => return Verdict::unchecked(&cause),
    };
    let lookups = Lookups::new(host, &config, &request);
    if config.admission.allocates() {
        allocate::answer(payload, &request, &config, &lookups)
    } else {
        judge::answer(request, &config, &lookups)
    }
}
