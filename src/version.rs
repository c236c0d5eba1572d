//! One version of a file, a zip or a folder, profiled in order to be compared with another.

use std::path::Path;

use jhound_analyzer::{Options, Profile};
use jhound_audit::{Documents, gate, precedents_in};
use jhound_pipeline::{FetchError, Fetching, profile_without};
use jhound_reports::human::plural;

use crate::{exit, source::Sources};

/// The profiles of what an argument names. It complains of each that it cannot read whole.
///
/// The `earlier` version settles what this one leaves open.
pub fn read_version(
    argument: &Path,
    fetching: &Fetching,
    options: &Options,
    earlier: &Documents,
) -> anyhow::Result<Documents> {
    let inside = |name: &str| Path::new(name).strip_prefix(argument).unwrap_or(name.as_ref()).display().to_string();
    let mut all = Documents::new();
    let mut add = |name: &str, result: Result<Profile, String>| {
        if let Some(gap) = result.as_ref().map_or_else(|error| Some(error.clone()), |it| gap_in(it, options)) {
            exit::complain(format_args!("{name}: {gap}"));
        }
        if let Some(part) = result.as_ref().ok().and_then(gate::of_a_part) {
            exit::complain(format_args!("{name}: {}: {}", part.rule, part.detail));
        }
        all.insert(inside(name), result.ok());
    };
    for source in Sources::find(&[argument], fetching)?.whole()? {
        let name = source.name().into_owned();
        let secrets = source.secrets();
        match source.fetch(options) {
            Ok(input) => {
                for outcome in profile_without(&secrets, input, options, precedents_in(earlier, &inside(&name))) {
                    add(&outcome.source, outcome.result.map_err(|error| error.to_string()));
                }
            }
            Err(FetchError::Unavailable(fault)) => add(&name, Err(fault.detail)),
            Err(FetchError::Local(ours)) => add(&name, Err(ours.to_string())),
        }
    }
    Ok(all)
}

fn gap_in(profile: &Profile, options: &Options) -> Option<String> {
    if profile.malformed_lines > 0 {
        return Some(format!("skipped {}", plural(profile.malformed_lines, "malformed line")));
    }
    let limit = options.max_paths;
    profile.max_paths_met.then(|| format!("only the first {limit} paths were compared; raise --max-paths"))
}
