//! Takes the layout out of printed text.

/// Appends `text` to `source`, keeping each directive on its own line, and a space only where tokens would run
/// together.
pub(crate) fn append(source: &mut String, text: &str) {
    for line in text.lines() {
        if line.starts_with('#') {
            source.extend((!source.is_empty() && !source.ends_with('\n')).then_some('\n'));
            source.push_str(line);
            source.push('\n');
            continue;
        }
        // Every odd piece is a string, since a quotation mark inside a string is always written as an octal escape.
        for (index, piece) in line.split_inclusive('"').enumerate() {
            if index % 2 == 1 {
                source.push_str(piece);
            } else {
                piece.split(' ').for_each(|token| push_token(source, token));
            }
        }
    }
}

fn push_token(source: &mut String, token: &str) {
    let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    if let (Some(last), Some(first)) = (source.chars().next_back(), token.chars().next())
        && ((is_word(last) && is_word(first)) || (last == first && "+->".contains(last)))
    {
        source.push(' ');
    }
    source.push_str(token);
}

#[cfg(test)]
mod tests {
    fn compact(text: &str) -> String {
        let mut source = String::new();
        super::append(&mut source, text);
        source
    }

    #[test]
    fn tokens_stay_apart() {
        assert_eq!(compact("void f() {\n    int a = b - -c;\n    return a;\n}"), "void f(){int a=b- -c;return a;}");
    }

    #[test]
    fn strings_and_directives_are_kept() {
        assert_eq!(compact("f(\"a  b\", c);\n#line 3\n    g();"), "f(\"a  b\",c);\n#line 3\ng();");
    }
}
