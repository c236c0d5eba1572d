//! Rewrites one of Java's regular expressions in the syntax of `fancy_regex`.
//!
//! The two look alike and differ in many small ways: `\h`, `\<`, `\p{Punct}`, `.` and `$` are all valid in both, and
//! mean other things. So nothing is passed on as it was written. Each construct is read by Java's rules and spelled out
//! in terms that have one meaning, and a construct that cannot be is refused.

/// Why a pattern has no translation.
#[derive(Debug, thiserror::Error)]
pub enum PatternError {
    /// Java refuses it too.
    #[error("{0}")]
    Invalid(&'static str),
    /// Java may take it, and jhound cannot promise the same matches.
    #[error("{0}")]
    Unsupported(String),
}

type Result<T> = std::result::Result<T, PatternError>;

fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(PatternError::Unsupported(what.into()))
}

/// Groups and classes are read by recursion.
const MAX_NESTING: usize = 30;

// Java has five line ends, and counts CR LF as one.
const NOT_A_LINE_END: &str = r"[^\n\r\x{85}\x{2028}\x{2029}]";
const LINE_START: &str = r"(?:\A|(?<=[\n\x{85}\x{2028}\x{2029}])|(?<=\r)(?!\n))(?!\z)";
const LINE_END: &str = r"(?:\z|(?=[\r\x{85}\x{2028}\x{2029}])|(?<!\r)(?=\n))";
const LAST_LINE_END: &str = r"(?:\z|(?=(?:\r\n|[\r\x{85}\x{2028}\x{2029}])\z)|(?<!\r)(?=\n\z))";
const LINE_BREAK: &str = r"(?:\r\n|[\n-\r\x{85}\x{2028}\x{2029}])";

/// The members of `\d` and its like.
const SHORTHANDS: [(char, &str); 5] = [
    ('d', "0-9"),
    ('h', r"\x20\t\x{A0}\x{1680}\x{180E}\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}"),
    ('s', r"\x20\t-\r"),
    ('v', r"\n-\r\x{85}\x{2028}\x{2029}"),
    ('w', "0-9A-Za-z_"),
];

/// The members of `\p{Punct}` and its like, which in Java are ASCII alone.
const POSIX_CLASSES: [(&str, &str); 13] = [
    ("ASCII", r"\x00-\x7F"),
    ("Alnum", "0-9A-Za-z"),
    ("Alpha", "A-Za-z"),
    ("Blank", r"\x20\t"),
    ("Cntrl", r"\x00-\x1F\x7F"),
    ("Digit", "0-9"),
    ("Graph", r"\x21-\x7E"),
    ("Lower", "a-z"),
    ("Print", r"\x20-\x7E"),
    ("Punct", r"\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E"),
    ("Space", r"\x20\t-\r"),
    ("Upper", "A-Z"),
    ("XDigit", "0-9A-Fa-f"),
];

/// Unicode's general categories, which both libraries know by these names.
const CATEGORIES: &str = "Cc Cf L Ll Lm Lo Lt Lu M Mc Me Mn N Nd Nl No P Pc Pd Pe Pf Pi Po Ps S Sc Sk Sm So Z Zl Zp Zs";

pub fn translate(pattern: &str) -> Result<String> {
    let mut reader = Reader { rest: &unquote(pattern), ..Reader::default() };
    let whole = reader.alternatives()?;
    if reader.rest.is_empty() { Ok(whole.text) } else { Err(PatternError::Invalid("a ) closes no group")) }
}

/// Writes out what stands between `\Q` and `\E`, as Java does before it reads anything else.
fn unquote(pattern: &str) -> String {
    let mut unquoted = String::new();
    let mut chars = pattern.chars();
    while let Some(next) = chars.next() {
        if next == '\\'
            && let Some(after) = chars.as_str().strip_prefix('Q')
        {
            let (quoted, rest) = after.split_once(r"\E").unwrap_or((after, ""));
            unquoted.extend(quoted.chars().map(code_point));
            chars = rest.chars();
            continue;
        }
        unquoted.push(next);
        if next == '\\' {
            unquoted.extend(chars.next());
        }
    }
    unquoted
}

fn code_point(character: char) -> String {
    format!(r"\x{{{:X}}}", u32::from(character))
}

#[derive(Default, Clone, Copy)]
struct Flags {
    /// For ASCII letters only.
    ignore_case: bool,
    multiline: bool,
    dot_all: bool,
}

/// A part of the translation.
struct Piece {
    text: String,
    /// Engines differ on when to stop repeating something that matches no text.
    may_be_empty: bool,
}

