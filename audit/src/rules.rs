//! The table of the audit's rules: what each is called, how grave it is, and when it holds.
//!
//! The rules that a single document may break are the analyzer's, and [`QUALITY`] takes them all in.

use jhound_analyzer::Severity::{self, Error, Warning};

use crate::Category;

/// One way in which a run may find fault.
#[derive(Debug, Clone, Copy)]
pub struct Rule<Thresholds = ()> {
    /// The name that its findings are filed under.
    pub category: Category,
    /// How grave its findings are at most.
    pub severity: Severity,
    /// When it holds.
    pub thresholds: Thresholds,
}

/// The verdict is `broken`. The finding is named after the cause.
pub const BROKEN: Rule = rule(Category::Broken, Error, ());
/// The verdict stays `unknown`. The finding is named after the latest cause.
pub const UNREACHABLE: Rule<Lasting> = rule(Category::Unreachable, Error, Lasting { runs: 3 });
/// A host does not answer.
pub const HOST_DOWN: Rule<Outage> = rule(Category::Host, Error, Outage { unconnected: 2, failed: 3, runs: 3 });
/// A usable document breaks a rule of the analyzer. An error is kept for what makes a resource useless to its readers.
pub const QUALITY: Rule = rule(Category::Quality, Warning, ());
/// A document changed in a way that breaks its readers. The finding is named after the change.
pub const BREAKING_CHANGE: Rule = rule(Category::Change, Error, ());

/// How long a doubt must last before it is a finding.
#[derive(Debug, Clone, Copy)]
pub struct Lasting {
    /// Runs in a row. Servers fail now and then, and one or two bad moments are not worth an alarm.
    pub runs: u64,
}

/// When a host on which nothing answered is down.
#[derive(Debug, Clone, Copy)]
pub struct Outage {
    /// Resources that could not connect. No address is to blame for that, so few are enough.
    pub unconnected: usize,
    /// Resources that failed in any way. Fewer may be a few bad addresses.
    pub failed: usize,
    /// Runs in a row before it is more than a warning, for the reason given at [`Lasting::runs`].
    pub runs: u64,
}

const fn rule<Thresholds>(category: Category, severity: Severity, thresholds: Thresholds) -> Rule<Thresholds> {
    Rule { category, severity, thresholds }
}
