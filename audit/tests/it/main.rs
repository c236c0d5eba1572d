//! The audit's rules, each as a table of short stories. No database takes part.

mod changes;
mod drift;
mod families;
mod findings;
mod news;
mod portal;
mod stale;
mod successions;
mod waivers;
