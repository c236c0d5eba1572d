//! `jhound sql`: questions to the metrics database.

use std::io::{self, BufWriter, Write};

use jhound_model::{Answer, CommandContext, Value};
use jhound_reports::{
    Cell, Column, Table, Terminal, Tone, human,
    rows::{Rows, Style},
};
use jhound_store::{Location, NAMED_QUERIES, NamedQuery, Problem, Question, Store, View};

use crate::{
    database::{self, DbFlag},
    exit::{self, Status},
};

type Tables = indexmap::IndexMap<String, Vec<String>>;

/// Ask the database a question, in SQL or by name
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound sql --list
  jhound sql unusable-by-publisher
  jhound sql types --pooled
  jhound sql has-field latitude --format csv
  jhound sql 'SELECT kind, count(*) FROM documents GROUP BY kind'
  jhound sql --db data.db 'SELECT * FROM stations'")]
pub struct Args {
    /// One SELECT, or the name of a ready question
    #[arg(required_unless_present = "list", allow_hyphen_values = true)]
    query: Option<String>,
    /// What a ready question asks about, where it takes something
    argument: Option<String>,
    /// Show the views, the loaded tables of --db, and the ready questions
    #[arg(long, conflicts_with = "query")]
    list: bool,
    /// Print a ready question's SQL instead of its answer
    #[arg(long, conflicts_with = "list")]
    show: bool,
    /// Give one of the paper's tables over all portals together, counting each address once
    #[arg(long, conflicts_with = "list")]
    pooled: bool,
    /// The form of the answer; json is one object a line
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    db: DbFlag,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[value(alias = "table")]
    Text,
    Csv,
    Json,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let Some(query) = &args.query else { return args.list() };
    let commands = args.commands();
    let named = if args.show || is_name(query) { Some(named(query, &commands)?) } else { None };
    let named = if args.pooled { Some(pooled(named)?) } else { named.cloned() };
    let question = match &named {
        Some(named) if args.show => return Ok(writeln!(io::stdout(), "{}", named.sql).map(|()| Status::Done)?),
        Some(named) => {
            let wrong = || {
                exit::usage(format_args!("write it as `{}`", commands.on_database(&format!("sql {}", named.usage()))))
            };
            named.question(args.argument.as_deref()).ok_or_else(wrong)?
        }
        None if args.argument.is_some() => return Err(exit::usage("put the whole statement in quotes")),
        None => Question::typed(query),
    };
    let mut rows = args.rows();
    // A statement may be about tables that `load` made, in a database with no metrics.
    let open =
        async |at: &Location| if named.is_some() { Store::open_views(at).await } else { Store::open_any(at).await };
    args.db.open(open, async |store| {
        let answered = store.ask(&question, |answer| anyhow::Ok(rows.take(answer)?)).await;
        answered.map_err(|error| blame_the_statement(error, &commands))
    })?;
    rows.finish()?;
    Ok(Status::Done)
}

impl Args {
    /// A `--db` that names no database is refused only where one is opened.
    fn commands(&self) -> CommandContext {
        self.db.location().map(|location| database::command_context(&location)).unwrap_or_default()
    }

    fn rows(&self) -> Rows<impl Write + use<>> {
        let style = match self.format {
            Format::Text => Style::Table(Terminal::stdout()),
            Format::Csv => Style::Csv,
            Format::Json => Style::Json,
        };
        Rows::new(BufWriter::with_capacity(64 << 10, io::stdout()), style)
    }

    fn list(&self) -> anyhow::Result<Status> {
        let views = jhound_support::runtime::on_this_thread()?.block_on(jhound_store::views())?;
        // The rest of the list needs no database, so one that has no loaded tables, or is not there, is no error.
        let tables =
            self.db.db.as_ref().and_then(|_| self.db.open(Store::open_any, loaded_tables).ok()).unwrap_or_default();
        if self.format == Format::Text {
            io::stdout().write_all(listing(&tables, &views, &self.commands(), Terminal::stdout()).as_bytes())?;
            return Ok(Status::Done);
        }
        let views =
            views.iter().map(|view| ["view", view.name, view.about, &view.columns.join(", ")].map(String::from));
        let queries = NAMED_QUERIES.iter().map(|query| ["query", query.name, query.about, ""].map(String::from));
        let mut rows = self.rows();
        rows.take(Answer::Columns(["kind", "name", "about", "columns"].map(String::from).into()))?;
        let tables = tables.iter().map(|(name, columns)| ["table", name, "", &columns.join(", ")].map(String::from));
        tables.chain(views).chain(queries).try_for_each(|row| rows.take(Answer::Row(row.map(Value::Text).into())))?;
        rows.finish()?;
        Ok(Status::Done)
    }
}

