//! Weeks in the life of a portal whose data keeps its shape, and goes wrong all the same.

use std::process::Command;

use jhound_testkit::{Dataset, Quirks, Reply, shared_data, skip_without};
use serde_json::json;

use super::{Audited, on_both_databases};
use crate::temp_project::Ran;

impl Audited {
    /// The rule, resource and words of each new finding of an audit that is made so many days from now.
    fn told_on_day(&self, day: u64) -> Vec<String> {
        let mut audit = Command::new("faketime");
        audit.args(["-m", "--exclude-monotonic", "-f", &format!("+{day}d"), env!("CARGO_BIN_EXE_jhound")]);
        audit.args(["audit", "--format", "json", "--no-report"]).current_dir(self.path(""));
        let summary = Ran::of(&mut audit).ends_with(0).json().remove(0);
        let told = summary["new_findings"].as_array().unwrap().iter();
        let spelled = told.map(|it| ["rule", "dataset", "detail"].map(|key| it[key].as_str().unwrap()).join(": "));
        // The day on which it went stale depends on when the test is run.
        let spelled = spelled.map(|it| it.split(": nothing has changed since").next().unwrap().to_owned());
        let mut spelled: Vec<_> = spelled.collect();
        spelled.sort();
        spelled
    }
}

fn can_move_the_clock() -> bool {
    let is_there = Command::new("faketime").arg("--version").output().is_ok();
    if !is_there {
        skip_without("faketime");
    }
    is_there
}

fn rows(count: u64, row: impl Fn(u64) -> serde_json::Value) -> Reply {
    Reply::json(serde_json::to_string(&Vec::from_iter((0..count).map(row))).unwrap())
}

fn trees(week: u64, unit: f64) -> Reply {
    rows(40, |n| json!({"id": n, "height": (4.5 + ((n + week) % 21) as f64) * unit}))
}

/// What each feed gives in a week. All of them change a little every week.
fn publish_week(audited: &Audited, week: u64) {
    let add = |name, reply| audited.portal.add(name, reply);
    let daily = |name: &str, version: u64| {
        let url = audited.portal.serve(&format!("/{name}.json"), rows(3, |n| json!({"id": n + version})));
        let last_year = audited.portal.serve("/last-year.json", rows(3, |n| json!({"id": n})));
        audited.portal.publish(
            Dataset::new(name).with("frequency", "daily").link(name, url).link(&format!("{name}-old"), last_year),
        );
    };
    daily("parking", week.min(2));
    daily("weather", week);
    add("nulls", rows(40, |n| json!({"week": week, "owner": (week < 2).then(|| format!("owner {n}"))})));
    add("trees", trees(week, if week < 3 { 1.0 } else { 100.0 }));
    let date = if week < 5 { format!("2026-03-1{week}") } else { format!("1{week}.03.2026") };
    add("dates", rows(40, |n| json!({"id": n, "counted": date})));
    add("permits", rows([100, 100, 100, 55, 30, 16][week as usize - 1], |n| json!({"id": n + week})));
    let feature = |n: u64| {
        let position = [8.5 + n as f64 / 1000.0, 47.3 + week as f64 / 1000.0];
        let coordinates = if week < 4 { position } else { [position[1], position[0]] };
        json!({"type": "Feature", "properties": {"id": n}, "geometry": {"type": "Point", "coordinates": coordinates}})
    };
    add(
        "benches",
        Reply::json(json!({"type": "FeatureCollection", "features": Vec::from_iter((0..40).map(feature))}).to_string()),
    );
    add(
        "tides",
        rows(40, |n| json!({"gust": (n % 4 < [1, 3][week as usize % 2]).then_some(week), "serial": n + 900 * week})),
    );
}

#[test]
fn six_weeks_tell_each_event_once_in_its_week() {
    if !can_move_the_clock() {
        return;
    }
    let weeks: [&[&str]; 6] = [
        &[],
        &["nulls_jumped: nulls: owner was null, empty or absent in 0% of rows, and is now in 100%"],
        &["stale: parking", "values_jumped: trees: the median of height was 14.5, and is now 1500"],
        &["bounds_moved: benches: the positions lay within [8.50, 47.30, 8.54, 47.30], and now lie within \
           [47.30, 8.50, 47.30, 8.54]; longitude and latitude seem to be swapped"],
        &[
            "dates_respelled: dates: the dates in counted were written as YYYY-MM-DD, and are now written as DD.MM.YYYY",
            "rows_dwindled: permits: the rows have dwindled from 100 to 30",
        ],
        &[],
    ];
    for audited in on_both_databases() {
        audited.configure("keep_runs = 1", "");
        for (week, expected) in (1..).zip(weeks) {
            publish_week(&audited, week);
            assert_eq!(audited.told_on_day(7 * week), expected, "week {week}");
        }

        // Drift ends as a changed shape does.
        assert!(audited.on_db("sql stale --format csv").out.contains("Test Office,parking,P1D"));
        audited.portal.add("trees", trees(7, 1.0));
        for feed in ["/parking.json", "/weather.json"] {
            audited.portal.serve(feed, rows(3, |n| json!({"id": n + 7})));
        }
        assert_eq!(audited.told_on_day(49), [""; 0]);
        let ended = audited.rows("SELECT rule, resolution FROM findings WHERE resolution IS NOT NULL ORDER BY 1");
        assert_eq!(ended, ["nulls_jumped,accepted", "stale,mended", "values_jumped,mended"]);
    }
}

