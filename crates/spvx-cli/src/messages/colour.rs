//! Colours a rendered message. The stream that it is written to drops the colours where they are not wanted.

use anstyle::{AnsiColor, Style};

use super::Severity;

const GUTTER: Style = AnsiColor::Blue.on_default().bold();
const BOLD: Style = Style::new().bold();

pub fn style(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::Green,
    };
    colour.on_default().bold()
}

pub fn paint(rendered: &str, severity: Severity) -> String {
    let (accent, mut lines) = (style(severity), rendered.lines());
    let heading = lines.next().unwrap_or("");
    let (label, text) = heading.split_at(heading.find(':').unwrap_or(0));
    let mut painted = format!("{accent}{label}{accent:#}{BOLD}{text}{BOLD:#}\n");
    for line in lines {
        let (gutter, rest) = line.split_at(line.find(['│', '─', '=']).map_or(0, |at| line.ceil_char_boundary(at + 1)));
        let is_marker = gutter.trim_start() == "│" && rest.trim_start().starts_with('^');
        let style = if is_marker { accent } else { Style::new() };
        painted += &format!("{GUTTER}{gutter}{GUTTER:#}{style}{rest}{style:#}\n");
    }
    painted
}
