//! Keeps a guest's text from commanding a terminal.

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

/// An escape sequence ends here or at a newline, so that an unfinished one hides little.
const MAX_SEQUENCE_BYTES: usize = 1024;

/// Keeps the text and colours of one stream. The result is written afresh from what was understood,
/// so a sequence cannot slip through in pieces.
#[derive(Default)]
pub struct Filter {
    parser: Parser<DefaultCharAccumulator>,
    swallowed_bytes: usize,
}

impl Filter {
    pub fn pass(&mut self, bytes: &[u8]) -> String {
        let mut kept = Kept(String::new());
        for &byte in bytes {
            if byte == b'\n' || self.swallowed_bytes > MAX_SEQUENCE_BYTES {
                (self.parser, self.swallowed_bytes) = Default::default();
            }
            let length = kept.0.len();
            self.parser.advance(&mut kept, byte);
            let is_swallowed = kept.0.len() == length;
            self.swallowed_bytes = if is_swallowed { self.swallowed_bytes + 1 } else { 0 };
        }
        kept.0
    }
}

struct Kept(String);

impl Perform for Kept {
    fn print(&mut self, character: char) {
        if !character.is_control() {
            self.0.push(character);
        }
    }

    fn execute(&mut self, byte: u8) {
        if matches!(byte, b'\n' | b'\r' | b'\t') {
            self.0.push(byte.into());
        }
    }

    fn csi_dispatch(
        &mut self,
        parameters: &Params,
        intermediates: &[u8],
        ignore: bool,
        action: u8,
    ) {
        if action == b'm' && intermediates.is_empty() && !ignore {
            let joined =
                |parts: &[u16]| parts.iter().map(u16::to_string).collect::<Vec<_>>().join(":");
            self.0 +=
                &format!("\x1b[{}m", parameters.iter().map(joined).collect::<Vec<_>>().join(";"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_and_colours_stay() {
        let cases = [
            ("é\tb\r\n", "é\tb\r\n"),
            ("\x1b[1;38:5:9mred\x1b[0m", "\x1b[1;38:5:9mred\x1b[0m"),
            ("a\x1b]52;c;ZXZpbA==\x07b", "ab"),
            ("a\x1b[2J\x1b[6n\x1b[>4;2m\x1bcb\x07\x08", "ab"),
            ("a\u{9b}2Jb", "a2Jb"),
            ("a\x1b[", "a"),
            ("a\x1b]0;never ended\nb", "a\nb"),
        ];
        for (written, shown) in cases {
            assert_eq!(Filter::default().pass(written.as_bytes()), shown);
            let mut filter = Filter::default();
            let in_pieces: String = written.bytes().map(|byte| filter.pass(&[byte])).collect();
            assert_eq!(in_pieces, shown);
        }
    }
}
