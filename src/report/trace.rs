//! Moves what is found in the output of kustomize or helm to the source lines that it came from.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::api::{File, Location, Report};
use crate::manifest::SourceTracer;

#[derive(Debug)]
pub struct Rendering {
    /// As the user would type it.
    pub command: String,
    pub output: File,
    pub sources: Vec<File>,
}

/// A place that cannot be traced stays in the output.
pub fn to_sources(report: &mut Report, renderings: &[Rendering]) {
    if renderings.is_empty() {
        return;
    }
    let by_output: FxHashMap<&str, _> = renderings
        .iter()
        .map(|rendering| (rendering.output.path.as_str(), (rendering, OnceCell::new())))
        .collect();
    let trace = |place: &mut Location| {
        let Some((rendering, tracer)) = by_output.get(place.file.as_str()) else { return };
        let tracer = tracer.get_or_init(|| SourceTracer::new(&rendering.sources.iter().collect::<Vec<_>>()));
        if let Some(source) = tracer.trace(&rendering.output.text, place) {
            *place = source;
        }
    };
    for finding in &mut report.findings {
        if let Some((rendering, _)) =
            finding.locations.iter().find_map(|place| by_output.get(place.file.as_str()))
        {
            finding.help = format!("{} This is in the output of `{}`.", finding.help, rendering.command);
        }
        finding.locations.iter_mut().for_each(trace);
        finding.fixes.retain(|fix| fix.edits.iter().all(|edit| !by_output.contains_key(edit.file.as_str())));
    }
    report.unchecked.iter_mut().flat_map(|entry| &mut entry.locations).for_each(trace);

    // A mistake in a base is one mistake, however many overlays build on it.
    let mut seen = FxHashSet::default();
    super::drop_findings(report, |finding| {
        !seen.insert((
            finding.fingerprint.clone(),
            finding.message.clone(),
            finding.locations.first().map(super::position),
        ))
    });
}