impl Piece {
    fn solid(text: impl Into<String>) -> Self {
        Self { text: text.into(), may_be_empty: false }
    }

    fn empty(text: impl Into<String>) -> Self {
        Self { text: text.into(), may_be_empty: true }
    }
}

/// What an escape means where it means the same in a class and outside one.
enum Escape {
    Character(char),
    Class(String),
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    flags: Flags,
    nesting: usize,
    is_looking_behind: bool,
    /// How many groups have been opened that capture.
    groups: usize,
    /// Those of them that a back-reference may name: closed, and not within a repetition or a look-around.
    settled_groups: Vec<usize>,
    group_names: Vec<String>,
}

impl Reader<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// The text before `end`, which is passed over too.
    fn until(&mut self, end: char) -> Result<String> {
        let (inside, rest) = self.rest.split_once(end).ok_or(PatternError::Invalid("a bracket is never closed"))?;
        self.rest = rest;
        Ok(inside.to_owned())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return unsupported(format!("brackets nested over {MAX_NESTING} deep"));
        }
        self.nesting += 1;
        let inside = read(self);
        self.nesting -= 1;
        inside
    }

    fn alternatives(&mut self) -> Result<Piece> {
        let mut whole = self.sequence()?;
        while self.eat("|") {
            let next = self.sequence()?;
            whole.text = format!("{}|{}", whole.text, next.text);
            whole.may_be_empty |= next.may_be_empty;
        }
        Ok(whole)
    }

    fn sequence(&mut self) -> Result<Piece> {
        let mut whole = Piece::empty("");
        while !self.rest.starts_with(['|', ')'])
            && let Some(first) = self.next()
        {
            let settled = self.settled_groups.len();
            let mut piece = self.atom(first)?;
            if self.rest.starts_with(['?', '*', '+', '{']) {
                self.settled_groups.truncate(settled);
                piece = self.repetition(piece)?;
            }
            whole.text += &piece.text;
            whole.may_be_empty &= piece.may_be_empty;
        }
        Ok(whole)
    }

    fn atom(&mut self, first: char) -> Result<Piece> {
        Ok(match first {
            '(' => self.nested(Self::group)?,
            '[' => Piece::solid(self.nested(Self::class)?),
            '\\' => self.escape_outside_class()?,
            '.' => Piece::solid(if self.flags.dot_all { "(?s:.)" } else { NOT_A_LINE_END }),
            '^' => Piece::empty(if self.flags.multiline { LINE_START } else { r"\A" }),
            '$' => Piece::empty(if self.flags.multiline { LINE_END } else { LAST_LINE_END }),
            '?' | '*' | '+' => {
                return Err(PatternError::Invalid("a ?, * or + has nothing to repeat; put \\\\ before it"));
            }
            '{' if self.rest.starts_with(|next: char| next.is_ascii_digit()) => {
                return unsupported("a count in braces with nothing to repeat");
            }
            '{' => return Err(PatternError::Invalid("a { starts no count; put \\\\ before it")),
            literal => self.literal(literal),
        })
    }

    fn literal(&self, character: char) -> Piece {
        Piece::solid(format!("[{}]", self.range(character, character)))
    }

    /// As members of a class.
    fn range(&self, first: char, last: char) -> String {
        let mut members = format!("{}-{}", code_point(first), code_point(last));
        if self.flags.ignore_case {
            for letter in ('A'..='Z').chain('a'..='z').filter(|letter| (first..=last).contains(letter)) {
                members.extend([letter.to_ascii_lowercase(), letter.to_ascii_uppercase()]);
            }
        }
        members
    }

    fn repetition(&mut self, piece: Piece) -> Result<Piece> {
        let (least, most) = match self.next() {
            Some('?') => (0, Some(1)),
            Some('*') => (0, None),
            Some('+') => (1, None),
            _ => self.count()?,
        };
        if piece.may_be_empty && (most != Some(1) || piece.text.is_empty()) {
            return unsupported("a repetition of something that can match no text");
        }
        if most.is_none() && self.is_looking_behind {
            return unsupported("a repetition with no upper bound in a look-behind");
        }
        // Within a repetition Java does not always go back to try the CR of a CR LF alone.
        let inside = match piece.text.as_str() {
            LINE_BREAK => format!("(?>{LINE_BREAK})"),
            text if text.contains(LINE_BREAK) => return unsupported(r"\R in a group that is repeated"),
            text => format!("(?:{text})"),
        };
        let mut text = format!("{inside}{{{least},{}}}", most.map(|most| most.to_string()).unwrap_or_default());
        if self.eat("?") {
            text.push('?');
        } else if self.eat("+") {
            if self.is_looking_behind || piece.text.starts_with('(') {
                return unsupported("a possessive repetition of a group, or in a look-behind");
            }
            text = format!("(?>{text})");
        }
        Ok(Piece { text, may_be_empty: piece.may_be_empty || least == 0 })
    }

    /// The rest of `{2}`, `{2,}` or `{2,5}`.
    fn count(&mut self) -> Result<(u32, Option<u32>)> {
        const BAD_COUNT: PatternError = PatternError::Invalid("a count in braces is not like {2}, {2,} or {2,5}");
        let number =
            |digits: &str| if digits.starts_with('+') { Err(BAD_COUNT) } else { digits.parse().or(Err(BAD_COUNT)) };
        let inside = self.until('}')?;
        let (least, most) = inside.split_once(',').unwrap_or((&inside, &inside));
        let least = number(least)?;
        let most = if most.is_empty() { None } else { Some(number(most)?) };
        if most.is_some_and(|most| most < least) { Err(BAD_COUNT) } else { Ok((least, most)) }
    }

    fn group(&mut self) -> Result<Piece> {
        let outer_flags = self.flags;
        let was_looking_behind = self.is_looking_behind;
        let look_around = ["?=", "?!", "?<=", "?<!"].into_iter().find(|opening| self.eat(opening));
        let opening = match look_around {
            Some(opening) => opening,
            None if self.eat("?>") => "?>",
            None if self.eat("?<") => self.group_name()?,
            None if self.eat("?") => {
                self.set_flags()?;
                // Such flags hold to the end of the enclosing group.
                if self.eat(")") {
                    return Ok(Piece::empty(""));
                }
                self.eat(":");
                "?:"
            }
            None => "",
        };
        if was_looking_behind && opening == "?>" {
            return unsupported("an atomic group in a look-behind");
        }
        self.is_looking_behind |= opening.starts_with("?<");
        self.groups += usize::from(opening.is_empty());
        let number = self.groups;
        let settled = self.settled_groups.len();
        let inside = self.alternatives()?;
        if !self.eat(")") {
            return Err(PatternError::Invalid("a ( is never closed"));
        }
        self.flags = outer_flags;
        self.is_looking_behind = was_looking_behind;
        match opening {
            "" => self.settled_groups.push(number),
            "?:" => {}
            _ => self.settled_groups.truncate(settled),
        }
        Ok(Piece {
            text: format!("({opening}{})", inside.text),
            may_be_empty: inside.may_be_empty || look_around.is_some(),
        })
    }

    /// Passes over a group's name, and gives the opening of a group that has none.
    fn group_name(&mut self) -> Result<&'static str> {
        let name = self.until('>')?;
        let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric());
        if !is_word || self.group_names.contains(&name) {
            return Err(PatternError::Invalid("a group's name is taken, or is not of letters and digits"));
        }
        self.group_names.push(name);
        Ok("")
    }

    fn set_flags(&mut self) -> Result<()> {
        let mut is_on = true;
        while !self.rest.starts_with([':', ')']) {
            match self.next() {
                Some('-') if is_on => is_on = false,
                Some('i') => self.flags.ignore_case = is_on,
                Some('m') => self.flags.multiline = is_on,
                Some('s') => self.flags.dot_all = is_on,
                Some(flag @ ('c' | 'd' | 'u' | 'U' | 'x')) => return unsupported(format!("the flag {flag}")),
                _ => return Err(PatternError::Invalid("a group starts with (? and then nothing that Java knows")),
            }
        }
        Ok(())
    }

    /// The rest of `[…]`.
    fn class(&mut self) -> Result<String> {
        let negation = if self.eat("^") { "^" } else { "" };
        let mut members = String::new();
        loop {
            if self.eat("&&") {
                return self.intersection(&members).map(|members| format!("[{negation}{members}]"));
            }
            match self.next().ok_or(PatternError::Invalid("a [ is never closed"))? {
                ']' if !members.is_empty() => return Ok(format!("[{negation}{members}]")),
                '[' => members += &self.nested(Self::class)?,
                first => members += &self.member(first)?,
            }
        }
    }

    /// The rest of `[a-z&&[^aeiou]]`. What other uses of `&&` mean has changed from one Java to the next.
    fn intersection(&mut self, left: &str) -> Result<String> {
        if !left.is_empty() && self.eat("[") {
            let right = self.nested(Self::class)?;
            if self.eat("]") {
                return Ok(format!("[{left}]&&{right}"));
            }
        }
        unsupported("&& that is not as in [a-z&&[^aeiou]]")
    }

    /// A character, a range or an escape in a class.
    fn member(&mut self, first: char) -> Result<String> {
        let first = match self.character_or_escape(first)? {
            Escape::Character(first) => first,
            Escape::Class(class) => return Ok(class),
        };
        if self.rest.starts_with("-]") || self.rest.starts_with("-[") || !self.eat("-") {
            return Ok(self.range(first, first));
        }
        let last = self.next().ok_or(PatternError::Invalid("a [ is never closed"))?;
        match self.character_or_escape(last)? {
            Escape::Character(last) if first <= last => Ok(self.range(first, last)),
            Escape::Character(_) => Err(PatternError::Invalid("a range in a class runs backwards")),
            Escape::Class(_) => unsupported("a range that ends in a class"),
        }
    }

    fn character_or_escape(&mut self, first: char) -> Result<Escape> {
        match first {
            // Java takes this for one character where it starts a range.
            '\\' if self.rest.starts_with("v-") => unsupported(r"\v before a - in a class"),
            '\\' => self.escape(),
            _ => Ok(Escape::Character(first)),
        }
    }

    fn escape_outside_class(&mut self) -> Result<Piece> {
        for (letter, text) in [("A", r"\A"), ("z", r"\z"), ("Z", LAST_LINE_END)] {
            if self.eat(letter) {
                return Ok(Piece::empty(text));
            }
        }
        if self.eat("R") {
            return Ok(Piece::solid(LINE_BREAK));
        }
        if self.rest.starts_with(|digit| ('1'..='9').contains(&digit)) {
            return self.back_reference();
        }
        Ok(match self.escape()? {
            Escape::Character(character) => self.literal(character),
            Escape::Class(class) => Piece::solid(class),
        })
    }

    fn back_reference(&mut self) -> Result<Piece> {
        let number = self.next().and_then(|digit| digit.to_digit(10)).unwrap_or_default() as usize;
        let is_plain = !self.flags.ignore_case && !self.is_looking_behind && self.groups < 10;
        if is_plain && self.settled_groups.contains(&number) {
            Ok(Piece::empty(format!(r"(?:\{number})")))
        } else {
            unsupported("a back-reference under (?i), in a look-behind, or to a group that is repeated or still open")
        }
    }

    fn escape(&mut self) -> Result<Escape> {
        let letter = self.next().ok_or(PatternError::Invalid("it ends in a \\"))?;
        let class = |members: &str| {
            Ok(Escape::Class(format!("[{}{members}]", if letter.is_ascii_uppercase() { "^" } else { "" })))
        };
        if let Some((_, members)) = SHORTHANDS.iter().find(|(short, _)| short.eq_ignore_ascii_case(&letter)) {
            return class(members);
        }
        Ok(Escape::Character(match letter {
            'p' | 'P' => return class(&self.property()?),
            'a' => '\x07',
            'e' => '\x1B',
            'f' => '\x0C',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'u' => self.hexadecimal(4)?,
            'x' if self.eat("{") => from_hexadecimal(&self.until('}')?)?,
            'x' => self.hexadecimal(2)?,
            'b' | 'B' => return unsupported(format!(r"\{letter}, on which Java's own versions disagree")),
            _ if letter.is_ascii_alphanumeric() => return unsupported(format!(r"\{letter}")),
            _ => letter,
        }))
    }

    fn hexadecimal(&mut self, digits: usize) -> Result<char> {
        from_hexadecimal(&(0..digits).map(|_| self.next().unwrap_or(' ')).collect::<String>())
    }

    /// The members of the rest of `\pL` or `\p{Punct}`.
    fn property(&mut self) -> Result<String> {
        let name = if self.eat("{") { self.until('}')? } else { self.next().into_iter().collect() };
        let category = name.strip_prefix("Is").unwrap_or(&name);
        if self.flags.ignore_case && ["Lower", "Upper", "Ll", "Lt", "Lu"].contains(&category) {
            return unsupported(format!(r"\p{{{name}}} under (?i)"));
        }
        match POSIX_CLASSES.iter().find(|(posix, _)| *posix == name) {
            Some((_, members)) => Ok((*members).to_owned()),
            None if CATEGORIES.split(' ').any(|known| known == category) => Ok(format!(r"\p{{{category}}}")),
            None => unsupported(format!(r"\p{{{name}}}")),
        }
    }
}

fn from_hexadecimal(digits: &str) -> Result<char> {
    let code = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    let code = code.ok_or(PatternError::Invalid(r"a \x or \u lacks its hexadecimal digits"))?;
    char::from_u32(code).map_or_else(|| unsupported("half of a surrogate pair; write the character itself"), Ok)
}
