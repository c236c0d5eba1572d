//! The scanner and the counts, held against an independent parser.

use std::collections::BTreeMap;

use jhound_analyzer::{
    Error, Input, Layout, Options, ReadOptions, Step, Tuning, Type,
    scan::{Number, Text, Visitor},
};
use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ReaderSettings, ValueType};

use crate::generate::{Writer, mutate};

#[derive(Debug, PartialEq)]
enum Token {
    Mark(&'static str),
    Key(String),
    String(String),
    Number(String),
}

#[derive(Default)]
struct Tokens(Vec<Token>);

impl Tokens {
    fn push(&mut self, token: Token) -> Result<(), Error> {
        self.0.push(token);
        Ok(())
    }
}

impl Visitor for Tokens {
    type Error = Error;

    fn begin_object(&mut self, _: u64) -> Result<(), Error> {
        self.push(Token::Mark("{"))
    }
    fn end_object(&mut self, _: u64) -> Result<(), Error> {
        self.push(Token::Mark("}"))
    }
    fn begin_array(&mut self, _: u64) -> Result<(), Error> {
        self.push(Token::Mark("["))
    }
    fn end_array(&mut self, _: u64) -> Result<(), Error> {
        self.push(Token::Mark("]"))
    }
    fn key(&mut self, key: Text<'_>) -> Result<(), Error> {
        self.push(Token::Key(key.decode(&mut String::new()).into()))
    }
    fn string(&mut self, text: Text<'_>) -> Result<(), Error> {
        self.push(Token::String(text.decode(&mut String::new()).into()))
    }
    fn number(&mut self, number: Number<'_>) -> Result<(), Error> {
        self.push(Token::Number(number.raw().into()))
    }
    fn boolean(&mut self, value: bool, _: u64) -> Result<(), Error> {
        self.push(Token::Mark(if value { "true" } else { "false" }))
    }
    fn null(&mut self, _: u64) -> Result<(), Error> {
        self.push(Token::Mark("null"))
    }
}

/// What struson reads: the tokens, and the values of each type at each path.
#[derive(Default)]
struct Expected {
    tokens: Vec<Token>,
    counts: BTreeMap<(String, Type), u64>,
}

impl Expected {
    fn of(bytes: &[u8]) -> Result<Self, ReaderError> {
        let settings = ReaderSettings { restrict_number_values: false, ..ReaderSettings::default() };
        let (mut reader, mut expected) = (JsonStreamReader::new_custom(bytes, settings), Self::default());
        expected.value(&mut reader, "")?;
        reader.consume_trailing_whitespace()?;
        Ok(expected)
    }

    fn value(&mut self, reader: &mut impl JsonReader, path: &str) -> Result<(), ReaderError> {
        let below = |step: Step| {
            let mut path = path.to_owned();
            step.write_onto(&mut path);
            path
        };
        let (kind, last) = match reader.peek()? {
            ValueType::Object => {
                reader.begin_object()?;
                self.tokens.push(Token::Mark("{"));
                while reader.has_next()? {
                    let key = reader.next_name_owned()?;
                    self.tokens.push(Token::Key(key.clone()));
                    self.value(reader, &below(Step::Key(key.into())))?;
                }
                reader.end_object()?;
                (Type::Object, Token::Mark("}"))
            }
            ValueType::Array => {
                reader.begin_array()?;
                self.tokens.push(Token::Mark("["));
                while reader.has_next()? {
                    self.value(reader, &below(Step::Item))?;
                }
                reader.end_array()?;
                (Type::Array, Token::Mark("]"))
            }
            ValueType::String => (Type::String, Token::String(reader.next_string()?)),
            ValueType::Number => (Type::Number, Token::Number(reader.next_number_as_string()?)),
            ValueType::Boolean => (Type::Boolean, Token::Mark(if reader.next_bool()? { "true" } else { "false" })),
            ValueType::Null => (Type::Null, reader.next_null().map(|()| Token::Mark("null"))?),
        };
        self.tokens.push(last);
        *self.counts.entry((path.into(), kind)).or_default() += 1;
        Ok(())
    }
}

fn with_window(window: usize) -> Options {
    let read = ReadOptions { tuning: Tuning { window, ..Tuning::default() }, ..ReadOptions::default() };
    Options { read, maps: false, ..Options::default() }
}

fn tokens(bytes: &[u8], options: &Options) -> Result<Vec<Token>, String> {
    let document = Input::bytes("", bytes).open(&options.read).next().unwrap().result.unwrap();
    let mut tokens = Tokens::default();
    document.scan(Layout::Document, &mut tokens).map_err(|error| error.to_string())?;
    Ok(tokens.0)
}

fn generated(seed: u64) -> Writer {
    let mut writer = Writer::new(seed, false);
    writer.list("{}", 1, |writer, _| {
        writer.key("rows");
        writer.list("[]", 5, |writer, _| writer.object(2));
    });
    writer
}

fn assert_agrees(bytes: &[u8], windows: impl Iterator<Item = usize>) {
    let shown = String::from_utf8_lossy(bytes);
    let (whole, profile) = (tokens(bytes, &with_window(1 << 16)), crate::read("", bytes, &with_window(1 << 16)));
    match (Expected::of(bytes), &whole, &profile) {
        (Ok(mut expected), Ok(tokens), Ok(profile)) => {
            assert_eq!(*tokens, expected.tokens, "{shown}");
            let counts = profile.fields.iter().flat_map(|field| {
                field.counts.types().into_iter().map(|(kind, count)| ((field.path.to_string(), kind), count))
            });
            expected.counts.remove(&(String::new(), Type::Object));
            assert_eq!(counts.collect::<BTreeMap<_, _>>(), expected.counts, "{shown}");
        }
        // struson has no text for half a character, and jhound says that it met one.
        (Err(_), Ok(_), Ok(profile)) => assert!(!profile.deviations.is_empty(), "{shown}"),
        (Err(_), Err(_), Ok(profile)) => assert_ne!(profile.layout, Layout::Document, "{shown}"),
        (Err(_), Err(_), Err(error)) => assert!(matches!(error, Error::Document(_)), "{error}: {shown}"),
        (expected, ..) => panic!("struson: {:?}, scan: {whole:?}, profile: {profile:?}: {shown}", expected.err()),
    }
    let profile = profile.map_err(|error| error.to_string());
    for options in windows.map(with_window) {
        assert_eq!(tokens(bytes, &options), whole, "{options:?}: {shown}");
        assert_eq!(
            crate::read("", bytes, &options).map_err(|error| error.to_string()),
            profile,
            "{options:?}: {shown}"
        );
    }
}

#[test]
fn generated_documents_read_the_same_at_every_window_size() {
    for seed in 0..4 {
        let text = generated(seed).text;
        assert_agrees(text.as_bytes(), 1..=text.len() + 1);
    }
    for seed in 4..150 {
        assert_agrees(generated(seed).text.as_bytes(), [1, seed as usize].into_iter());
    }
}

#[test]
fn mutated_documents_are_refused_just_where_struson_refuses_them() {
    for seed in 0..700 {
        let Writer { mut rng, text, .. } = generated(seed);
        let mut bytes = text.into_bytes();
        mutate(&mut bytes, &mut rng);
        assert_agrees(&bytes, [rng.usize(1..200)].into_iter());
    }
}
