//! A CKAN portal's catalogue, and polite, guarded downloads.
