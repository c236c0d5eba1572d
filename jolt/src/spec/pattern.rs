//! Keys with stars in them.

use std::ops::Range;

/// Text between stars. Each star takes one character or more, and as few as it can.
pub struct Pattern {
    prefix: String,
    middles: Vec<String>,
    suffix: String,
}

impl Pattern {
    /// From the text round the stars, of which there is at least one.
    pub fn new(parts: impl IntoIterator<Item = String>) -> Self {
        let mut parts = parts.into_iter();
        let prefix = parts.next().unwrap_or_default();
        let mut middles = parts.collect::<Vec<_>>();
        Self { prefix, suffix: middles.pop().unwrap_or_default(), middles }
    }

    pub fn stars(&self) -> usize {
        self.middles.len() + 1
    }

    pub fn spelling(&self) -> String {
        let middles: String = self.middles.iter().flat_map(|middle| [middle, "*"]).collect();
        format!("{}*{middles}{}", self.prefix, self.suffix)
    }

    pub fn matches(&self, key: &str) -> bool {
        self.capture(key, |_| ()).is_some()
    }

    /// Tells `found` what each star takes, for as long as the key fits.
    ///
    /// Putting each middle as early as it will go leaves the most room for the rest, so there is never a reason to
    /// go back, and the time is linear.
    pub fn capture(&self, key: &str, mut found: impl FnMut(Range<usize>)) -> Option<()> {
        let mut rest = key.strip_prefix(&self.prefix)?.strip_suffix(&self.suffix)?;
        let mut start = self.prefix.len();
        for middle in &self.middles {
            let least = rest.chars().next()?.len_utf8();
            let taken = least + rest.get(least..).filter(|rest| rest.len() > middle.len())?.find(middle)?;
            found(start..start + taken);
            start += taken + middle.len();
            rest = &rest[taken + middle.len()..];
        }
        (!rest.is_empty()).then(|| found(start..start + rest.len()))
    }
}
