//! When an audit that keeps running does its work.

use std::{env, str::FromStr, time::Duration};

use croner::Cron;
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};
use serde::{Deserialize, Serialize};

use crate::exit;

/// A cron pattern that is met at some time to come.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Schedule(Box<Cron>);

impl Schedule {
    /// The first time after now. Times that pass during an audit are skipped.
    pub fn next(&self) -> Option<ZonedDateTime> {
        self.0.find_next_occurrence(&ZonedDateTime::now(), false).ok()
    }
}

/// Refuses a `TZ` that names no zone, which the clock would take for UTC.
pub fn check_time_zone() -> anyhow::Result<()> {
    match env::var_os("TZ") {
        Some(name) if TimeZone::try_system().is_err() => Err(exit::usage(format_args!(
            "TZ is {name:?}, which is no time zone that this machine knows; \
             give a name such as Europe/Zurich, and check that tzdata is installed"
        ))),
        _ => Ok(()),
    }
}

/// Looks at the clock now and then, since a timer stands still while its machine sleeps.
pub async fn sleep_until(time: Timestamp) {
    while let Ok(left) = Duration::try_from(time.duration_since(Timestamp::now())) {
        tokio::time::sleep(left.clamp(Duration::from_millis(1), Duration::from_secs(60))).await;
    }
}

impl FromStr for Schedule {
    type Err = String;

    fn from_str(pattern: &str) -> Result<Self, String> {
        let wrong = |why: &str| format!("{}; \"0 6 * * MON\" is six o'clock each Monday", why.trim_end_matches('.'));
        let schedule = Self(Box::new(pattern.parse::<Cron>().map_err(|error| wrong(&error.to_string()))?));
        schedule.next().map(|_| schedule).ok_or_else(|| wrong("that time never comes"))
    }
}

impl TryFrom<String> for Schedule {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        pattern.parse()
    }
}

impl From<Schedule> for String {
    fn from(schedule: Schedule) -> Self {
        schedule.0.as_str().into()
    }
}
