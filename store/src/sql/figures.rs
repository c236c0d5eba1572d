//! The [figures](jhound_audit::figures) of the paper, spelled in SQL that runs on either database.

use jhound_audit::figures::{Column, Condition, Figure, Operand};
use jhound_model::Scope;

use crate::scope;

const DOCUMENTS: &str = "documents d USING (document_id)";
const LEVELS: &str = "levels l USING (document_id)";

/// The query that gives a figure for the resources of a scope. It is shown to users.
pub fn figure_sql(figure: &Figure, scope: &Scope) -> String {
    match figure {
        Figure::Count(None) => scope::select(scope, "count(*)", &[], &[]),
        Figure::Count(Some(condition)) => {
            let joins: &[&str] = if condition.is_of_document() { &[DOCUMENTS] } else { &[] };
            let test = spelled(condition, &qualified);
            // The scope adds conditions of its own, with AND.
            let test = if matches!(condition, Condition::Any(_)) { format!("({test})") } else { test };
            scope::select(scope, "count(*)", joins, &[&test])
        }
        Figure::Sum(column) => {
            scope::select(scope, &format!("coalesce(sum({}), 0)", qualified(*column)), &[DOCUMENTS], &[])
        }
        Figure::ValuesOnLevels(comparison, level) => {
            let test = format!("l.level {comparison} {level}");
            scope::select(scope, "coalesce(sum(l.value_count), 0)", &[LEVELS], &[&test])
        }
    }
}

/// The count of the rows that meet a condition, in a query where its columns need no table's name.
pub(crate) fn count_where(condition: &Condition) -> String {
    format!("count(*) FILTER (WHERE {})", spelled(condition, &|column| column.name.into()))
}

fn qualified(column: Column) -> String {
    format!("{}.{}", if column.is_of_document() { 'd' } else { 'r' }, column.name)
}

fn spelled(condition: &Condition, name: &dyn Fn(Column) -> String) -> String {
    let joined = |parts: &[Condition], word: &str| {
        let part = |part: &Condition| match part {
            Condition::Any(_) => format!("({})", spelled(part, name)),
            _ => spelled(part, name),
        };
        parts.iter().map(part).collect::<Vec<_>>().join(word)
    };
    match condition {
        Condition::Known(column) => format!("{} IS NOT NULL", name(*column)),
        Condition::Compare(column, comparison, operand) => {
            let operand = match operand {
                Operand::Number(number) => number.to_string(),
                Operand::Name(text) => format!("'{text}'"),
                Operand::Column(other) => name(*other),
            };
            format!("{} {comparison} {operand}", name(*column))
        }
        Condition::All(parts) => joined(parts, " AND "),
        Condition::Any(parts) => joined(parts, " OR "),
    }
}
