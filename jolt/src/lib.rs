//! JOLT transforms for JSON.
