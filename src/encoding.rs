//! Bytes to text, whichever way an editor or a spreadsheet saved them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text, without a byte-order mark and with every line ending as `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let zeros_from =
        |first: usize| bytes.iter().skip(first).step_by(2).filter(|&&b| b == 0).count();
    let encoding = match Encoding::for_bom(bytes) {
        Some((marked, _)) => marked,
        None if zeros_from(1) > bytes.len() / 4 => UTF_16LE,
        None if zeros_from(0) > bytes.len() / 4 => UTF_16BE,
        None if std::str::from_utf8(bytes).is_ok() => UTF_8,
        None => WINDOWS_1252,
    };
    let (text, _) = encoding.decode_with_bom_removal(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}
