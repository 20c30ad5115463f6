//! Terminal output as a person saw it: colours kept, other escape sequences dropped, progress bars at their last state.
//!
//! Every colour becomes one of the theme's, so it is readable in light and dark and needs no inline style.

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

use super::{
    html::Html,
    paint::{Ink, Painted, Span},
};

/// By the terminal's numbering, in which the bits are red, green and blue. White is the ordinary text colour.
const HUES: [&str; 8] = ["tc-grey", "tc-red", "tc-green", "tc-yellow", "tc-blue", "tc-magenta", "tc-cyan", "tc-white"];
const GREY: u8 = 0;
const WHITE: u8 = 7;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pen {
    foreground: Option<u8>,
    background: Option<u8>,
    inverse: bool,
    bold: bool,
    dim: bool,
    italic: bool,
    underline: bool,
}

impl Pen {
    pub fn open_span(self, out: &mut Html) {
        // On a filled background the text takes the page's colour, which contrasts with every hue.
        out.markup("<span class=\"")
            .markup(HUES[usize::from(self.background.or(self.foreground).unwrap_or(WHITE))])
            .markup_if(self.inverse || self.background.is_some(), " tc-fill")
            .markup_if(self.bold, " tc-bold")
            .markup_if(self.dim, " tc-dim")
            .markup_if(self.italic, " tc-italic")
            .markup_if(self.underline, " tc-underline")
            .markup("\">");
    }

    fn apply(&mut self, params: &Params) {
        let mut params = params.iter();
        while let Some([code, details @ ..]) = params.next() {
            // The details of a colour follow after colons or after semicolons.
            let mut details = details.iter().chain(params.by_ref().flatten()).copied();
            match *code {
                0 => *self = Pen::default(),
                1 => self.bold = true,
                2 => self.dim = true,
                3 | 23 => self.italic = *code == 3,
                4 | 24 => self.underline = *code == 4,
                7 | 27 => self.inverse = *code == 7,
                22 => (self.bold, self.dim) = (false, false),
                30..=37 | 90..=97 => self.foreground = Some((code % 10) as u8),
                40..=47 | 100..=107 => self.background = Some((code % 10) as u8),
                38 => self.foreground = extended_hue(&mut details),
                48 => self.background = extended_hue(&mut details),
                58 => _ = extended_hue(&mut details),
                39 => self.foreground = None,
                49 => self.background = None,
                _ => {}
            }
        }
    }
}

/// The nearest hue to a colour of the 256-colour palette (`5;N`) or a true colour (`2;R;G;B`).
fn extended_hue(details: &mut dyn Iterator<Item = u16>) -> Option<u8> {
    let rgb = match (details.next()?, details.next()?.min(255)) {
        (5, index @ 0..16) => return Some(index as u8 % 8),
        (5, index @ 16..232) => [36, 6, 1].map(|step| (index - 16) / step % 6 * 51),
        (5, grey) => [(grey - 232) * 11; 3],
        (_, red) => [red, details.next()?.min(255), details.next()?.min(255)],
    };
    let [red, green, blue] = rgb;
    let (low, high) = (red.min(green).min(blue), red.max(green).max(blue));
    if high - low < 40 {
        return Some(if high < 180 { GREY } else { WHITE });
    }
    let lit = |channel: u16| u8::from(channel * 2 > low + high);
    Some(lit(red) | lit(green) << 1 | lit(blue) << 2)
}

pub fn colour(text: &str) -> Painted {
    if memchr::memchr2(0x1b, b'\r', text.as_bytes()).is_none() {
        return Painted::plain(text.to_owned());
    }
    let mut screen = Screen::default();
    for line in text.split_inclusive('\n') {
        // A parser per line, so that a sequence that was cut short cannot swallow the rest of the output.
        let mut parser = Parser::<DefaultCharAccumulator>::new();
        (screen.line_start, screen.returned) = (screen.painted.text.len(), false);
        line.bytes().for_each(|byte| parser.advance(&mut screen, byte));
        if line.ends_with('\n') {
            screen.painted.text.push('\n');
        }
    }
    screen.painted
}

#[derive(Default)]
struct Screen {
    painted: Painted,
    pen: Pen,
    line_start: usize,
    /// After a carriage return, the next character starts the line again.
    returned: bool,
}

impl Perform for Screen {
    fn print(&mut self, character: char) {
        let Painted { text, spans } = &mut self.painted;
        if std::mem::take(&mut self.returned) {
            text.truncate(self.line_start);
            spans.truncate(spans.partition_point(|span| span.range.start < self.line_start));
        }
        let (start, ink) = (text.len(), Ink::Terminal(self.pen));
        text.push(character);
        match spans.last_mut() {
            Some(last) if last.range.end == start && last.ink == ink => last.range.end = text.len(),
            _ if self.pen != Pen::default() => spans.push(Span { range: start..text.len(), ink }),
            _ => {}
        }
    }

    fn execute(&mut self, control: u8) {
        match control {
            b'\t' | 0 => self.print(char::from(control)),
            b'\r' => self.returned = true,
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _overflowed: bool, action: u8) {
        if action == b'm' && intermediates.is_empty() {
            self.pen.apply(params);
        }
    }
}
