//! Progress bars on a terminal. In a pipe there are only notices.

use std::{sync::Arc, time::Duration};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use jhound_pipeline::{Event, Observer};
use jhound_reports::{human, printable};
use jhound_store::Progress;

use crate::exit;

const LISTING: &str = "{prefix:>9.bold} {bar:28.cyan/dim} {human_pos}/{human_len} {wide_msg}";
const CHECKING: &str = "{prefix:>9.bold} {bar:28.green/dim} {human_pos}/{human_len} {wide_msg}";
const FETCHING: &str = "{prefix:>9.bold} {binary_bytes} at {binary_bytes_per_sec}, in {elapsed}";

/// Prints notices, and shows no progress.
pub fn notices() -> Observer {
    Arc::new(|event| {
        if let Event::Notice(text) | Event::Warning(text) = event {
            exit::complain(text);
        }
    })
}

/// The bars of one crawl, on standard error. They are wiped when it is dropped.
pub struct Bars(Arc<Lines>);

struct Lines {
    all: MultiProgress,
    datasets: ProgressBar,
    resources: ProgressBar,
    bytes: ProgressBar,
    quiet: bool,
}

impl Bars {
    /// With `quiet` there are neither bars nor notices, but still warnings.
    pub fn new(portal: &str, quiet: bool) -> Self {
        let all = MultiProgress::with_draw_target(if quiet {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr()
        });
        let line = |prefix, template| {
            let style = ProgressStyle::with_template(template).expect("a sound template").progress_chars("━╸─");
            all.add(ProgressBar::new(0).with_style(style).with_prefix(prefix))
        };
        let (datasets, resources, bytes) =
            (line("datasets", LISTING), line("resources", CHECKING), line("fetched", FETCHING));
        datasets.set_message(printable(portal).into_owned());
        if !all.is_hidden() {
            datasets.enable_steady_tick(Duration::from_millis(200));
        }
        Self(Arc::new(Lines { all, datasets, resources, bytes, quiet }))
    }

    pub fn observer(&self) -> Observer {
        let lines = self.0.clone();
        Arc::new(move |event| lines.show(event))
    }
}

impl Drop for Bars {
    fn drop(&mut self) {
        let Lines { datasets, resources, bytes, .. } = &*self.0;
        [datasets, resources, bytes].into_iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Lines {
    fn show(&self, event: Event) {
        match event {
            Event::Notice(_) if self.quiet => {}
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
