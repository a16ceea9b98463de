//! Writes the words of a command that the user is meant to paste into a shell, and names that shell's
//! keys.

use os_display::Quotable;
use std::ffi::OsStr;

/// The keys that end standard input in a terminal.
pub(super) const END_OF_INPUT: &str = if cfg!(windows) {
    "Ctrl+Z and Enter"
} else {
    "Ctrl+D"
};

/// Returns `word` in the double quotes that cmd.exe and PowerShell both understand, unless either would
/// change it there. cmd.exe has no single quotes.
fn quoted_for_windows(word: &OsStr) -> Option<String> {
    let is_special =
        |letter: char| letter.is_control() || "\"\u{201c}\u{201d}\u{201e}$`%".contains(letter);
    let text = word
        .to_str()
        .filter(|text| !text.contains(is_special) && !text.ends_with('\\'))?;
    Some(format!("\"{text}\""))
}

/// Quotes `word` so that a shell passes it on unchanged. On Windows, the few words that cannot be quoted
/// for both shells are quoted for PowerShell.
pub(super) fn quoted(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    let for_windows = cfg!(windows).then(|| quoted_for_windows(word)).flatten();
    for_windows.unwrap_or_else(|| word.quote().to_string())
}

/// Quotes `word` only if a shell might change it. `os_display`'s own test does not know cmd.exe's `^` and `%`.
pub(super) fn quoted_if_needed(word: &OsStr) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./=:,+".contains(byte);
    match word.to_str() {
        Some(text) if !text.is_empty() && text.as_bytes().iter().all(is_plain) => text.into(),
        _ => quoted(word),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_word_gets_double_quotes_unless_a_shell_would_expand_it() {
        let quoted = |word: &str| quoted_for_windows(word.as_ref());
        assert_eq!(
            quoted(r"C:\my soups\it's 2^40 & more.rle").unwrap(),
            r#""C:\my soups\it's 2^40 & more.rle""#
        );
        assert_eq!(
            ["$HOME", "%TEMP%", "a\"b", "a`n", "folder\\"].map(quoted),
            [const { None }; 5]
        );
    }
}
