//! An inspection as one HTML page, with no script. Text from the module stands only between tags, escaped.

use std::fmt::{self, Display, Formatter};

use html_escape::encode_text;
use rustc_hash::FxHashSet;

use super::{Function, Inspection, drawing, text};

pub(super) struct Page<'a> {
    pub inspection: &'a Inspection,
    pub title: &'a str,
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (Inspection { listing, functions, translations }, title) = (self.inspection, encode_text(self.title));
        write!(
            f,
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{}</style>
<svg class="markers"><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0L8 4L0 8z"/></marker></svg>
<header><h1>{title}</h1><nav>"#,
            include_str!("page.css")
        )?;
        for (number, function) in functions.iter().enumerate() {
            write!(f, r##"<a href="#f{number}">{}</a> "##, encode_text(&function.name))?;
        }
        writeln!(f, r##"<a href="#disassembly">Disassembly</a></nav></header>"##)?;

        writeln!(f, "<main>")?;
        for (number, function) in functions.iter().enumerate() {
            writeln!(f, r#"<h2 id="f{number}">Function {}</h2>"#, encode_text(&function.name))?;
            self.function(f, function)?;
        }
        write!(f, r#"<h2 id="disassembly">Disassembly, with word offsets</h2><pre>"#)?;
        let labels: FxHashSet<_> =
            functions.iter().flat_map(|found| &found.blocks).map(|block| block.lines.start).collect();
        for (index, instruction) in listing.iter().enumerate() {
            let line = instruction.to_string();
            if labels.contains(&index) {
                writeln!(f, r#"<b id="w{}">{}</b>"#, instruction.offset, encode_text(&line))?;
            } else {
                writeln!(f, "{}", encode_text(&line))?;
            }
        }
        writeln!(f, "</pre></main>\n<aside>")?;
        for found in translations {
            writeln!(f, "<h2>{}</h2><pre>{}</pre>", encode_text(&found.title), encode_text(&found.text))?;
        }
        if translations.is_empty() {
            writeln!(f, "<p>The module has no entry point to translate.</p>")?;
        }
        writeln!(f, "</aside>\n</html>")
    }
}

impl Page<'_> {
    fn function(&self, f: &mut Formatter<'_>, function: &Function) -> fmt::Result {
        let is_drawn = drawing::can_draw(function);
        if is_drawn {
            write!(f, "<figure>")?;
            drawing::draw(f, self.inspection, function)?;
            writeln!(f, "</figure>")?;
        } else if !function.blocks.is_empty() {
            writeln!(
                f,
                "<p>Its graph of {} blocks is too large to draw here. Graphviz can draw the DOT form.</p>",
                function.blocks.len()
            )?;
        }
        write!(f, r#"<div class="facts">"#)?;
        for section in (!is_drawn).then(|| text::control_flow(function)).iter().chain(&function.sections) {
            writeln!(
                f,
                "<section><h3>{}</h3><pre>{}</pre></section>",
                section.title,
                encode_text(&section.to_string())
            )?;
        }
        writeln!(f, "</div>")
    }
}
