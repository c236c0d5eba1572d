//! A file with an address a line: the portals of `--portals`, or a list that stands for a catalogue.

use std::{fs, io, path::Path};

use jhound_crawler::Address;

use crate::exit::usage;

/// The addresses in a file, or on standard input for `-`. A comment begins with a `#` that is not inside an address.
pub fn read(path: &Path) -> anyhow::Result<Vec<Address>> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
    let mut bytes = Vec::new();
    let read =
        if is_stdin { io::copy(&mut io::stdin(), &mut bytes).map(drop) } else { fs::read(path).map(|all| bytes = all) };
    read.map_err(|error| usage(format_args!("cannot read the addresses from {name}: {error}")))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);

    let mut addresses = Vec::new();
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let mistake = |what: &dyn std::fmt::Display| usage(format_args!("{name}, line {number}: {what}"));
        let words: Vec<_> = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        match words[..] {
            [] => {}
            [address] => addresses.push(address.parse().map_err(|error| mistake(&error))?),
            _ => return Err(mistake(&"give one address a line, and begin a comment with #")),
        }
    }
    if addresses.is_empty() {
        return Err(usage(format_args!("{name} has no address; give one address a line")));
    }
    Ok(addresses)
}
