//! Keeps a guest's text from commanding a terminal.

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

/// Text for wasmpi's own messages, with control characters written out.
pub fn plain(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if character.is_control() && character != '\n' {
            shown.extend(character.escape_default())
        } else {
            shown.push(character)
        }
    }
    shown
}

/// The text and colours in the bytes. The result is written afresh from what was understood, so
/// a sequence cannot slip through in pieces.
pub fn harmless(bytes: &[u8]) -> String {
    let (mut parser, mut kept) = (Parser::<DefaultCharAccumulator>::new(), Kept(String::new()));
    bytes.iter().for_each(|&byte| parser.advance(&mut kept, byte));
    kept.0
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
        ];
        for (written, shown) in cases {
            assert_eq!(harmless(written.as_bytes()), shown);
        }
    }
}
