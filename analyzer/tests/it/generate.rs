//! Seeded JSON, rich in what could mislead a scanner or a splitter.

use fastrand::Rng;

const KEYS: [&str; 14] = [
    "id",
    "a",
    "type",
    "coordinates",
    "geometry",
    "value",
    "",
    r#"q\"\\"#,
    r"\u0061",
    "é",
    "},{",
    "a_key_of_over_thirty_two_bytes_in_all",
    "fifteen_bytes_1",
    "fifteen_bytes_2",
];
const STRINGS: [&str; 22] = [
    "",
    "x",
    "12",
    "-0.50",
    "007",
    " 1e3 ",
    "TRUE",
    "false",
    "N/A",
    "2020-02-29",
    "13/01/2020",
    "1,5",
    "Point",
    "Polygon",
    r#"\"},{\"id\":1},{\""#,
    "],[1,2],[",
    r#"\\"#,
    r#"\\\",\""#,
    r"\n\u00e9\ud83d\ude00",
    "東京 🙂",
    ",",
    "a string that is longer than two vectors of sixteen bytes, and longer than three",
];
const NUMBERS: [&str; 14] = [
    "0",
    "-0",
    "7",
    "-12",
    "0.5",
    "-179.123456789012345",
    "181.5",
    "1e5",
    "-2.5E-3",
    "9007199254740993",
    "1.50",
    "1.5",
    "123456789012345678901234567890123456789",
    "0.000000000000000000000000000000001",
];

pub struct Writer {
    pub rng: Rng,
    spaces: &'static [&'static str],
    pub text: String,
}

impl Writer {
    pub fn new(seed: u64, one_line: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let spaces: &[&str] = match rng.u8(..3) {
            0 => &[""],
            1 => &["", "", " ", "\t "],
            _ if one_line => &[" "],
            _ => &["", " ", "\n  ", "\r\n                    "],
        };
        Self { rng, spaces, text: String::new() }
    }

    fn push(&mut self, token: &str) {
        let space = self.pick(self.spaces);
        self.text.extend([token, space]);
    }

    fn pick(&mut self, from: &[&'static str]) -> &'static str {
        from[self.rng.usize(..from.len())]
    }

    pub fn list(&mut self, brackets: &str, count: usize, mut item: impl FnMut(&mut Self, usize)) {
        self.push(&brackets[..1]);
        for index in 0..count {
            if index > 0 {
                self.push(",");
            }
            item(self, index);
        }
        self.push(&brackets[1..]);
    }

    pub fn key(&mut self, key: &str) {
        self.push(&format!("\"{key}\""));
        self.push(":");
    }

    fn number(&mut self) {
        let random = format!("{}", f64::from(self.rng.i32(-99_999..99_999)) / 10f64.powi(self.rng.i32(0..4)));
        let spelled = self.pick(&NUMBERS);
        let is_random = self.rng.bool();
        self.push(if is_random { &random } else { spelled });
    }

    pub fn positions(&mut self, count: usize) {
        let width = self.rng.usize(2..4);
        self.list("[]", count, |writer, _| {
            let width = if writer.rng.u8(..20) == 0 { writer.rng.usize(..5) } else { width };
            writer.list("[]", width, |writer, _| writer.number());
        });
    }

    /// Mostly with the keys in one order, so that the scanner comes to expect them.
    pub fn object(&mut self, depth: u32) {
        let count = self.rng.usize(..7);
        self.list("{}", count, |writer, index| {
            let key = if writer.rng.u8(..4) == 0 { writer.pick(&KEYS) } else { KEYS[index] };
            writer.key(key);
            writer.value(depth);
        });
    }

    pub fn value(&mut self, depth: u32) {
        let count = self.rng.usize(..5);
        match self.rng.u8(..if depth == 0 { 8 } else { 12 }) {
            0..3 => {
                let text = self.pick(&STRINGS);
                self.push(&format!("\"{text}\""));
            }
            3..6 => self.number(),
            6..8 => {
                let word = self.pick(&["true", "false", "null"]);
                self.push(word);
            }
            8..10 => self.object(depth - 1),
            10 => self.positions(count),
            _ => self.list("[]", count, |writer, _| writer.value(depth - 1)),
        }
    }
}

/// One small slip of the hand or of the disk.
pub fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const SLIPS: &[u8] = b"{}[],:\"\\0-.e t\n\x00\xff\xc3";
    let (at, slip) = (rng.usize(..bytes.len()), SLIPS[rng.usize(..SLIPS.len())]);
    match rng.u8(..4) {
        0 => bytes[at] = slip,
        1 => bytes.insert(at, slip),
        2 => drop(bytes.remove(at)),
        _ => bytes.truncate(at),
    }
}
