//! The news as one message for a chat, in which a portal's words can mention nobody and link nowhere under another name.

use jhound_analyzer::Severity;
use jhound_audit::report::{ListedFinding, Summary, tasks};

use super::blocks::{ids, place, spelled, title, what_is_wrong};
use crate::{
    human::{count, plural},
    printable,
    text::cut_end,
};

/// Slack cuts a message after 4,000 characters. This leaves room for the last line.
const MOST_BYTES: usize = 3800;
/// So that one long title cannot push the other news out.
const LONGEST_NAME: usize = 100;
const LONGEST_DETAIL: usize = 160;
/// The tasks that are listed under one heading for one portal.
const MOST_LISTED: usize = 10;
/// It shows as nothing, and ends the word that it stands in.
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// The news of some runs, those with most new errors first.
pub fn chat(summaries: &[&Summary]) -> String {
    let mut in_order = summaries.to_vec();
    in_order.sort_by_key(|summary| std::cmp::Reverse(summary.new.errors));
    let mut out = String::new();
    for (told, summary) in in_order.iter().enumerate() {
        for line in lines(summary) {
            let line = escape(&line);
            if out.len() + line.len() > MOST_BYTES {
                let rest = &in_order[told..];
                let errors = plural(rest.iter().map(|summary| summary.new.errors).sum(), "new error");
                return format!("{out}… and more of {}, with {errors} in all", plural(rest.len() as u64, "portal"));
            }
            out.extend([&line, "\n"]);
        }
    }
    out.trim_end().into()
}

fn lines(summary: &Summary) -> Vec<String> {
    let mut first = format!("{}.", title(summary));
    if summary.new.tasks() > 0 {
        first += &format!(" New: {}.", spelled(&summary.new));
    }
    if summary.fixed.tasks() > 0 {
        first += &format!(" Fixed: {}.", spelled(&summary.fixed));
    }
    if summary.harmless_changes > 0 {
        first += &format!(" {}.", plural(summary.harmless_changes, "harmless change"));
    }
    let mut lines = vec![first];

    let errors = |findings| tasks(findings).into_iter().filter(|task| task[0].severity == Severity::Error);
    let subject = |found: &ListedFinding| format!("{} in {}", found.rule, cut_end(&place(found), LONGEST_NAME));
    for task in errors(&summary.new_findings).take(MOST_LISTED) {
        let detail = what_is_wrong(&task);
        lines.push(format!("• new: {}: {} (id {})", subject(task[0]), cut_end(&detail, LONGEST_DETAIL), ids(&task)));
    }
    let unlisted = summary.new.errors.saturating_sub(lines.len() as u64 - 1);
    if unlisted > 0 {
        lines.push(format!("• new: {} not listed here", count(unlisted)));
    }
    let mended = errors(&summary.fixed_findings).take(MOST_LISTED);
    lines.extend(mended.map(|task| format!("• fixed: {}", subject(task[0]))));
    lines
}

/// Slack's mentions and links stand in angle brackets. Other chats also act on a bare `@name`, and on `[text](address)`.
fn escape(line: &str) -> String {
    let mut out = String::new();
    for character in printable(line).chars() {
        match character {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '@' | ']' => out.extend([character, ZERO_WIDTH_SPACE]),
            _ => out.push(character),
        }
    }
    out
}
