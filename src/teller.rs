//! Tells what `crawl` and `audit` found, and notes that it has been told.
//!
//! Each portal's summary is printed when the portal ends. Its news counts as told only at the very end, once it has been
//! printed and any webhook has taken it. Whatever goes wrong before then, the next run tells it again.

use std::slice;

use anyhow::Context;
use jhound_audit::report::Summary;
use jhound_crawler::Webhook;
use jhound_model::CommandContext;
use jhound_pipeline::Target;
use jhound_reports::{
    Terminal,
    summary::{self, Extent, many},
};
use jhound_store::Store;
use serde_json::json;

use crate::{
    crawling::suspend_bars,
    database,
    exit::{self, Status},
    summary::{Format, Reader, SummaryFlags, print},
};

/// The whole summaries of more portals than this would scroll each other out of sight.
const MOST_TOLD_WHOLE: usize = 4;

pub struct Teller<'a> {
    flags: &'a SummaryFlags,
    webhook: Option<&'a Webhook>,
    targets: &'a [Target],
    store: &'a Store,
    commands: CommandContext,
    layout: Layout,
    summaries: Vec<Summary>,
    has_printed: bool,
    reader: Reader,
    /// The first failure to print.
    print_error: Option<anyhow::Error>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// A page for each portal.
    Pages(Extent),
    /// A line for each, and at the end their news and a table.
    Lines,
}

impl<'a> Teller<'a> {
    pub fn new(flags: &'a SummaryFlags, webhook: Option<&'a Webhook>, targets: &'a [Target], store: &'a Store) -> Self {
        let layout = if flags.quiet {
            Layout::Pages(Extent::News)
        } else if targets.len() > MOST_TOLD_WHOLE && flags.format != Some(Format::Json) {
            Layout::Lines
        } else {
            Layout::Pages(Extent::Whole)
        };
        Self {
            flags,
            webhook,
            targets,
            store,
            commands: database::command_context(store.location()),
            layout,
            summaries: Vec::new(),
            has_printed: false,
            reader: Reader::Present,
            print_error: None,
        }
    }

    /// Prints the summary of a portal that has ended. A failure to print stops no crawl, and comes out at the end.
    pub fn tell(&mut self, summary: Summary) {
        match self.layout {
            Layout::Pages(Extent::News) if !summary.has_news() => {}
            Layout::Pages(extent) => self.print_page(&self.page(&summary, extent)),
            Layout::Lines if self.format() == Format::Markdown => self.print(&many::markdown_line(&summary)),
            Layout::Lines => self.print(&many::line(&summary, Terminal::stdout())),
        }
        for subject in &summary.unmatched_waivers {
            let warning = format!("warning: the waiver for {subject} matches no finding of {}", summary.run.portal);
            suspend_bars(|| exit::complain(warning));
        }
        self.summaries.push(summary);
    }

    /// Tells what is left to tell, whatever became of the `work`, and says whether a `--fail-on` rule is met.
    pub async fn finish(self, work: anyhow::Result<()>) -> anyhow::Result<Status> {
        match (self.tell_the_rest().await, work) {
            (told, Ok(())) => told,
            (Ok(_), Err(error)) => Err(error),
            (Err(untold), Err(error)) => {
                exit::complain(format_args!("{untold:#}"));
                Err(error)
            }
        }
    }

    async fn tell_the_rest(mut self) -> anyhow::Result<Status> {
        if self.layout == Layout::Lines && !self.summaries.is_empty() {
            for page in self.closing_pages() {
                self.print_page(&page);
            }
        }
        self.post().await.context("the news was not posted, and will be told again")?;
        if let Some(error) = self.print_error {
            return Err(error);
        }
        if self.reader == Reader::Present {
            for summary in &self.summaries {
                self.store.mark_told(summary).await?;
            }
        }
        let fails = |summary: &Summary| self.flags.fail_on.iter().any(|&rule| summary.fails(rule));
        Ok(Status::failed_if(self.summaries.iter().any(fails)))
    }

    fn format(&self) -> Format {
        self.flags.format.unwrap_or_default()
    }

    fn page(&self, summary: &Summary, extent: Extent) -> String {
        let terminal = Terminal::stdout();
        match self.format() {
            Format::Json => format!("{}\n", json!(summary)),
            Format::Markdown => summary::markdown(summary, extent),
            Format::Text if extent == Extent::News => summary::text(summary, extent, terminal),
            Format::Text => {
                let next = summary::next_steps(slice::from_ref(summary), &self.commands, terminal);
                format!("{}\n{next}", summary::text(summary, extent, terminal))
            }
        }
    }

    fn closing_pages(&self) -> Vec<String> {
        let with_news = self.summaries.iter().filter(|summary| many::has_more_to_tell(summary));
        let mut pages: Vec<_> = with_news.map(|summary| self.page(summary, Extent::News)).collect();
        let table = many::table(&self.summaries);
        if self.format() == Format::Markdown {
            pages.push(table.markdown());
        } else {
            pages.push(table.text(Terminal::stdout()));
            pages.push(summary::next_steps(&self.summaries, &self.commands, Terminal::stdout()));
        }
        pages
    }

    fn print_page(&mut self, page: &str) {
        let gap = if self.has_printed && self.format() != Format::Json { "\n" } else { "" };
        self.print(&format!("{gap}{page}"));
    }

    fn print(&mut self, text: &str) {
        self.has_printed = true;
        match suspend_bars(|| print(text)) {
            Ok(Reader::Present) => {}
            Ok(Reader::Gone) => self.reader = Reader::Gone,
            Err(error) => _ = self.print_error.get_or_insert(error.into()),
        }
    }

    async fn post(&self) -> anyhow::Result<()> {
        let with_news: Vec<_> = self.summaries.iter().filter(|summary| summary.has_news()).collect();
        if let Some((webhook, target)) = self.webhook.zip(self.targets.first())
            && !with_news.is_empty()
        {
            let body = json!({"text": summary::chat(&with_news), "portals": with_news});
            webhook.post(body.to_string(), &target.settings.http).await?;
        }
        Ok(())
    }
}
