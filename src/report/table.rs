//! Columns that line up.

use anstyle::Style;

use super::style::paint;

/// A longer cell pushes the rest of its own row aside, instead of widening every row.
const WIDEST_COLUMN: usize = 56;

pub type Cell = (Style, String);

pub fn table<const COLUMNS: usize>(indent: &str, rows: &[[Cell; COLUMNS]]) -> String {
    let mut widths = [0; COLUMNS];
    for row in rows {
        for (width, (_, text)) in widths.iter_mut().zip(row) {
            let own = text.chars().count();
            if own <= WIDEST_COLUMN {
                *width = own.max(*width);
            }
        }
    }
    let mut out = String::new();
    for row in rows {
        out.push_str(indent);
        let mut gap = 0;
        for (width, (style, text)) in widths.iter().zip(row) {
            if !text.is_empty() {
                out.extend(std::iter::repeat_n(' ', gap));
                out.push_str(&paint(*style, text));
                gap = 0;
            }
            if *width > 0 || !text.is_empty() {
                gap += width.saturating_sub(text.chars().count()) + 2;
            }
        }
        out.push('\n');
    }
    out
}
