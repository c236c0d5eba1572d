//! Other encodings as UTF-8.

use std::io::{self, BufRead, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding};

/// Not `encoding_rs_io`, which can only replace bad bytes with U+FFFD. This ends the text with a byte that is never
/// UTF-8 instead, so that the scanner reports it at its place like any other.
pub(super) struct Decoded<R> {
    source: R,
    decoder: Option<Decoder>,
    ready: Cursor<Vec<u8>>,
}

impl<R: BufRead> Decoded<R> {
    pub(super) fn new(source: R, encoding: &'static Encoding) -> Self {
        Self { source, decoder: Some(encoding.new_decoder_without_bom_handling()), ready: Cursor::default() }
    }
}

impl<R: BufRead> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let (Some(decoder), []) = (&mut self.decoder, self.ready.fill_buf()?) {
            let bytes = self.source.fill_buf()?;
            let last = bytes.is_empty();
            let mut text = vec![0; 3 * bytes.len() + 16];
            let (result, read, written) = decoder.decode_to_utf8_without_replacement(bytes, &mut text, last);
            self.source.consume(read);
            text.truncate(written);
            let malformed = matches!(result, DecoderResult::Malformed(..));
            if malformed {
                text.push(0xff);
            }
            self.ready = Cursor::new(text);
            self.decoder.take_if(|_| last || malformed);
        }
        self.ready.read(buffer)
    }
}
