//! Lists, downloads, profiles and stores a portal's JSON.
