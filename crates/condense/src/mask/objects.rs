//! Tells a Secret's `data` from a ConfigMap's in YAML that holds objects of many kinds, as a helm release does.

#[derive(Clone, Default)]
pub struct Objects {
    /// The indent of the current object's keys, once it is known to be no Secret.
    harmless: Option<usize>,
}

impl Objects {
    /// `text` is a line without its indent.
    pub fn follow(&mut self, text: &str, indent: usize) {
        // grep marks what it left out with two dashes.
        let ends = |keys: &mut usize| indent < *keys || indent == *keys && matches!(text.trim_end(), "---" | "--");
        self.harmless.take_if(ends);
        match text.strip_prefix("kind: ").map(|kind| kind.trim_matches([' ', '"', '\''])) {
            Some(kind) if kind.starts_with("Secret") || kind == "List" => self.harmless = None,
            Some(_) => self.harmless = self.harmless.or(Some(indent)),
            None if indent == 0 && text.ends_with(" VALUES:") => self.harmless = Some(0),
            None => {}
        }
    }

    /// An object that has not named its kind yet may be one.
    pub fn may_be_in_a_secret(&self) -> bool {
        self.harmless.is_none()
    }
}
