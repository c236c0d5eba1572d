//! The ways in which bytes may be packed, known by how they start and by how their files are named.

use strum::VariantArray;

/// A compression or an archive that jhound unpacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Packing {
    /// gzip.
    Gzip,
    /// Zstandard.
    Zstd,
    /// bzip2.
    Bzip2,
    /// xz.
    Xz,
    /// A zip archive, which may hold many documents.
    Zip,
}

impl Packing {
    /// All of them.
    pub const ALL: &[Self] = Self::VARIANTS;
    /// How many bytes [`Self::of`] needs to see.
    pub const MAGIC_LEN: usize = 6;

    /// The packing of bytes that start so.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second pattern is a skippable frame, which pzstd writes first.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            // A text could start with the first four, so the mark of a block or of the end must follow.
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..] | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => {
                Some(Self::Bzip2)
            }
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            _ => None,
        }
    }

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Gzip => "gz",
            Self::Zstd => "zst",
            Self::Bzip2 => "bz2",
            Self::Xz => "xz",
            Self::Zip => "zip",
        }
    }

    /// The packing whose files have this extension, in any letter case.
    pub fn with_extension(extension: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|packing| packing.extension().eq_ignore_ascii_case(extension))
    }
}
