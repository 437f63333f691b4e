//! Splits assembly text into statements. As for `spirv-as`, line breaks mean nothing.

use crate::structured::marker;

/// `%name = Word operands...`. Any statement may have a name, by which a test finds it.
pub(crate) struct Statement<'a> {
    pub name: Option<&'a str>,
    pub word: &'a str,
    pub operands: Vec<&'a str>,
}

pub(crate) fn parse(text: &str) -> Vec<Statement<'_>> {
    let mut statements: Vec<Statement<'_>> = Vec::new();
    let (mut tokens, mut name) = (tokens(text).peekable(), None);
    while let Some(token) = tokens.next() {
        if tokens.next_if_eq(&"=").is_some() {
            name = Some(token);
        } else if token.starts_with("Op") || marker(token).is_some() {
            statements.push(Statement { name: name.take(), word: token, operands: Vec::new() });
        } else {
            statements.last_mut().expect("the text starts with an instruction").operands.push(token);
        }
    }
    statements
}

/// Words, and strings with their quotes. Strings have no escapes.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let length = match text.strip_prefix('"') {
            Some(rest) => rest.find('"').expect("the string is closed") + 2,
            None => text.find(char::is_whitespace).unwrap_or(text.len()),
        };
        let token;
        (token, text) = text.split_at(length);
        (length > 0).then_some(token)
    })
}
