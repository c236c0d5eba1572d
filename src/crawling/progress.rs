//! Progress bars on a terminal. In a pipe there are only notices.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use jhound_pipeline::{Event, Observer};
use jhound_reports::{human, printable};
use jhound_store::Progress;

use crate::{exit, summary::SummaryFlags, verbose};

const LISTING: &str = "{prefix:>9.bold} {bar:28.cyan/dim} {human_pos}/{human_len} {wide_msg}";
const CHECKING: &str = "{prefix:>9.bold} {bar:28.green/dim} {human_pos}/{human_len} {wide_msg}";
const FETCHING: &str = "{prefix:>9.bold} {binary_bytes} at {binary_bytes_per_sec}, in {elapsed}";
/// So that the elapsed time moves while a portal is silent.
const REDRAW_EVERY: Duration = Duration::from_millis(200);

/// Prints notices, and shows no progress.
pub fn notices() -> Observer {
    Arc::new(|event| {
        if let Event::Notice(text) | Event::Warning(text) = event {
            exit::complain(text);
        }
    })
}

/// Shows the progress of a crawl on standard error. With `--quiet` there are only warnings.
pub fn progress(flags: &SummaryFlags) -> Observer {
    let quiet = flags.quiet;
    // The log's lines would tear the bars apart.
    let has_bars = !quiet && !verbose::is_on();
    let current = Mutex::new(None::<Bars>);
    Arc::new(move |event| {
        let mut bars = current.lock().expect("nothing panics while it is held");
        match (event, &*bars) {
            (Event::Began(portal), _) if has_bars => *bars = Some(Bars::new(&portal)),
            (Event::Ended, _) => *bars = None,
            (Event::Notice(_), _) if quiet => {}
            (event, Some(bars)) => bars.show(event),
            (Event::Notice(text) | Event::Warning(text), None) => exit::complain(text),
            (_, None) => {}
        }
    })
}

/// The bars of one portal. They are wiped when it is dropped.
struct Bars {
    all: MultiProgress,
    datasets: ProgressBar,
    resources: ProgressBar,
    bytes: ProgressBar,
}

impl Drop for Bars {
    fn drop(&mut self) {
        [&self.datasets, &self.resources, &self.bytes].into_iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Bars {
    fn new(portal: &str) -> Self {
        let all = MultiProgress::new();
        let line = |prefix, template| {
            let style = ProgressStyle::with_template(template).expect("a sound template").progress_chars("━╸─");
            all.add(ProgressBar::new(0).with_style(style).with_prefix(prefix))
        };
        let datasets = line("datasets", LISTING);
        let resources = line("resources", CHECKING);
        let bytes = line("fetched", FETCHING);
        datasets.set_message(printable(portal).into_owned());
        if !all.is_hidden() {
            datasets.enable_steady_tick(REDRAW_EVERY);
        }
        Self { all, datasets, resources, bytes }
    }

    fn show(&self, event: Event) {
        match event {
            Event::Began(_) | Event::Ended => {}
            Event::Notice(text) | Event::Warning(text) => self.all.suspend(|| exit::complain(text)),
            Event::Listed { datasets, expected, resources } => {
                self.datasets.set_length(expected.unwrap_or_default().max(datasets));
                self.datasets.set_position(datasets);
                self.resources.set_length(resources);
                self.resources.tick();
            }
            Event::Checked { progress: Progress { listed, done, failed, bytes }, workers } => {
                // A run that is resumed lists nothing.
                if self.datasets.position() == 0 {
                    self.datasets.finish_and_clear();
                }
                let workers = workers.map(|workers| format!(", {}", human::plural(workers as u64, "worker")));
                self.resources.set_length(listed);
                self.resources.set_position(done);
                self.resources.set_message(format!("{} failed{}", human::count(failed), workers.unwrap_or_default()));
                let is_first = self.bytes.position() == 0;
                self.bytes.set_position(bytes);
                // What an earlier attempt fetched is no part of the present rate.
                if is_first {
                    self.bytes.reset_eta();
                }
            }
        }
    }
}
