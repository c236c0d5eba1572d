//! Progress bars on a terminal. In a pipe there are only notices.

use std::{
    sync::{Arc, LazyLock, Mutex},
    time::Duration,
};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use jhound_pipeline::{Event, Observer, Stage, Target};
use jhound_reports::{human, printable};
use jhound_store::Progress;

use crate::{exit, summary::SummaryFlags, verbose};

const LISTING: &str = "{prefix:>9.bold} {bar:28.cyan/dim} {human_pos}/{human_len} {wide_msg}";
const CHECKING: &str = "{prefix:>9.bold} {bar:28.green/dim} {human_pos}/{human_len} {wide_msg}";
const FETCHING: &str = "{prefix:>9.bold} {binary_bytes} at {binary_bytes_per_sec}, in {elapsed}";
/// So that the elapsed time moves while a portal is silent.
const REDRAW_EVERY: Duration = Duration::from_millis(200);

static SCREEN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Takes any bars off the screen while something is printed.
pub fn suspend_bars<T>(print: impl FnOnce() -> T) -> T {
    SCREEN.suspend(print)
}

/// Prints notices, and shows no progress.
pub fn notices() -> Observer {
    Arc::new(|event| {
        if let Event::Notice(text) | Event::Warning(text) = event {
            exit::complain(text);
        }
    })
}

/// Shows the progress of a crawl on standard error. With `--quiet` there are only warnings.
pub fn progress(flags: &SummaryFlags, targets: &[Target]) -> Observer {
    let quiet = flags.quiet;
    // The log's lines would tear the bars apart.
    let has_bars = !quiet && !verbose::is_on() && !SCREEN.is_hidden();
    let addresses: Vec<_> = targets.iter().map(|target| target.source.to_string()).collect();
    let bars = Mutex::new(None::<Bars>);
    Arc::new(move |event| {
        let mut bars = bars.lock().expect("nothing panics while it is held");
        match event {
            Event::Notice(_) if quiet => {}
            Event::Notice(text) | Event::Warning(text) => suspend_bars(|| exit::complain(text)),
            Event::Portal(index, stage) if has_bars => {
                bars.get_or_insert_with(|| Bars::new(&addresses)).show(index, stage)
            }
            Event::Portal(..) => {}
            Event::Finished => *bars = None,
        }
    })
}

/// The bars of one crawl. They are wiped when it is dropped.
struct Bars {
    /// Counts the datasets of a single portal, or else the portals.
    top: ProgressBar,
    resources: ProgressBar,
    bytes: ProgressBar,
    /// Of each portal.
    progress: Vec<Progress>,
    under_way: u64,
}

impl Drop for Bars {
    fn drop(&mut self) {
        [&self.top, &self.resources, &self.bytes].into_iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Bars {
    fn new(addresses: &[String]) -> Self {
        let line = |prefix, template| {
            let style = ProgressStyle::with_template(template).expect("a sound template").progress_chars("━╸─");
            SCREEN.add(ProgressBar::new(0).with_style(style).with_prefix(prefix))
        };
        let top = line(if addresses.len() == 1 { "datasets" } else { "portals" }, LISTING);
        match addresses {
            [only] => top.set_message(printable(only).into_owned()),
            several => top.set_length(several.len() as u64),
        }
        top.enable_steady_tick(REDRAW_EVERY);
        let progress = vec![Progress::default(); addresses.len()];
        Self { top, resources: line("resources", CHECKING), bytes: line("fetched", FETCHING), progress, under_way: 0 }
    }

    fn show(&mut self, portal: usize, stage: Stage) {
        if self.progress.len() == 1 {
            self.show_datasets(stage);
        } else {
            self.show_portals(stage);
        }
        match stage {
            Stage::Began | Stage::Ended => {}
            Stage::Listing { resources, .. } => {
                self.progress[portal].listed = resources;
                self.show_resources(None);
            }
            Stage::Checking { progress, workers } => {
                self.progress[portal] = progress;
                self.show_resources(workers);
            }
        }
    }

    fn show_datasets(&self, stage: Stage) {
        match stage {
            Stage::Listing { datasets, expected, .. } => {
                self.top.set_length(expected.unwrap_or_default().max(datasets));
                self.top.set_position(datasets);
            }
            // A run that is resumed lists nothing.
            Stage::Checking { .. } if self.top.position() == 0 => self.top.finish_and_clear(),
            _ => {}
        }
    }

    fn show_portals(&mut self, stage: Stage) {
        match stage {
            Stage::Began => self.under_way += 1,
            Stage::Ended => {
                self.under_way -= 1;
                self.top.inc(1);
            }
            _ => return,
        }
        self.top.set_message(format!("{} under way", human::count(self.under_way)));
    }

    fn show_resources(&self, workers: Option<usize>) {
        let total = |count: fn(&Progress) -> u64| self.progress.iter().map(count).sum::<u64>();
        let workers = workers.map(|workers| format!(", {}", human::plural(workers as u64, "worker")));
        let failed = human::count(total(|portal| portal.failed));
        self.resources.set_length(total(|portal| portal.listed));
        self.resources.set_position(total(|portal| portal.done));
        self.resources.set_message(format!("{failed} failed{}", workers.unwrap_or_default()));
        let is_first = self.bytes.position() == 0;
        self.bytes.set_position(total(|portal| portal.bytes));
        // What an earlier attempt fetched is no part of the present rate.
        if is_first {
            self.bytes.reset_eta();
        }
    }
}
