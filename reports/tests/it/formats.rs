use jhound_reports::{Cell, Column, Table, Terminal, Tone, csv, human, markdown};
use unicode_width::UnicodeWidthStr;

fn table() -> Table {
    let columns = [Column::path("path"), Column::number("n"), Column::prose("why"), Column::text("seen").optional()];
    let mut table = Table::new(columns).indented(2);
    table.row([
        "駅.駅.駅.駅.駅.駅.駅.駅.駅.駅.name",
        "12",
        "a sentence that is too long for a narrow terminal",
        "☀️☀️☀️☀️☀️☀️☀️☀️☀️",
    ]);
    table.row([Cell::toned(Tone::Bad, "\u{1b}[2J\u{202e}"), "1,000".into(), "a | b".into()]);
    table
}

#[test]
fn a_table_fits_every_width_that_can_hold_it() {
    for width in 47..130 {
        let text = table().text(Terminal { width: Some(width), colour: false });
        assert!(text.lines().all(|line| line.width() <= width && !line.ends_with(' ')), "{width}:\n{text}");
        assert!(text.contains("name") && text.contains("1,000") && text.contains("terminal"), "{text}");
        assert_eq!(text.contains("seen"), width >= 59, "{width}:\n{text}");
    }
}

#[test]
fn a_pipe_gets_whole_cells_and_no_escapes() {
    let text = table().text(Terminal::default());
    assert!(!text.contains(['…', '\u{1b}', '\u{202e}']), "{text}");
    assert!(table().text(Terminal { width: None, colour: true }).contains("\u{1b}[31m\\u{1b}[2J"));
}

#[test]
fn markdown_keeps_outside_text_as_text() {
    assert!(table().markdown().ends_with("| 1,000 | a \\| b |  |\n"));
    assert_eq!(markdown::link("a]", "https://a.example/x y>"), "[a\\]](<https://a.example/x%20y%3E>)");
    assert_eq!(markdown::link("a", " java\tscript:alert(1)"), "a");
}

#[test]
fn no_csv_cell_is_a_formula() {
    let cells = ["=A1", " @x", "+A1", "-2+3", "-inf", "\t=A1", "-2e3", "a\nb\u{1b}"];
    assert_eq!(csv::line(cells), "'=A1,' @x,'+A1,'-2+3,'-inf,\\t=A1,-2e3,\"a\nb\\u{1b}\"\n");
}

#[test]
fn figures_round_at_their_edges() {
    assert_eq!([0, 999, 1000, 100_000].map(human::count), ["0", "999", "1,000", "100,000"]);
    assert_eq!([1000, 9_960, 999_600, u64::MAX].map(human::size), ["1.0 kB", "10 kB", "1.0 MB", "18 EB"]);
    assert_eq!([2.5, 1200.0, -0.123456, 1e20].map(human::decimal), ["2.5", "1200", "-0.12346", "1.000e20"]);
    assert_eq!(["key", "entry", "address"].map(|noun| human::plural(2, noun)), ["2 keys", "2 entries", "2 addresses"]);
}
