//! Makes a guest's text safe to show.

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

/// The same for a name that a guest chose, which must not pass for a line of ours.
pub fn one_line(text: &str) -> String {
    const MAX_CHARACTERS: usize = 200;
    plain(&text.chars().take(MAX_CHARACTERS).collect::<String>()).replace('\n', "\\n")
}