#[test]
fn staleness_goes_by_the_server_the_catalogue_or_the_pace_and_fixes_are_timed() {
    if !can_move_the_clock() {
        return;
    }
    for audited in on_both_databases() {
        let weekly = |name: &str, reply: Reply, catalogued: &str| {
            let url = audited.portal.serve(&format!("/{name}.json"), reply);
            let resource = json!({"id": name, "url": url, "format": "JSON", "last_modified": catalogued});
            audited.portal.publish(Dataset::new(name).with("frequency", "weekly").resource(resource));
        };
        let today = jiff::Timestamp::now().strftime("%a, %d %b %Y %H:%M:%S GMT").to_string();
        weekly(
            "by-server",
            Reply::json("[1]").header("Last-Modified", "Wed, 01 Jan 2020 00:00:00 GMT"),
            "2999-01-01T00:00:00",
        );
        weekly("by-catalogue", Reply::json("[2]"), "2020-01-01T00:00:00");
        weekly("expected", Reply::json("[3]").header("Last-Modified", today), "2020-01-01T00:00:00");
        audited.configure("[[expect]]\ndataset = 'expected'\nmax_age = '36h'", "");
        audited.portal.add("archive", Reply::json("[4]"));
        audited.portal.add("dead", Reply::status(404));
        let told = [0, 1, 2, 3, 7, 8].map(|day| {
            audited.portal.add("undeclared", Reply::json(format!("[{}]", 10 + day.min(3))));
            if day == 3 {
                audited.portal.add("dead", Reply::json("[5]"));
            }
            let stale =
                audited.told_on_day(day).into_iter().filter_map(|it| Some(it.strip_prefix("stale: ")?.to_owned()));
            stale.collect::<Vec<_>>().join(" ")
        });
        assert_eq!(told[..4], ["by-catalogue by-server", "", "expected", ""]);
        assert_eq!(told[4..].concat(), "undeclared");
        let fixes = audited.on_db("sql time-to-fix --format json").json().remove(0);
        assert_eq!((fixes["mended"].as_u64(), fixes["mean_days"].as_f64()), (Some(1), Some(3.0)));
    }
}

#[test]
fn ten_months_of_a_healthy_feed_raise_no_drift() {
    let Some(archive) = shared_data("feed-history.tar.xz").filter(|_| can_move_the_clock()) else { return };
    let audited = on_both_databases().next().unwrap();
    std::fs::create_dir(audited.path("feed")).unwrap();
    Ran::of(Command::new("tar").arg("-xf").arg(archive).current_dir(audited.path("feed"))).ends_with(0);
    let files = walkdir::WalkDir::new(audited.path("feed")).sort_by_file_name().into_iter().map(Result::unwrap);
    let versions: Vec<_> = files.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect();
    assert!(versions.len() > 30);
    for (number, version) in (0..).zip(&versions) {
        audited.portal.add("bikes", Reply::json(std::fs::read(version).unwrap()));
        audited.told_on_day(5 * number);
    }
    assert_eq!(audited.rows("SELECT DISTINCT category FROM findings WHERE category <> 'quality'"), ["change"]);
}

#[test]
fn no_figure_of_private_data_is_stored_or_told() {
    for (top, is_private) in [("token_file = 'token'", true), ("no_values = true", false)] {
        let audited = on_both_databases().next().unwrap();
        audited.configure(top, "");
        audited.write("token", "s3cret");
        audited.portal.set_quirks(Quirks { token: Some("s3cret".into()), ..Quirks::default() });
        for salary in [73_737.5, 73_737.5 * 100.0] {
            let staff =
                rows(20, |n| json!({"id": n, "salary": salary, "lon": 13.131, "lat": 52.525, "born": "1971-07-17"}));
            let dataset = Dataset::new("staff").link("staff", audited.portal.serve("/staff.json", staff));
            audited.portal.publish(if is_private { dataset.private() } else { dataset });
            audited.run("audit").ends_with(0);
        }
        assert_eq!(audited.rows("SELECT count(*) FROM documents"), ["2"]);
        assert_eq!(audited.rows("SELECT rule FROM findings WHERE category = 'drift'"), [""; 0]);
        let stored = audited.all_text_of("jhound.db");
        assert!(["7373", "7374", "13.13", "52.52", "1971-07"].iter().all(|figure| !stored.contains(figure)), "{top}");
    }
}

#[test]
fn diff_shows_drift_between_two_files() {
    let audited = on_both_databases().next().unwrap();
    let heights =
        |unit: f64| json!(Vec::from_iter((10..21).map(|n| json!({"height": f64::from(n) * unit})))).to_string();
    audited.write("old.json", heights(0.5)).write("new.json", heights(50.5));
    let out = audited.run("diff old.json new.json --fail-on breaking").ends_with(0).out;
    assert!(out.contains("drift") && out.contains("the median of height was 7.5, and is now 757.5"), "{out}");
    let line = audited.run("diff old.json new.json --fail-on any --format json").ends_with(1).json().remove(0);
    let expected = json!({
        "member": null, "change": "values_jumped", "path": "height", "old_value": "7.5", "new_value": "757.5", "breaking": false
    });
    assert_eq!(line, expected);
}
