//! Bytes to text, whichever way an editor or a spreadsheet saved them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// The detector leans to the code page of a country. With none, it takes `£5` for Polish.
const WESTERN: Option<&[u8]> = Some(b"uk");

/// The text, without a byte-order mark and with every line ending as `\n`.
pub fn decode(bytes: &[u8]) -> String {
    text_and_encoding(bytes).0
}

/// The same, with the encoding that it was read in.
pub fn text_and_encoding(bytes: &[u8]) -> (String, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // Format 1 allows UTF-16 with no mark, which the detector does not know.
    let zeros = bytes.iter().enumerate().filter(|(_, byte)| **byte == 0).map(|(at, _)| at % 2);
    let unmarked = zeros.map(|parity| [UTF_16BE, UTF_16LE][parity]).nth(bytes.len() / 8);
    let (text, encoding, _) =
        unmarked.unwrap_or(detector.guess(WESTERN, Utf8Detection::Allow)).decode(bytes);
    // DOS programs end a file with control-Z, and some others add a mark to one that has its own.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    (text.replace("\r\n", "\n").replace('\r', "\n"), encoding)
}
