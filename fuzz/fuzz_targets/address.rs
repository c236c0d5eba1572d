//! Any text is an address or is refused without a panic, and an address that is shown has no password. Nothing is fetched.

#![no_main]

use jhound_crawler::{Address, Secrets};

const PASSWORD: &str = "kA7mQz2wXv9rTp4n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    Secrets::of(text).scrub(text);
    if let Ok(address) = text.parse::<Address>() {
        address.secrets().scrub(&address.to_string());
    }
    if !text.contains(PASSWORD)
        && let Ok(address) = format!("https://ann:{PASSWORD}@example.org/{text}").parse::<Address>()
    {
        assert!(!format!("{address} {address:?}").contains(PASSWORD));
    }
});
