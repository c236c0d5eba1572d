//! Any PostgreSQL address, service file and password file is read without a panic. Nothing is connected to.
//!
//! An address is shown without its password, and as a text that names the same servers.

#![no_main]

#[allow(dead_code, reason = "what only connecting needs")]
#[path = "../../postgres/src/address/mod.rs"]
mod address;

use std::{env, fs, sync::LazyLock};

use address::Address;
use tempfile::NamedTempFile;

const PASSWORD: &str = "kA7mQz2wXv9rTp4n";

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| {
    let file = NamedTempFile::new().unwrap();
    for variable in ["PGSERVICEFILE", "PGPASSFILE"] {
        // SAFETY: this target has one thread.
        unsafe { env::set_var(variable, file.path()) };
    }
    file
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The first line is the address, and the others are both of its files.
    let (typed, file) = text.split_once('\n').unwrap_or((text, ""));
    if text.contains(PASSWORD) {
        return;
    }
    fs::write(FILE.path(), file).unwrap();
    if let Ok(address) = typed.parse::<Address>() {
        // No file but its own is to be read.
        if address.get("passfile") == FILE.path().to_str() {
            address.servers.iter().for_each(|server| drop(address.password_for(server)));
        }
        let again: Address = address.to_string().parse().unwrap();
        assert_eq!(again.to_string(), address.to_string());
    }
    for typed in [format!("password={PASSWORD} {typed}"), format!("postgres://ann:{PASSWORD}@{typed}")] {
        let shown = typed.parse::<Address>().map_or_else(|error| error.to_string(), |it| format!("{it} {it:?}"));
        assert!(!shown.contains(PASSWORD), "{shown}");
    }
});
