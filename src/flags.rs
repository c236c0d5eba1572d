//! Flags that several commands share, so that one idea has one name.

use std::{num::NonZeroUsize, str::FromStr};

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jhound_analyzer::{Encoding, Options, ReadOptions, memory};
use rayon::ThreadPoolBuilder;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};
use serde_json::Value;
use strum::VariantArray;

use crate::exit;

/// About what a command needs on large inputs.
const BASE_MEMORY: u64 = 48_000_000;
const MEMORY_PER_THREAD: u64 = 8_000_000;
/// A stack of 2 MiB, with room for its guard pages and the stack for signals.
const STACKS_PER_THREAD: u64 = (2 << 20) + (128 << 10);

/// Parses a count that may not be zero, in plainer words than its own type has.
pub fn above_zero(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "give a whole number above 0")
}

/// Parses the stable name of a variant, for an enum of a library that does not know of clap.
pub fn stable_name<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + FromStr<Err = strum::ParseError> + Into<&'static str> + Copy + Send + Sync,
{
    let names = T::VARIANTS.iter().map(|&variant| variant.into());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

/// How inputs are read.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Reading")]
pub struct ReadFlags {
    /// Decode every input that has no byte-order mark from this encoding, such as windows-1252, and none as UTF-8
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,
    /// Read one value a line, even if the first line is bad
    #[arg(long)]
    pub lines: bool,
    /// The most that a download may hold, or a compressed input unpack to [default: 4GiB]
    #[arg(long, value_name = "SIZE")]
    #[serde(serialize_with = "exact_size")]
    pub max_size: Option<ByteSize>,
    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = above_zero)]
    pub threads: Option<NonZeroUsize>,
}

impl ReadFlags {
    pub fn options(&self) -> ReadOptions {
        let default = ReadOptions::default();
        let max_size = self.max_size.map_or(default.max_size, |size| size.as_u64());
        ReadOptions { encoding: self.encoding, lines: self.lines, max_size, ..default }
    }

    /// Starts the process's thread pool.
    pub fn start_threads(&self) -> anyhow::Result<()> {
        self.start(ThreadPoolBuilder::new())
    }

    /// Starts a pool that this thread is part of, for a command that never waits for another thread's use of the pool.
    ///
    /// With more threads than cores, two often begin on one core and stay there for milliseconds.
    pub fn join_threads(&self) -> anyhow::Result<()> {
        self.start(ThreadPoolBuilder::new().use_current_thread())
    }

    fn start(&self, pool: ThreadPoolBuilder) -> anyhow::Result<()> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.threads.map_or_else(cores, NonZeroUsize::get) as u64;
        // Asked before any thread starts: glibc sets aside 64 MB of addresses for a new thread or not, by chance.
        let granted = memory::ask_for(MEMORY_PER_THREAD.saturating_mul(threads).saturating_add(BASE_MEMORY));
        let cannot_start = |why: &dyn std::fmt::Display| {
            anyhow::anyhow!("cannot start the threads: {why}; ask for fewer with --threads")
        };
        // A thread that gets its stack and then no more aborts the program, so that is not left to chance.
        if granted.is_err() && memory::ask_for(STACKS_PER_THREAD.saturating_mul(threads)).is_err() {
            return Err(cannot_start(&"there is too little memory for their stacks"));
        }
        let started = pool.num_threads(self.threads.map_or(0, NonZeroUsize::get)).build_global();
        started.map_err(|why| cannot_start(&why))?;
        // Said now, since nothing can be said once a small allocation has failed.
        if let Err(refused) = granted {
            exit::complain(format_args!(
                "warning: the work may need {refused}; allow more, or ask for fewer --threads"
            ));
        }
        Ok(())
    }
}

/// How documents are profiled.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Profiling")]
pub struct ProfileFlags {
    /// Where the rows are, such as data.stations[], or in JSONPath or as jq writes it [default: found unaided]
    #[arg(long, value_name = "PATH")]
    pub rows: Option<jhound_analyzer::Path>,
    /// Take the objects at this path for maps, whose keys are data; may be repeated
    #[arg(long, value_name = "PATH")]
    #[serde(deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub map: Vec<jhound_analyzer::Path>,
    /// Take cubes, column lists and lists under a header as plain JSON, without gathering their rows
    #[arg(long)]
    pub as_written: bool,
    /// List every key, even of objects whose keys are data
    #[arg(long)]
    pub no_maps: bool,
    /// The most paths to list [default: 10000]
    #[arg(long, value_name = "N")]
    pub max_paths: Option<usize>,
    /// The most steps in a listed path [default: 32]
    #[arg(long, value_name = "N")]
    pub max_depth: Option<usize>,
}

impl ProfileFlags {
    pub fn options(&self, read: &ReadFlags) -> Options {
        let default = Options::default();
        Options {
            read: read.options(),
            maps: !self.no_maps,
            max_paths: self.max_paths.unwrap_or(default.max_paths),
            max_depth: self.max_depth.unwrap_or(default.max_depth),
            rows: self.rows.clone(),
            maps_at: self.map.clone(),
            as_written: self.as_written,
            ..default
        }
    }
}

/// How much of the data a profile shows.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Profiling")]
pub struct ValueFlags {
    /// The most values to sample at each path [default: 10000]
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
    /// Keep every value of the data out of the output and the database
    #[arg(long)]
    pub no_values: bool,
}

impl ValueFlags {
    pub fn apply(&self, mut options: Options) -> Options {
        options.sample = self.sample.unwrap_or(options.sample);
        options.read.values = !self.no_values;
        options
    }
}

/// A flag that may be repeated is, in a config file, a list or a single value.
pub fn one_or_many<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let values = match Value::deserialize(deserializer)? {
        Value::Array(values) => values,
        value => vec![value],
    };
    values.into_iter().map(|value| T::deserialize(value).map_err(serde::de::Error::custom)).collect()
}

/// In bytes, since a size's own text is rounded.
fn exact_size<S: Serializer>(size: &Option<ByteSize>, serializer: S) -> Result<S::Ok, S::Error> {
    size.map(|size| size.as_u64()).serialize(serializer)
}
