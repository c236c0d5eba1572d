//! Which findings are news to the audience of a run.

use jhound_analyzer::Severity;
use jhound_audit::{Category, Resolution, news::Untold};
use jhound_model::{FindingId, RunId, Visibility};

use crate::portal::Portal;

/// A dead link that run 4 found, where the audience was last told of run 3 and this is a later run.
fn untold(edit: fn(&mut Untold)) -> Untold {
    let mut untold = Untold {
        rule: "not_found".into(),
        finding_id: FindingId(1),
        resource_key: None,
        category: Category::Broken,
        severity: Severity::Error,
        resolution: None,
        visibility: Visibility::Public,
        revision: 1,
        changed_in: Some(RunId(4)),
        extent: None,
        told_revision: 0,
        is_accepted_by_hand: false,
        is_confirmed_loss: false,
        was_checked: false,
    };
    edit(&mut untold);
    untold
}

fn timed_out(untold: &mut Untold) {
    untold.category = Category::Change;
    untold.resolution = Some(Resolution::Accepted);
    untold.revision = 2;
}

#[test]
fn an_audience_is_told_what_concerns_it_whichever_run_found_it() {
    let mended = Some(Resolution::Mended);
    let cases = [
        ("good", untold(|_| {}), "new"),
        ("good", untold(|it| it.changed_in = Some(RunId(1))), "new"),
        ("good", Untold { resolution: mended, ..untold(|_| {}) }, "ended"),
        ("good", Untold { resolution: mended, ..untold(|it| it.changed_in = Some(RunId(1))) }, "no news"),
        ("good", untold(|it| it.visibility = Visibility::Private), "no news"),
        ("token good", untold(|it| it.visibility = Visibility::Private), "new"),
        ("trial good", untold(|_| {}), "no news"),
        ("trial good", untold(|it| it.was_checked = true), "new"),
        ("trial good", untold(|it| it.category = Category::Portal), "new"),
        ("good", Untold { extent: Some("some".into()), ..untold(|it| it.category = Category::Portal) }, "no news"),
        ("good", untold(timed_out), "new"),
        ("good", Untold { told_revision: 1, ..untold(timed_out) }, "ended"),
        ("good", Untold { is_accepted_by_hand: true, ..untold(timed_out) }, "ended"),
    ];
    for (story, untold, expected) in cases {
        let mut run = Portal::after(story).runs.remove(0);
        run.run_id = RunId(5);
        let heading = if untold.is_new() { "new" } else { "ended" };
        assert_eq!(if untold.is_news(&run, RunId(3)) { heading } else { "no news" }, expected, "{story}: {untold:?}");
    }
}
