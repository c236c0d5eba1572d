//! One document's text.

use std::{
    io::{self, BufReader},
    ops::Range,
    sync::Arc,
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use jhound_model::Completeness;
use rayon::prelude::*;

use super::{bytes::Bytes, decode::Decoded, sniff};
use crate::{Error, Failure, Options, Place, ReadOptions};

/// One document as UTF-8, which can be read any number of times and from several threads.
pub struct Document {
    unpacked: Arc<Bytes>,
    pub(crate) text: Arc<Bytes>,
    /// Where the text starts: past a UTF-8 byte-order mark, which stays so that offsets are the file's own.
    pub(crate) start: u64,
    pub(crate) encoding: &'static Encoding,
    pub(crate) has_bom: bool,
    pub(crate) named_as_lines: bool,
    pub(crate) completeness: Completeness,
    pub(crate) options: ReadOptions,
}

impl Document {
    pub(super) fn new(
        unpacked: Arc<Bytes>,
        named_as_lines: bool,
        completeness: Completeness,
        options: ReadOptions,
    ) -> Result<Self, Error> {
        let named = options.encoding.map_or(UTF_8, |encoding| encoding.0);
        let (encoding, bom_len) = Encoding::for_bom(&unpacked.slice(0, 3)?).unwrap_or((named, 0));
        let (text, start) = if encoding == UTF_8 {
            (Arc::clone(&unpacked), bom_len as u64)
        } else {
            let encoded = BufReader::with_capacity(64 << 10, unpacked.reader(bom_len as u64));
            (Arc::new(Bytes::from_stream(Box::new(Decoded::new(encoded, encoding)))?), 0)
        };
        Ok(Self { unpacked, text, start, encoding, has_bom: bom_len > 0, named_as_lines, completeness, options })
    }

    /// The encoding that is read, by its WHATWG name.
    pub fn encoding(&self) -> &'static str {
        self.encoding.name()
    }

    /// Whether its name or the options say that it is JSON Lines.
    pub fn is_meant_as_lines(&self) -> bool {
        self.named_as_lines || self.options.lines
    }

    /// Whether a profile under these options may show values.
    pub(crate) fn shows_values(&self, options: &Options) -> bool {
        options.read.values && self.options.values
    }

    pub(crate) fn is_utf16(&self) -> bool {
        [UTF_16LE, UTF_16BE].contains(&self.encoding)
    }

    /// The size in bytes, unpacked.
    pub fn size(&self) -> Result<u64, Error> {
        self.unpacked.len()
    }

    /// The offset at which the text starts, past any byte-order mark.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// Part of the text, by the offsets that a scan gives.
    pub fn read(&self, range: Range<u64>) -> Result<Vec<u8>, Error> {
        Ok(self.text.slice(range.start, range.end.saturating_sub(range.start) as usize)?.into_owned())
    }

    /// The line and column of each offset, in one pass up to the last of them.
    ///
    /// Scans keep only offsets: most are never shown, and a thread that starts in mid-text cannot know its line.
    pub fn locate(&self, offsets: &[u64]) -> Result<Vec<Place>, Error> {
        const STEP: usize = 128 << 10;
        /// Less is counted before another thread has woken.
        const STEPS_TO_A_THREAD: usize = 8;
        let last = offsets.iter().copied().max().unwrap_or(0);
        let mut cuts: Vec<u64> =
            (self.start..last).step_by(STEP).chain(offsets.iter().map(|&at| at.max(self.start))).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let stretch = |buffer: &mut Vec<u8>, cut: &[u64]| {
            // The byte before shows whether a first LF ends a line of its own.
            let back = usize::from(cut[0] > 0);
            let bytes = self.text.slice_in(buffer, cut[0] - back as u64, (cut[1] - cut[0]) as usize + back)?;
            let (before, own) = bytes.split_at(back.min(bytes.len()));
            Ok(Place::START.after(own, before.last().copied()))
        };
        let stretches: io::Result<Vec<Place>> = if last > (STEPS_TO_A_THREAD * STEP) as u64 {
            cuts.par_windows(2).with_min_len(STEPS_TO_A_THREAD).map_init(Vec::new, stretch).collect()
        } else {
            let mut buffer = Vec::new();
            cuts.windows(2).map(|cut| stretch(&mut buffer, cut)).collect()
        };
        let mut places = vec![Place { offset: self.start, ..Place::START }];
        stretches?.into_iter().for_each(|stretch| places.push(places[places.len() - 1].then(stretch)));
        Ok(offsets.iter().map(|offset| places[cuts.partition_point(|cut| cut < offset)]).collect())
    }

    /// The first byte that is not white space.
    pub(crate) fn first_byte(&self) -> Result<Option<u8>, Error> {
        const STEP: usize = 4096;
        for offset in (self.start..).step_by(STEP) {
            let bytes = self.text.slice(offset, STEP)?;
            if let found @ Some(_) = bytes.iter().copied().find(|byte| !b" \t\r\n".contains(byte)) {
                return Ok(found);
            } else if bytes.len() < STEP {
                break;
            }
        }
        Ok(None)
    }

    /// The failure to report for a fault at an offset: what the document is instead, or else the fault in its place.
    pub(crate) fn failure_at(&self, offset: u64, fault: Failure) -> Error {
        let describe = || -> Result<Failure, Error> {
            let head = self.text.slice(self.start, sniff::HEAD)?;
            if let Some(failure) = sniff::something_else(&head, self.options.values) {
                return Ok(failure);
            }
            let place = self.locate(&[offset])?.pop();
            let excerpt = if self.options.values { self.excerpt(offset)? } else { None };
            Ok(Failure { place, excerpt, ..fault })
        };
        describe().map_or_else(|error| error, Error::from)
    }

    /// The text round an offset, on one line, with `▶` at the place.
    fn excerpt(&self, offset: u64) -> Result<Option<String>, Error> {
        /// Bytes read on each side, most of which may be indentation.
        const REACH: u64 = 200;
        /// Characters shown on each side, so that both fit a line.
        const SHOWN: usize = 32;
        let squeezed = |range| -> Result<Vec<char>, Error> {
            let text = String::from_utf8_lossy(&self.read(range)?).into_owned();
            let mut chars: Vec<char> = text.chars().map(|c| if "\t\r\n".contains(c) { ' ' } else { c }).collect();
            chars.dedup_by(|a, b| *a == ' ' && *b == ' ');
            Ok(chars)
        };
        let before = squeezed(offset.saturating_sub(REACH).max(self.start)..offset)?;
        let after = squeezed(offset..offset + REACH)?;
        let mut shown = String::new();
        if before.len() > SHOWN {
            shown.push('…');
        }
        shown.extend(&before[before.len().saturating_sub(SHOWN)..]);
        shown.push('▶');
        shown.extend(after.iter().take(SHOWN));
        if after.len() > SHOWN {
            shown.push('…');
        }
        Ok(Some(shown.trim().to_owned()).filter(|excerpt| excerpt != "▶"))
    }
}
