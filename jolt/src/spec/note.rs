//! What is said of a spec while it is read and compiled.

/// An error or a warning, which becomes a [`Diagnostic`](crate::Diagnostic) once its offset is turned into a place.
pub struct Note {
    pub offset: u64,
    pub message: String,
}

impl Note {
    pub fn new(offset: u64, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }

    /// Adds the place, and the key or path at fault, to what a parser of keys or paths says.
    pub fn about(text: &str, offset: u64) -> impl Fn(String) -> Self {
        move |problem| Self::new(offset, format!("in {text:?}: {problem}"))
    }
}
