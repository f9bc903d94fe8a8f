//! Lines of ours at the end of a user's file, between two marks.

pub struct Block {
    pub start: &'static str,
    pub end: &'static str,
}

impl Block {
    /// `text` with `lines` in place of any earlier ones of ours.
    pub fn added_to(&self, text: &str, lines: &str) -> String {
        let text = self.removed_from(text);
        format!("{text}{}{}{lines}{}", if text.is_empty() { "" } else { "\n" }, self.start, self.end)
    }

    pub fn removed_from(&self, text: &str) -> String {
        let parts = text.split_once(self.start).and_then(|(before, rest)| Some((before, rest.split_once(self.end)?.1)));
        let Some((before, after)) = parts else { return text.to_owned() };
        // The newline before the block is ours too, unless the user's last line now needs it.
        let is_ours = after.is_empty() || after.starts_with('\n') || before.ends_with("\n\n");
        let after = if before.is_empty() { after.strip_prefix('\n').unwrap_or(after) } else { after };
        format!("{}{after}", before.strip_suffix('\n').filter(|_| is_ours).unwrap_or(before))
    }
}
