//! `--webhook`: what is posted, what is posted again, and that the address is a secret.

use std::fs;

use jhound_testkit::{Dataset, Quirks, Reply, Server};
use serde_json::Value;

use super::{dead, on_both_databases, sound};
use crate::temp_project::Ran;

const PATH: &str = "/services/T0/hunter2hunter";

fn hook() -> Server {
    let server = Server::start();
    server.serve(PATH, Reply::status(200));
    server
}

fn posts(hook: &Server) -> Vec<Value> {
    let posts = hook.requests_for(PATH).into_iter().map(|request| {
        assert_eq!(request.header("Content-Type"), Some("application/json"));
        serde_json::from_slice(&request.body).unwrap()
    });
    posts.collect()
}

#[test]
fn news_is_posted_until_it_is_accepted_and_the_address_is_never_shown() {
    for audited in on_both_databases() {
        let hook = hook();
        let address = hook.url(PATH);
        audited.configure(&format!("webhook = '{address}'\ntimeout = 5"), "");
        audited.portal.add("bikes", sound());
        audited.assert_silent();
        assert_eq!(posts(&hook).len(), 0);

        audited.portal.add("bikes", dead());
        let elsewhere = hook.serve("/elsewhere", Reply::status(200));
        for refusal in [Reply::status(500), Reply::redirect(elsewhere), Reply::hang_up()] {
            hook.serve(PATH, refusal);
            let Ran { out, err, .. } = audited.run("audit --quiet --verbose").ends_with(3);
            assert!(out.contains("not_found") && err.contains("will be told again"), "{out}{err}");
            assert!(!err.contains("hunter2") && !err.contains(&hook.address().to_string()), "{err}");
        }
        hook.serve(PATH, Reply::status(204));
        audited.assert_alarm(&["not_found"]);
        audited.assert_silent();

        let posts = posts(&hook);
        assert_eq!(posts.len(), 4);
        assert!(posts[3]["text"].as_str().unwrap().contains("not_found in bikes"), "{}", posts[3]);
        assert_eq!(posts[3]["portals"][0]["new_findings"][0]["resource_id"], "bikes");
        let files = walkdir::WalkDir::new(audited.path("")).into_iter().flatten();
        for file in files.filter(|file| file.path().is_file() && file.file_name() != "jhound.toml") {
            assert!(!String::from_utf8_lossy(&fs::read(file.path()).unwrap()).contains("hunter2hunter"));
        }
    }
}

#[test]
fn a_portal_mentions_nobody_and_gives_away_nothing_private() {
    for audited in on_both_databases() {
        let hook = hook();
        let address = hook.url(PATH);
        audited.portal.set_quirks(Quirks { token: Some("t0ken".into()), ..Quirks::default() });
        let link = audited.portal.serve("/gone.json", dead());
        let name = "<!channel> <@U1> @everyone [pay](https://a.example) & so on\n".repeat(100);
        for number in 0..40 {
            let resource = serde_json::json!({"id": format!("r{number}"), "name": name, "url": link, "format": "JSON"});
            audited.portal.publish(Dataset::new(&format!("d{number}")).resource(resource));
        }
        audited.portal.publish(Dataset::new("salaries").private().link("salaries", &link));
        Ran::of(audited.command("audit").env("JHOUND_WEBHOOK", address).env("JHOUND_TOKEN", "t0ken")).ends_with(0);

        let [post] = &posts(&hook)[..] else { panic!("one post") };
        let text = post["text"].as_str().unwrap();
        assert!(text.contains("41 errors") && text.contains("&lt;!channel&gt;") && text.len() < 4000, "{text}");
        assert!(["<", "@everyone", "@U1", "]("].iter().all(|markup| !text.contains(markup)), "{text}");
        assert!(!post.to_string().contains("salaries"));
    }
}

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let audited = on_both_databases().next().unwrap();
    let hooks = [hook(), hook(), hook()];
    let [in_file, in_variable, in_flag] = hooks.each_ref().map(|hook| hook.url(PATH));
    audited.write("secrets/hook", format!("\u{feff}{in_file}\r\n")).write("typed", &in_flag);
    audited.configure("webhook_file = 'secrets/hook'", "");
    let config = audited.path("jhound.toml");
    let runs = [("", ""), ("", &in_variable), ("--webhook-file ../typed", &in_variable)];
    for (number, (flags, variable)) in runs.into_iter().enumerate() {
        audited.portal.add(&format!("d{number}"), dead());
        let mut audit = audited.command(&format!("audit --config {} {flags}", config.display()));
        Ran::of(audit.current_dir(audited.path("secrets")).env("JHOUND_WEBHOOK", variable)).ends_with(0);
    }
    assert_eq!(hooks.each_ref().map(|hook| posts(hook).len()), [1; 3]);

    audited.portal.add("later", dead());
    audited.crawl(&format!("--webhook {in_flag}")).ends_with(0);
    assert_eq!(posts(&hooks[2]).len(), 2);
}

#[test]
fn a_wrong_address_is_refused_before_any_request_and_is_not_quoted() {
    let audited = on_both_databases().next().unwrap();
    audited.write("hook", "hooks.example/hunter2");
    for key in ["webhook = 'ftp://a.example/hunter2'", "webhook_file = 'hook'", "webhook_file = 'https://a/hunter2'"] {
        audited.configure(key, "");
        let err = audited.run("audit").ends_with(2).err;
        assert!(err.contains("webhook") && !err.contains("hunter2"), "{err}");
    }
    assert!(!Ran::of(audited.command("help audit").env("JHOUND_WEBHOOK", "hunter2")).out.contains("hunter2"));
    assert!(audited.portal.requests().is_empty());
}
