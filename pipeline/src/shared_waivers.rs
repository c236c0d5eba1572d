//! A waiver that holds for several portals need match a finding in only one of them.

use std::collections::BTreeMap;

use crate::Target;

/// For each subject that is waived in several portals, how many of them might still match it.
pub(crate) struct SharedWaivers(BTreeMap<String, usize>);

impl SharedWaivers {
    pub(crate) fn of(targets: &[Target]) -> Self {
        let mut portals = BTreeMap::new();
        for waiver in targets.iter().flat_map(|target| target.rules.iter().flat_map(|rules| &rules.waivers)) {
            *portals.entry(waiver.subject.to_string()).or_default() += 1;
        }
        portals.retain(|_, count| *count > 1);
        Self(portals)
    }

    /// Takes the shared ones out of a portal's unmatched waivers.
    pub(crate) fn hold_back(&mut self, unmatched: &mut Vec<String>) {
        unmatched.retain(|subject| match self.0.get_mut(subject) {
            Some(portals) => {
                *portals = portals.saturating_sub(1);
                false
            }
            None => true,
        });
    }

    /// Those that every portal has left unmatched.
    pub(crate) fn unmatched(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|&(_, &portals)| portals == 0).map(|(subject, _)| subject)
    }
}
