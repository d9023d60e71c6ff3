//! `netfit check`

use anyhow::Result;
use netfit::api::{self, Input};

use crate::args::{Check, Format};
use crate::console::{Console, Verdict};
use crate::{inputs, walk};

pub fn run(args: &Check, console: &Console) -> Result<Verdict> {
    let input = Input {
        files: walk::manifests(&args.paths, console),
        previous: walk::manifests(&args.previous, console),
        ..inputs::gather(&args.facts)?
    };
    let report = api::check(&input)?;
    match args.format {
        Format::Json => console.print(&(serde_json::to_string_pretty(&report)? + "\n")),
    }
    let doubtful = report.summary.warnings > 0 || !report.unchecked.is_empty() || report.summary.objects == 0;
    Ok(if report.summary.errors > 0 || (args.strict && doubtful) { Verdict::Fail } else { Verdict::Pass })
}
