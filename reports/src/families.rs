//! Families in a terminal, and for other programs.

use std::fmt::Write;

use jhound_audit::report::{Family, FamilyMember};
use jhound_model::CommandContext;
use serde_json::json;

use crate::{
    Cell, Column, Table, Terminal, Tone, csv,
    human::{count, list, plural},
};

/// Of each family in a list; the family alone shows all.
const MEMBERS_SHOWN: usize = 6;

/// Families with their members, and how many documents have no kin.
pub fn listing(families: &[Family], alone: usize, commands: &CommandContext, terminal: Terminal) -> String {
    let mut out: String = families.iter().map(|family| block(family, MEMBERS_SHOWN, terminal) + "\n").collect();
    let members = families.iter().map(|family| family.members.len() as u64).sum();
    let mut total = format!("{} of {}", plural(families.len() as u64, "family"), plural(members, "document"));
    if alone > 0 {
        let _ = write!(total, "; {} with no kin, which --all lists", plural(alone as u64, "other document"));
    }
    out += &terminal.paragraph(0, Tone::Strong, &total);
    out.extend(families.first().map(|family| next_step(family, commands, terminal)));
    out
}

/// One family with every member and field.
pub fn text(family: &Family, commands: &CommandContext, terminal: Terminal) -> String {
    format!("{}\n{}", block(family, usize::MAX, terminal), next_step(family, commands, terminal))
}

/// A family as one line of JSON.
pub fn json(family: &Family) -> String {
    let member = |member: &FamilyMember| {
        json!({
            "name": member.name, "url": member.url, "member": member.member, "file": member.file,
            "rows_path": member.rows_path, "row_count": member.row_count,
            "extra_fields": family.extra(member), "lacking_fields": family.lacking(member),
            "duplicate_of": member.duplicate_of.map(|first| &family.members[first].url),
        })
    };
    let common = Vec::from_iter(family.common());
    let members = Vec::from_iter(family.members.iter().map(member));
    json!({"family_id": family.id, "common_fields": common, "members": members}).to_string() + "\n"
}

/// A line of CSV for each member, under headings.
pub fn csv(families: &[Family]) -> String {
    let mut lines = csv::Lines::default();
    lines.push(["family_id", "name", "url", "member", "row_count", "extra_fields", "lacking_fields", "duplicate_of"]);
    for family in families {
        for it in &family.members {
            let rows = it.row_count.to_string();
            let extra = family.extra(it).join(", ");
            let member = it.member.as_deref().unwrap_or_default();
            let lacking = family.lacking(it).join(", ");
            let original = it.duplicate_of.map_or("", |first| &family.members[first].url);
            lines.push([&*family.id, &it.name, &it.url, member, &rows, &extra, &lacking, original]);
        }
    }
    lines.finish()
}

/// How large a family is.
pub(crate) fn size(family: &Family) -> String {
    let copies = (family.members.len() - family.distinct().count()) as u64;
    let copies = if copies > 0 { format!(" ({})", plural(copies, "duplicate")) } else { String::new() };
    format!("{}{copies}, {}", plural(family.members.len() as u64, "document"), plural(rows(family), "row"))
}

/// The rows of all members, without those of duplicates.
pub(crate) fn rows(family: &Family) -> u64 {
    family.distinct().map(|member| member.row_count).sum()
}

/// How a member differs from most.
pub(crate) fn difference(family: &Family, member: &FamilyMember, most: usize) -> String {
    if let Some(first) = member.duplicate_of {
        return format!("exact duplicate of {}", label(&family.members[first]));
    }
    let both = [("adds", family.extra(member)), ("lacks", family.lacking(member))];
    let said = both
        .iter()
        .filter(|(_, fields)| !fields.is_empty())
        .map(|(verb, fields)| format!("{verb} {}", list(fields, most)));
    said.collect::<Vec<_>>().join("; ")
}

/// What to do with a family, and the command that does it.
pub(crate) fn load_command(family: &Family, commands: &CommandContext) -> (&'static str, String) {
    let lead = if family.distinct().all(|member| member.file.is_some()) {
        "To load the members together"
    } else {
        "To load the members together, crawl with --keep DIR and then run"
    };
    (lead, commands.load_family(&family.id).to_string())
}

fn next_step(family: &Family, commands: &CommandContext, terminal: Terminal) -> String {
    let (lead, command) = load_command(family, commands);
    format!("{}  {}\n", terminal.paragraph(0, Tone::Plain, &format!("{lead}:")), terminal.paint(Tone::Accent, &command))
}

fn label(member: &FamilyMember) -> String {
    member.member.as_ref().map_or_else(|| member.name.clone(), |inside| format!("{}/{inside}", member.name))
}

fn block(family: &Family, most: usize, terminal: Terminal) -> String {
    let mut out = format!("{}  {}\n", terminal.paint(Tone::Strong, &family.id), size(family));
    let why = match list(family.common(), most.saturating_mul(2)).as_str() {
        "" if family.fields.is_empty() => "The rows have no named fields".into(),
        "" => "No one field is in every member".into(),
        common => format!("Common fields: {common}"),
    };
    out += &terminal.paragraph(2, Tone::Faint, &why);
    let mut table = Table::new([Column::path("").at_least(30), Column::number(""), Column::prose("")]).indented(2);
    for member in family.members.iter().take(most) {
        let difference = Cell::toned(Tone::Warn, difference(family, member, most));
        table.row([label(member).into(), plural(member.row_count, "row").into(), difference]);
    }
    out += &table.text(terminal);
    if let Some(more @ 1..) = family.members.len().checked_sub(most) {
        let note = format!("… and {} more; name the family to list them", count(more as u64));
        out += &terminal.paragraph(2, Tone::Faint, &note);
    }
    out
}
