//! Headless Chromium, driven by WebDriver.

use std::{
    io::{BufRead, BufReader},
    os::unix::fs::MetadataExt,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub struct Browser {
    driver: Child,
    session: String,
    client: reqwest::Client,
    runtime: Runtime,
    _scratch: TempDir,
}

impl Browser {
    /// Where ChromeDriver is not installed, this says that the test is skipped and gives none.
    pub fn start(with_javascript: bool) -> Option<Self> {
        let scratch = TempDir::new().unwrap();
        let mut driver = Command::new("chromedriver");
        driver.arg("--port=0").env("TMPDIR", scratch.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let Ok(mut driver) = driver.spawn() else {
            jhound_testkit::skip_without("ChromeDriver");
            return None;
        };
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).unwrap();
        thread::spawn(move || lines.count());

        let mut flags = vec!["--headless", "--disable-gpu", "--disable-dev-shm-usage", "--window-size=1200,900"];
        flags.extend(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"]);
        // Chromium's sandbox refuses to run as root.
        flags.extend((scratch.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        let prefs = json!({"profile.managed_default_content_settings.javascript": if with_javascript { 1 } else { 2 }});
        let wanted = json!({
            "goog:chromeOptions": {"args": flags, "prefs": prefs},
            "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"},
            "timeouts": {"implicit": 30_000},
        });

        #[allow(deprecated, reason = "it is the provider that jhound itself uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let session = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { driver, session, client, runtime, _scratch: scratch };
        let started = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("{}/{}", browser.session, started["sessionId"].as_str().unwrap());
        Some(browser)
    }

    pub fn open(&self, file: &Path) {
        self.post("/url", json!({"url": format!("file://{}", file.display())}));
    }

    /// Presses one of the browser's own buttons: `back` or `refresh`.
    pub fn press(&self, button: &str) {
        self.post(&format!("/{button}"), json!({}));
    }

    /// What the body of an async function returns.
    pub fn run(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return (async () => {{ {script} }})()"), "args": []}))
    }

    /// Makes the browser behave as another device or medium would, by a command of Chromium's `Emulation` domain.
    pub fn emulate(&self, command: &str, parameters: Value) {
        self.post("/goog/cdp/execute", json!({"cmd": format!("Emulation.{command}"), "params": parameters}));
    }

    /// Clicks the first element at an XPath, once there is one.
    pub fn click(&self, xpath: &str) {
        self.post(&format!("/element/{}/click", self.wait_for(xpath)), json!({}));
    }

    pub fn type_into(&self, xpath: &str, text: &str) {
        self.post(&format!("/element/{}/value", self.wait_for(xpath)), json!({"text": text}));
    }

    /// The id of the first element at an XPath, once there is one.
    pub fn wait_for(&self, xpath: &str) -> String {
        let found = self.post("/element", json!({"using": "xpath", "value": xpath}));
        found.as_object().unwrap().values().next().unwrap().as_str().unwrap().into()
    }

    /// The visible text of each element that a CSS selector picks.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let script = "return [...document.querySelectorAll(arguments[0])].map(it => it.innerText)";
        serde_json::from_value(self.post("/execute/sync", json!({"script": script, "args": [selector]}))).unwrap()
    }

    /// What the console has shown since this was last asked.
    pub fn console(&self) -> Vec<Value> {
        serde_json::from_value(self.post("/se/log", json!({"type": "browser"}))).unwrap()
    }

    /// The addresses that pages from disk have asked for since this was last asked.
    pub fn requests(&self) -> Vec<String> {
        let log = self.post("/se/log", json!({"type": "performance"}));
        let requests = log.as_array().unwrap().iter().filter_map(|entry| {
            let event: Value = serde_json::from_str(entry["message"].as_str()?).ok()?;
            let request = &event["message"]["params"];
            request["documentURL"]
                .as_str()?
                .starts_with("file:")
                .then(|| request["request"]["url"].as_str())?
                .map(Into::into)
        });
        requests.collect()
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let request = self.client.post(format!("{}{path}", self.session)).body(body.to_string());
        let answer = self.runtime.block_on(async { request.send().await?.text().await }).unwrap();
        let value = serde_json::from_str::<Value>(&answer).unwrap()["value"].take();
        assert!(value.get("error").is_none(), "{path} {body}: {}", value["message"]);
        value
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.runtime.block_on(async { self.client.delete(&self.session).send().await });
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
