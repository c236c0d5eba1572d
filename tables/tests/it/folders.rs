use std::{
    fs::{self, File},
    path::Path,
};

use jhound_tables::{Error, FileFormat, Mode, PlanOptions, Receipt, Target};
use parquet::file::reader::SerializedFileReader;
use tempfile::TempDir;

use crate::support::{self, assert_fails, options, texts};

fn load(folder: &Path, format: FileFormat, text: &str, mode: &Mode) -> Result<Receipt, Error> {
    let target = Target::Folder(folder.into(), format);
    support::load(&target, texts(&[text]), mode, &PlanOptions { cast: true, ..options(target.dialect()) })
}

fn listing(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn parquet_rows(file: &Path) -> Vec<String> {
    let rows = SerializedFileReader::new(File::open(file).unwrap()).unwrap().into_iter();
    rows.map(|row| row.unwrap().get_column_iter().map(|(_, field)| field.to_string()).collect::<Vec<_>>().join("|"))
        .collect()
}

#[test]
fn sparse_rows_share_one_row_group_and_keep_their_places() {
    use parquet::file::reader::{FileReader, SerializedFileReader};

    let row = |n: usize| format!(r#"{{"n":{n},"c{}":"v{n}"}}"#, n % 300);
    let rows = format!("[{}]", (0..5000).map(row).collect::<Vec<_>>().join(","));
    let folder = tempfile::tempdir().unwrap();
    let target = Target::Folder(folder.path().into(), FileFormat::Parquet);
    let mut options = options(target.dialect());
    options.profile.maps = false;
    support::load(&target, texts(&[&rows]), &Mode::Refresh, &options).unwrap();
    let file = SerializedFileReader::new(std::fs::File::open(folder.path().join("t.parquet")).unwrap()).unwrap();
    assert_eq!((file.num_row_groups(), file.metadata().file_metadata().num_rows()), (1, 5000));
    for (n, row) in file.into_iter().enumerate() {
        let row = row.unwrap();
        let cells = row.get_column_iter().skip(2).filter(|(_, cell)| **cell != parquet::record::Field::Null);
        let cells: Vec<_> = cells.map(|(name, cell)| format!("{name}={cell}")).collect();
        assert_eq!(cells, [format!("n={n}"), format!("c{}=\"v{n}\"", n % 300)]);
    }
}

#[test]
fn csv_is_no_formula_and_loses_nothing() {
    let strings = ["=1+1", " @x", "+44", "-2+3", "-1.5", "'a", "\tb", "two\r\n\"lines\",", "", "plain"];
    let rows: Vec<_> = strings.iter().map(|s| serde_json::json!({"s": s})).chain([serde_json::json!({})]).collect();
    let folder = TempDir::new().unwrap();
    load(folder.path(), FileFormat::Csv, &serde_json::to_string(&rows).unwrap(), &Mode::Refresh).unwrap();
    let text = fs::read_to_string(folder.path().join("t.csv")).unwrap();
    assert!(text.contains("9,\"1.json\",\"\"\n") && text.ends_with("11,\"1.json\",\n"), "empty is not null: {text}");
    let cells: Vec<_> =
        csv::Reader::from_reader(text.as_bytes()).records().map(|row| row.unwrap()[2].to_owned()).collect();
    assert_eq!(cells[..7], ["'=1+1", "' @x", "'+44", "'-2+3", "-1.5", "''a", "'\tb"]);
    assert!(cells.iter().zip(strings).all(|(cell, string)| cell.strip_prefix('\'').unwrap_or(cell) == string));
}

#[test]
fn parquet_has_types() {
    let folder = TempDir::new().unwrap();
    let rows = r#"[{"i":1,"r":1.5,"b":true,"s":"x","d":"1969-12-31","at":"2024-02-29T08:00:00Z"},{}]"#;
    load(folder.path(), FileFormat::Parquet, rows, &Mode::Refresh).unwrap();
    let rows = parquet_rows(&folder.path().join("t.parquet"));
    assert!(rows[0].starts_with(r#"1|"1.json"|1|1.5|true|"x"|1969-12-31|2024-02-29 08:00:00"#), "{rows:?}");
    assert_eq!(rows[1], r#"2|"1.json"|null|null|null|null|null|null"#);
}

#[test]
fn adding_to_files_gives_what_one_load_would() {
    let old = r#"{"id":1,"s":"'=\n\"","e":"","r":NaN,"m":-Infinity,"b":false,"d":"1969-12-31","at":"2024-02-29T08:00:00.5Z","n":1,"tags":["x"]}"#;
    let new = r#"{"id":2,"tags":["y"],"n":2,"more":0.1}"#;
    for format in [FileFormat::Csv, FileFormat::Parquet] {
        let (apart, together) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        load(apart.path(), format, &format!("[{old},{{\"id\":9}}]"), &Mode::Refresh).unwrap();
        load(apart.path(), format, &format!("[{new},{{\"id\":8}}]"), &Mode::Append).unwrap();
        load(together.path(), format, &format!("[{old},{{\"id\":9}},{new},{{\"id\":8}}]"), &Mode::Refresh).unwrap();
        let rows = |folder: &TempDir, table: &str| match folder.path().join(format!("{table}.{format}")) {
            file if format == FileFormat::Csv => fs::read_to_string(file).unwrap().lines().map(String::from).collect(),
            file => parquet_rows(&file),
        };
        assert_eq!([rows(&apart, "t"), rows(&apart, "t__tags")], [rows(&together, "t"), rows(&together, "t__tags")]);

        let receipt = load(apart.path(), format, r#"[{"id":1},{"id":2}]"#, &Mode::Upsert("id".into())).unwrap();
        assert_eq!((receipt.rows_replaced, rows(&apart, "t__tags").len()), (2, usize::from(format == FileFormat::Csv)));
    }
}

#[test]
fn other_files_are_left_alone() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("t.csv"), "mine").unwrap();
    let load = |text, mode| load(folder.path(), FileFormat::Csv, text, &mode);
    assert_fails(load("[{}]", Mode::Refresh), "is there already");
    assert_fails(load("[{}]", Mode::Append), "not as jhound wrote it");
    assert_eq!(listing(folder.path()), ["t.csv"]);
    assert_eq!(fs::read_to_string(folder.path().join("t.csv")).unwrap(), "mine");

    load(r#"[{"tags":[1]},{}]"#, Mode::Replace).unwrap();
    assert_eq!(listing(folder.path()), ["_jhound_csv.json", "t.csv", "t__tags.csv"]);
    load("[{}]", Mode::Replace).unwrap();
    assert_eq!(listing(folder.path()), ["_jhound_csv.json", "t.csv"]);
}

#[test]
fn an_edit_is_noticed_although_it_keeps_the_size() {
    let folder = TempDir::new().unwrap();
    let (file, load) =
        (folder.path().join("t.csv"), |mode| load(folder.path(), FileFormat::Csv, r#"[{"a":"old"}]"#, &mode));
    load(Mode::Refresh).unwrap();
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("old", "new")).unwrap();
    assert_fails(load(Mode::Append), "not as jhound wrote it");
}

#[test]
fn a_failed_load_leaves_no_folder() {
    let parent = TempDir::new().unwrap();
    assert_fails(
        load(&parent.path().join("out"), FileFormat::Csv, r#"[{"a":1},{"a":1}]"#, &Mode::Upsert("a".into())),
        "value 1",
    );
    assert_eq!(listing(parent.path()), [""; 0]);
}

#[test]
fn a_time_can_be_the_key_of_files() {
    for (format, zone) in
        [FileFormat::Csv, FileFormat::Parquet].into_iter().flat_map(|format| [(format, ""), (format, "Z")])
    {
        let (folder, rows) = (
            TempDir::new().unwrap(),
            format!(r#"[{{"at":"2024-02-29T08:00:00{zone}"}},{{"at":"2024-03-01T08:00:00{zone}"}}]"#),
        );
        load(folder.path(), format, &rows, &Mode::Refresh).unwrap();
        assert_eq!(
            load(folder.path(), format, &rows, &Mode::Upsert("at".into())).unwrap().rows_replaced,
            2,
            "{format}{zone}"
        );
    }
}
