//! A finding as a compiler would show it.

use super::{Finding, Label};
use crate::Frame;
use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use std::ops::Range;

const SHOWN_LABELS: usize = 8;
const WIDTH: usize = 100;

/// The text of a line without the space around it.
fn span_of(source: &str, line: u32) -> Option<Range<usize>> {
    let mut lines = source.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)? as usize).map(str::len).sum();
    let text = lines.next()?;
    let start = start + text.len() - text.trim_start().len();
    Some(start..start + text.trim().len()).filter(|span| !span.is_empty())
}

fn wrapped(text: &str) -> String {
    textwrap::fill(text, WIDTH - "   = help: ".len())
}

impl Finding {
    /// `source_of` gives the text of a file, if it may be shown.
    pub fn render(&self, source_of: &dyn Fn(&str) -> Option<String>, has_colour: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = annotate_snippets::Group::with_title(
            level.primary_title(&self.message).id(self.code.name()),
        );
        let mut snippets: Vec<(&str, String, Vec<_>)> = Vec::new();
        let mut unquoted = Vec::new();
        for (index, Label { ranks, place, text }) in
            self.labels.iter().take(SHOWN_LABELS).enumerate()
        {
            let text = format!("{ranks} {text}");
            let quote = |place: &'_ Frame| {
                let source = source_of(place.file.as_deref()?)?;
                span_of(&source, place.line?).map(|span| (source, span))
            };
            let (Some(Frame { file: Some(file), .. }), Some((source, span))) =
                (place, place.as_ref().and_then(quote))
            else {
                unquoted.push((place, text));
                continue;
            };
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            match snippets.iter_mut().find(|(other, ..)| other == file) {
                Some((.., annotations)) => annotations.push(kind.span(span).label(text)),
                None => snippets.push((file, source, vec![kind.span(span).label(text)])),
            }
        }
        for (file, source, annotations) in snippets {
            group = group.element(Snippet::source(source).path(file).annotations(annotations));
        }
        for (place, mut text) in unquoted {
            match place {
                Some(Frame { file: Some(file), line: Some(line), .. }) => {
                    group = group.element(Origin::path(file).line(*line as usize));
                }
                Some(Frame { function, .. }) => text += &format!(", in {function}"),
                None => {}
            }
            group = group.element(Level::NOTE.no_name().message(text));
        }
        let is_repeated =
            self.ranks.0.iter().any(|rank| {
                self.labels.iter().all(|label| label.ranks.0.binary_search(rank).is_err())
            });
        let repeated = is_repeated.then(|| format!("this happens on {}", self.ranks));
        let hidden = self
            .labels
            .len()
            .checked_sub(SHOWN_LABELS + 1)
            .map(|more| format!("and {} more places", more + 1));
        for note in hidden.iter().chain(&repeated).chain(&self.notes) {
            group = group.element(Level::NOTE.message(wrapped(note)));
        }
        group = group.element(Level::HELP.message(wrapped(self.explanation)));
        group = group.elements(
            self.reproduce.iter().map(|command| Level::NOTE.with_name("again").message(command)),
        );
        let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group]) + "\n"
    }
}
