//! Writes tables of results, such as censuses and timings, as CSV.

use crate::{Error, Result};
use std::io::Write;

/// Writes a row of column names, and then the rows.
pub(crate) fn write_csv<const COLUMNS: usize>(
    output: &mut dyn Write,
    names: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> Result<()> {
    let mut writer = csv::Writer::from_writer(output);
    for row in std::iter::once(names.map(String::from)).chain(rows) {
        writer
            .write_record(row)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => Error::from_write(error),
                other => unreachable!("every row has the same number of fields: {other:?}"),
            })?;
    }
    writer.flush().map_err(Error::from_write)
}

/// Formats a value as a field, which is empty if the value is missing.
pub(crate) fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Formats a user's text as a field. Text that a spreadsheet would take for a formula gets an
/// apostrophe before it.
pub(crate) fn as_text(text: &str) -> String {
    let is_like_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_like_formula { "'" } else { "" })
}
