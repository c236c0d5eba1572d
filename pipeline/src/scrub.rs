//! Profiles of answers that quote their own request, as a link to the next page or a complaint about a key does.

use jhound_analyzer::{Error, Input, Options, Outcome, Precedents, Profile};
use jhound_crawler::Secrets;
use serde_json::Value;

/// The members of a profile that name fields. They must stay as they are, for one version to be compared with the next.
const NAMES: [&str; 3] = ["path", "name", "rows_path"];

/// Profiles an input as [`Input::profiles_after`] does, with the secrets of its address taken out of all that is quoted.
pub fn profile_without(
    secrets: &Secrets,
    input: Input,
    options: &Options,
    precedents: Precedents,
) -> impl Iterator<Item = Outcome<Profile>> {
    input.profiles_after(options, precedents).map(|mut outcome| {
        match &mut outcome.result {
            _ if secrets.is_empty() => {}
            Ok(profile) => scrub_profile(secrets, profile),
            Err(Error::Document(failure)) => {
                failure.detail = secrets.scrub(&failure.detail);
                failure.excerpt = failure.excerpt.as_deref().map(|excerpt| secrets.scrub(excerpt));
            }
            Err(_) => {}
        }
        outcome
    })
}

/// Goes by way of JSON, so that no member that quotes the data can be forgotten.
fn scrub_profile(secrets: &Secrets, profile: &mut Profile) {
    let quoting = serde_json::to_value(&*profile).expect("a profile is plain data");
    let mut scrubbed = quoting.clone();
    scrub_strings(secrets, &mut scrubbed);
    // This fails only where the secret is one of the profile's own words, such as `object`.
    if scrubbed != quoting
        && let Ok(scrubbed) = serde_json::from_value(scrubbed)
    {
        *profile = scrubbed;
    }
}

fn scrub_strings(secrets: &Secrets, value: &mut Value) {
    match value {
        Value::String(text) => *text = secrets.scrub(text),
        Value::Array(items) => items.iter_mut().for_each(|item| scrub_strings(secrets, item)),
        Value::Object(members) => {
            for (_, member) in members.iter_mut().filter(|(key, _)| !NAMES.contains(&key.as_str())) {
                scrub_strings(secrets, member);
            }
        }
        _ => {}
    }
}
