//! Enums whose variants are part of jhound's public interface.

/// Declares an enum whose variants are public names: `snake_case` in JSON, SQL and text.
///
/// The calling crate must depend on `serde` and `strum`.
#[macro_export]
macro_rules! stable_names {
    ($(#[$meta:meta])* pub enum $name:ident { $($variants:tt)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum $name { $($variants)* }
    };
}
