//! The line by which spvx knows a file as its own work, unchanged since it was written.

/// How a kind of file carries the line.
#[derive(Clone, Copy)]
pub enum Seal {
    Source,
    Json,
    Roff,
}

impl Seal {
    fn line(self, checksum: u32) -> String {
        match self {
            Self::Source => format!("// Written by spvx, checksum {checksum:08x}."),
            Self::Json => format!("  \"written_by\": \"spvx, checksum {checksum:08x}\","),
            Self::Roff => format!(".\\\" Written by spvx, checksum {checksum:08x}."),
        }
    }

    /// Where the line goes among `count` others. In source it comes last, so that it moves no line number.
    fn position(self, count: usize) -> usize {
        match self {
            Self::Json => count.min(1),
            Self::Source | Self::Roff => count,
        }
    }

    pub fn apply(self, text: &str) -> String {
        let mut lines: Vec<_> = text.lines().collect();
        let line = self.line(checksum(&lines));
        lines.insert(self.position(lines.len()), &line);
        lines.join("\n") + "\n"
    }

    /// Whether `text` has a seal that matches the rest. Line endings do not count, since version control may change
    /// them.
    pub fn is_intact(self, text: &str) -> bool {
        let mut lines: Vec<_> = text.lines().collect();
        let Some(others) = lines.len().checked_sub(1) else { return false };
        let line = lines.remove(self.position(others));
        line == self.line(checksum(&lines))
    }
}

fn checksum(lines: &[&str]) -> u32 {
    crc32fast::hash(lines.join("\n").as_bytes())
}
