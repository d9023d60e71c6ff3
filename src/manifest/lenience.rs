//! Kubernetes takes a few things that the YAML specification, and so our parser, forbids.

use granit_parser::ErrorKind;

use super::lines::{after, before, line_end, line_start};
use super::syntax::{Cause, Failure};
use super::tree::skim;

/// Each slip costs another pass over the document, so both the passes and what they read are bounded.
const MOST_SLIPS: usize = 100;
const MOST_BYTES_REREAD: usize = 32 << 20;

/// The text with those slips blanked out, and every offset as it was. `None` if it has none.
pub fn tolerate(text: &str, failure: &Failure) -> Option<String> {
    let mut mended = text.to_owned();
    blank_slip(&mut mended, failure)?;
    for _ in 0..MOST_SLIPS.min(MOST_BYTES_REREAD / text.len().max(1)) {
        if skim(&mended).err().and_then(|failure| blank_slip(&mut mended, &failure)).is_none() {
            break;
        }
    }
    Some(mended)
}

fn blank_slip(text: &mut String, failure: &Failure) -> Option<()> {
    let Failure::Syntax { offset, cause: cause @ Cause::Parser(kind) } = failure else { return None };
    let offset = cause.true_offset(text, *offset);
    let slip = if matches!(kind, ErrorKind::CommentNotSeparated) {
        Some(offset..line_end(text, offset)).filter(|_| after(text, offset).starts_with('#'))?
    } else {
        let start = line_start(text, offset);
        let line = after(text, start);
        let indentation = before(line, line.len() - line.trim_start_matches([' ', '\t']).len());
        let is_slip = indentation.contains('\t') && ends_inside_brackets(before(text, start));
        is_slip.then_some(start..start + indentation.len())?
    };
    text.replace_range(slip.clone(), &" ".repeat(slip.len()));
    Some(())
}

fn ends_inside_brackets(text: &str) -> bool {
    matches!(
        skim(text),
        Err(Failure::Syntax { cause: Cause::Parser(ErrorKind::UnclosedFlowCollection { .. }), .. })
    )
}
