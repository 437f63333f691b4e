//! `layout(...)` qualifiers.

use crate::Printer;

/// Writes `layout(...) ` around the items that are added, if any are.
#[derive(Default)]
pub(crate) struct Layout {
    is_open: bool,
}

impl Layout {
    #[inline]
    pub fn word(&mut self, p: &mut Printer<'_>, word: &str) {
        if std::mem::replace(&mut self.is_open, true) {
            p.put(", ")
        } else {
            p.put("layout(")
        }
        p.put(word);
    }

    pub fn number(&mut self, p: &mut Printer<'_>, name: &str, number: Option<u32>) {
        if let Some(number) = number {
            self.word(p, name);
            p.put(" = ");
            p.number(number);
        }
    }

    pub fn close(self, p: &mut Printer<'_>) {
        p.put_if(self.is_open, ") ");
    }

    /// Ends a declaration that has nothing but its layout, such as `layout(triangles) in;`.
    pub fn declare(self, p: &mut Printer<'_>, direction: &str) {
        if self.is_open {
            self.close(p);
            p.put(direction);
            p.put(";\n");
        }
    }
}