/// The columns of each table that `load` made.
async fn loaded_tables(store: &Store) -> anyhow::Result<Tables> {
    let mut tables = Tables::new();
    let take = |answer| {
        if let Answer::Row(row) = answer
            && let Ok([Value::Text(table), Value::Text(column)]) = <[_; 2]>::try_from(row)
        {
            tables.entry(table).or_default().push(column);
        }
        anyhow::Ok(())
    };
    store.ask(&Question::typed("SELECT table_name, column_name FROM _jhound_columns"), take).await?;
    Ok(tables)
}

/// No statement is a single word, so such a query must be a name.
fn is_name(query: &str) -> bool {
    query.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_')) && !query.eq_ignore_ascii_case("select")
}

fn named(query: &str, commands: &CommandContext) -> anyhow::Result<&'static NamedQuery> {
    let name = query.to_lowercase().replace('_', "-");
    NAMED_QUERIES.iter().find(|named| named.name == name).ok_or_else(|| {
        let hint = crate::suggest::did_you_mean(&name, NAMED_QUERIES.iter().map(|named| named.name));
        let list = commands.on_database("sql --list");
        exit::usage(format_args!("no ready question is called {query:?};{hint} `{list}` shows them"))
    })
}

fn pooled(named: Option<&NamedQuery>) -> anyhow::Result<NamedQuery> {
    named.and_then(NamedQuery::pooled).ok_or_else(|| {
        let tables = NAMED_QUERIES.iter().filter(|query| query.pooled().is_some()).map(|query| query.name);
        exit::usage(format_args!("--pooled goes with the paper's tables: {}", human::list(tables, usize::MAX)))
    })
}

fn blame_the_statement(error: anyhow::Error, commands: &CommandContext) -> anyhow::Error {
    let list = commands.on_database("sql --list");
    match error.downcast_ref().map(|error: &jhound_store::Error| &error.problem) {
        Some(Problem::Statement(why)) => exit::usage(format_args!("{why}; `{list}` shows the views and tables")),
        Some(problem @ Problem::NotAQuery) => exit::usage(format_args!("{problem}; `{list}` shows what there is")),
        _ => error,
    }
}

fn listing(loaded: &Tables, views: &[View], commands: &CommandContext, terminal: Terminal) -> String {
    let new_table = || Table::new([Column::whole(""), Column::prose("")]).indented(2);
    let mut view_table = new_table();
    for view in views {
        view_table.row([Cell::toned(Tone::Accent, view.name), view.about.into()]);
        view_table.row(["".into(), Cell::toned(Tone::Faint, view.columns.join(", "))]);
    }
    let mut query_table = new_table();
    for query in NAMED_QUERIES.iter() {
        query_table.row([Cell::toned(Tone::Accent, query.usage()), query.about.into()]);
    }
    let mut loaded_table = new_table();
    for (name, columns) in loaded {
        loaded_table.row([Cell::toned(Tone::Accent, name.clone()), Cell::toned(Tone::Faint, columns.join(", "))]);
    }
    let views = view_table.text(terminal);
    let queries = query_table.text(terminal);
    let tables = loaded_table.text(terminal);
    let heading = |text| terminal.paragraph(0, Tone::Strong, text);
    let tables = if loaded.is_empty() { String::new() } else { format!("{}{tables}\n", heading("Loaded tables")) };
    // As one line, since a command that is wrapped cannot be copied.
    let ready = format!("Ready questions: {}", commands.on_database("sql NAME"));
    format!("{tables}{}{views}\n{}\n{queries}", heading("Views"), terminal.paint(Tone::Strong, &ready))
}
