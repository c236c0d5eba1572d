//! The life of findings, and the rules against false alarms.

use jhound_analyzer::Options;
use jhound_audit::{Subject, Waiver};
use jhound_model::{Cause::*, Resource, RunId};
use jhound_store::*;

use crate::support::{Is::*, *};

on_both_databases!(
    a_finding_is_new_then_open_then_fixed_and_may_return,
    an_unknown_verdict_is_an_error_after_three_runs_in_a_row,
    our_own_limits_are_never_an_error,
    our_own_guess_is_no_wrong_label,
    a_resource_that_cannot_be_read_keeps_its_other_findings,
    a_host_that_is_down_is_one_finding,
    only_a_whole_run_removes_anything,
    a_run_that_was_given_up_reports_nothing,
    a_waiver_silences_a_finding_until_it_ends,
    an_accepted_finding_stays_so_until_it_has_gone_and_come_back,
    members_of_a_zip_have_their_own_findings,
    private_datasets_are_counted_and_not_listed,
);

const GOOD: Is = Json(r#"[{"n":1}]"#);
const SLOPPY: Is = Json(r#"[{"n":"1"},{"n":"2.5"}]"#);

async fn a_finding_is_new_then_open_then_fixed_and_may_return(database: Database) {
    let store = database.open().await;
    let steps = [
        (Failing(NotFound), "new", (1, 0, 0)),
        (Failing(NotFound), "open", (0, 0, 0)),
        (GOOD, "fixed", (0, 1, 1)),
        (GOOD, "fixed", (0, 0, 0)),
        (Failing(NotFound), "new", (1, 0, 0)),
    ];
    for (is, state, counts) in steps {
        let summary = crawl(&store, &[("a", is)]).await;
        assert_eq!(findings(&store).await, [format!("a|not_found|error|{state}")]);
        assert_eq!((summary.new.errors, summary.fixed.errors, summary.mended), counts);
        assert_eq!((summary.has_news(), summary.broken_now), (counts != (0, 0, 0), u64::from(state != "fixed")));
    }
    assert_eq!(rows(&store, "SELECT times_opened, fixed_at FROM findings").await, ["2|"]);
    assert_eq!(
        rows(&store, "SELECT run_id, event FROM finding_events ORDER BY 1").await,
        ["1|new", "3|fixed", "5|new"]
    );

    // Broken in another way is not mended.
    let summary = crawl(&store, &[("a", Json("<html></html>"))]).await;
    assert_eq!((summary.mended, summary.ended.replaced, summary.ended_findings[0].cause_now), (0, 1, Some(Html)));
    assert_eq!(findings(&store).await, ["a|html|error|new", "a|not_found|error|fixed"]);
}

async fn an_unknown_verdict_is_an_error_after_three_runs_in_a_row(database: Database) {
    let store = database.open().await;
    for is in [Failing(Timeout), Failing(Timeout), GOOD, Failing(Timeout), Failing(ServerError)] {
        assert!(!crawl(&store, &[("a", is)]).await.has_news());
        assert_eq!(findings(&store).await, NOTHING);
    }
    for (is, finding) in
        [(Failing(Timeout), "timeout|error|new"), (Failing(Dns), "dns|error|open"), (GOOD, "dns|error|fixed")]
    {
        crawl(&store, &[("a", is)]).await;
        assert_eq!(findings(&store).await, [format!("a|{finding}")]);
    }
}

async fn our_own_limits_are_never_an_error(database: Database) {
    let store = database.open().await;
    let ours =
        [("a@h", Robots), ("b@h", PrivateAddress), ("c@h", TooLarge), ("d@h", TooDeep), ("e@h", UnsupportedScheme)];
    for _ in 0..4 {
        crawl(&store, &ours.map(|(name, cause)| (name, Failing(cause)))).await;
    }
    assert_eq!(findings(&store).await, NOTHING);
}

async fn our_own_guess_is_no_wrong_label(database: Database) {
    let (store, page) = (database.open().await, Json("<html></html>"));
    crawl(&store, &[("guessed-wrongly", page), ("guessed-rightly", GOOD)]).await;
    assert_eq!(crawl(&store, &[("guessed-wrongly", page), ("guessed-rightly", page)]).await.broken_now, 1);
    assert_eq!(findings(&store).await, ["guessed-rightly|html|error|new"]);
}

async fn a_resource_that_cannot_be_read_keeps_its_other_findings(database: Database) {
    let store = database.open().await;
    crawl(&store, &[("a", SLOPPY), ("b", Failing(NotFound)), ("c", SLOPPY)]).await;
    crawl(&store, &[("a", Failing(Timeout)), ("b", Failing(RateLimited)), ("c", Failing(NotFound))]).await;
    assert_eq!(
        findings(&store).await,
        [
            "a|numbers_as_text|warning|open",
            "b|not_found|error|open",
            "c|not_found|error|new",
            "c|numbers_as_text|warning|open"
        ]
    );
}

async fn a_host_that_is_down_is_one_finding(database: Database) {
    let store = database.open().await;
    let down = [("a@h", Failing(Connect)), ("b@h", Failing(Timeout)), ("c@h", Failing(HostDown)), ("z", GOOD)];
    for expected in ["warning|new", "warning|open", "error|new", "error|open"] {
        crawl(&store, &down).await;
        assert_eq!(findings(&store).await, [format!("h.example|host_down|{expected}")]);
    }
    assert_eq!(rows(&store, "SELECT resource_id, publisher, count, times_opened FROM findings").await, ["|Parks|3|1"]);
    crawl_as(&store, &NewRun { narrowed: true, ..whole() }, &[("z", GOOD)]).await;
    assert_eq!(findings(&store).await, ["h.example|host_down|error|open"]);

    let summary = crawl(&store, &[("a@h", GOOD), ("b@h", GOOD), ("c@h", Failing(NotFound)), ("z", GOOD)]).await;
    assert_eq!(findings(&store).await, ["c|not_found|error|new", "h.example|host_down|error|fixed"]);
    assert_eq!(summary.mended, 1);
}

async fn only_a_whole_run_removes_anything(database: Database) {
    let store = database.open().await;
    let with_token = NewRun { sees_private: true, ..whole() };
    crawl_as(&store, &with_token, &[("a", GOOD), ("b", Failing(NotFound)), ("secret", Failing(NotFound))]).await;
    let listed = async || rows(&store, "SELECT resource_id FROM resources ORDER BY 1").await;

    crawl_as(&store, &NewRun { narrowed: true, ..with_token.clone() }, &[("a", GOOD)]).await;
    let run = check(&store, &with_token, &Options::default(), &[("a", GOOD)]).await;
    store.mark_listed(run.id, &cut_short("page 2 failed")).await.unwrap();
    assert_eq!(finish(&store, run).await.portal_findings[0].detail, "page 2 failed");
    assert_eq!(listed().await, ["a", "b", "secret"]);
    let ends = async || {
        rows(&store, "SELECT resource_id, resolution FROM findings WHERE category = 'broken' ORDER BY 1").await
    };
    assert_eq!(ends().await, ["b|", "secret|"]);

    // Without the token, the private dataset is out of sight and not gone.
    assert_eq!(crawl(&store, &[("a", GOOD)]).await.mended, 0);
    assert_eq!(listed().await, ["a", "secret"]);
    assert_eq!(ends().await, ["b|withdrawn", "secret|"]);
    crawl_as(&store, &with_token, &[("a", GOOD)]).await;
    let changes = rows(&store, "SELECT run_id, resource_id, change FROM changes ORDER BY 1").await;
    assert_eq!(changes, ["4|b|resource_removed", "5|secret|resource_removed"]);
}

async fn a_run_that_was_given_up_reports_nothing(database: Database) {
    let store = database.open().await;
    crawl(&store, &[("a", GOOD), ("b", GOOD)]).await;
    let later = [("a", Failing(NotFound)), ("b", Json(r#"[{"m":1}]"#)), ("c", GOOD)];
    drop(check(&store, &whole(), &Options::default(), &later).await);
    let summary = crawl_as(&store, &NewRun { restart: true, ..whole() }, &later).await;
    assert_eq!(
        (summary.previous_run, summary.new.errors, summary.breaking_changes, summary.harmless_changes),
        (Some(RunId(1)), 2, 1, 2)
    );
}

async fn a_waiver_silences_a_finding_until_it_ends(database: Database) {
    let store = database.open().await;
    let dead = [("a", Failing(NotFound)), ("b", Failing(NotFound))];
    let waiver = |id: &str, until: &str| Waiver {
        subject: Subject { resource_id: Some(id.into()), rule: Some("not_found".into()), ..Subject::default() },
        reason: "moving house".into(),
        until: until.parse().unwrap(),
    };
    let audit = async |waivers: &[Waiver]| {
        let run = check(&store, &whole(), &Options::default(), &dead).await;
        let id = run.id;
        store.finish_run(run).await.unwrap();
        store.apply_waivers(id, waivers).await.unwrap();
        let summary = tell(&store, id).await;
        (summary.new.errors, summary.broken_now, summary.waived)
    };
    let both = [waiver("a", "9000-01-01"), waiver("b", "2020-01-01")];
    assert_eq!(audit(&both).await, (1, 1, 1));
    let sql = "SELECT resource_id, waiver, waived_until FROM findings ORDER BY 1";
    assert_eq!(rows(&store, sql).await, ["a|moving house|9000-01-01T23:59:59Z", "b||"]);
    assert_eq!(crawl(&store, &dead).await.waived, 1, "a plain crawl honours it");
    assert_eq!(audit(&[]).await, (1, 2, 0), "taken out of the config");

    assert_eq!(audit(&both).await, (0, 1, 1));
    database.execute("UPDATE finding_rows SET waived_until = '2020-01-01T00:00:00Z' WHERE waiver IS NOT NULL").await;
    assert_eq!(crawl(&store, &dead).await.new.errors, 1, "its date has passed");
    assert_eq!(findings(&store).await, ["a|not_found|error|new", "b|not_found|error|open"]);
}

async fn an_accepted_finding_stays_so_until_it_has_gone_and_come_back(database: Database) {
    let store = database.open().await;
    let id = crawl(&store, &[("a", Failing(NotFound))]).await.new_findings[0].finding_id;
    let missing = jhound_model::FindingId(99);
    assert_eq!(store.accept(&[id, missing]).await.unwrap_err().problem, Problem::NoSuchFinding(missing));
    assert_eq!(findings(&store).await, ["a|not_found|error|new"]);

    store.accept(&[id]).await.unwrap();
    for (is, has_news) in [(Failing(NotFound), false), (GOOD, false), (Failing(NotFound), true), (GOOD, true)] {
        assert_eq!(crawl(&store, &[("a", is)]).await.has_news(), has_news);
    }
    let events = rows(&store, "SELECT run_id, event, resolution FROM finding_events ORDER BY 1").await;
    assert_eq!(events, ["1|new|", "2|fixed|accepted", "4|new|", "5|fixed|mended"]);
    assert!(matches!(store.accept(&[id]).await.unwrap_err().problem, Problem::FindingEnded(..)));
}

async fn members_of_a_zip_have_their_own_findings(database: Database) {
    let store = database.open().await;
    let sloppy = r#"[{"n":"1"},{"n":"2.5"}]"#;
    let all = async || rows(&store, "SELECT resource_id, member, rule, state FROM findings ORDER BY 1, 3").await;
    crawl(&store, &[("dated", Zip(&[("may.json", sloppy)])), ("pair", Zip(&[("x.json", "[1"), ("y.json", sloppy)]))])
        .await;
    crawl(&store, &[("dated", Failing(Timeout)), ("pair", Failing(NotFound))]).await;
    let last = [("dated", Zip(&[("june.json", sloppy)])), ("pair", Zip(&[("x.json", "[1]"), ("z.json", "[2]")]))];
    assert_eq!(crawl(&store, &last).await.new.tasks(), 0);
    assert_eq!(
        all().await,
        [
            "dated|june.json|numbers_as_text|open",
            "pair||not_found|fixed",
            "pair|y.json|numbers_as_text|fixed",
            "pair|x.json|truncated|fixed"
        ]
    );
    assert_eq!(
        rows(&store, "SELECT member, change FROM changes ORDER BY 1").await,
        ["y.json|member_removed", "z.json|member_added"]
    );
}

async fn private_datasets_are_counted_and_not_listed(database: Database) {
    let store = database.open().await;
    let with_token = NewRun { sees_private: true, ..whole() };
    crawl_as(&store, &with_token, &[("a", SLOPPY), ("secret", GOOD)]).await;
    let summary = crawl_as(&store, &with_token, &[("a", SLOPPY), ("secret", Json(r#"[{"salary":1}]"#))]).await;
    assert_eq!((summary.new.errors, summary.harmless_changes), (1, 1));
    assert!(!serde_json::to_string(&summary).unwrap().contains("secret"));

    // A dataset that turns private takes its findings with it, even while it cannot be read.
    let run = store.begin_run(&NewRun { narrowed: true, ..with_token }).await.unwrap();
    let key = store
        .add_resources(&run, &[Resource { visibility: jhound_model::Visibility::Private, ..resource("a") }])
        .await
        .unwrap()[0];
    store.record(run.id, &[Failing(Timeout).outcome(key, &Options::default())]).await.unwrap();
    finish(&store, run).await;
    assert_eq!(rows(&store, "SELECT count(*) FROM findings WHERE NOT private AND category <> 'portal'").await, ["0"]);
}
