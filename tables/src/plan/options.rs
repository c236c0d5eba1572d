//! What a plan may take, and how it is to be laid out.

use jhound_analyzer::Options;

use super::{ColumnType, Note, StoredLayout};
use crate::{Dialect, Result, sources::Source, survey::Survey, table::Type};

/// What a caller may choose about a plan.
#[derive(Debug, Clone)]
pub struct PlanOptions {
    /// How the inputs are read and profiled.
    pub profile: Options,
    /// The kind of target, which sets the limits and the types.
    pub dialect: Dialect,
    /// The layout of inferred tables. A stored table keeps its own, and a new one in a GeoPackage is always tidy.
    pub style: Style,
    /// Turn a column of strings into numbers, booleans or dates where every value converts exactly.
    pub cast: bool,
    /// The columns whose types the user sets.
    pub types: Vec<ColumnType>,
    /// What to do with a value that does not fit a stored column, or one of `types`.
    pub on_drift: OnDrift,
    /// What to do with geometries in different coordinate systems.
    pub mixed_crs: MixedCrs,
    /// What to do with malformed lines.
    pub bad_lines: BadLines,
    /// What to do with a document that is not the whole data.
    pub stand_ins: StandIns,
    /// Inputs that an earlier load may have recorded under another name: that name, and the one that they have now.
    pub renamed: Vec<(String, String)>,
    /// How the table that is to be loaded was read before.
    pub stored: StoredLayout,
}

/// How inferred tables are laid out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// Every value of the inputs, under names that follow their paths.
    #[default]
    Full,
    /// Only the rows, under plain names, with declared types and real geometries.
    Tidy,
}

/// What to do with a value that does not fit its column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum OnDrift {
    /// It is an error.
    #[default]
    Refuse,
    /// It goes to `_extra`.
    Extra,
}

/// What to do with geometries in different coordinate systems.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum MixedCrs {
    /// They are an error.
    #[default]
    Refuse,
    /// They go into one column as they are, under the first system's name.
    Accept,
}

/// What to do with lines of JSON Lines that are not JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BadLines {
    /// They are an error.
    Refuse,
    /// They are left out.
    Skip,
}

/// What to do with an error body, a pending status or a capped first page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StandIns {
    /// They are an error.
    Refuse,
    /// They are taken as any other document is.
    Accept,
}

impl PlanOptions {
    /// The style of tables that are not there yet.
    pub fn style_asked_for(&self) -> Style {
        if self.dialect == Dialect::GeoPackage { Style::Tidy } else { self.style }
    }

    /// The type of a new column of geometries.
    pub(crate) fn geometry_type(&self) -> Type {
        match self.dialect {
            Dialect::Postgres if self.stored.lacks_postgis => Type::Wkt,
            Dialect::Sqlite | Dialect::Csv => Type::Wkt,
            Dialect::Postgres | Dialect::Parquet | Dialect::GeoPackage => Type::Geometry,
        }
    }

    /// Refuses a document that should not be loaded, or says what is odd about it.
    pub(crate) fn admit(&self, source: &Source, survey: &Survey) -> Result<Vec<Note>> {
        if self.bad_lines == BadLines::Refuse {
            survey.refuse_malformed_lines()?;
        }
        if self.stand_ins == StandIns::Refuse {
            survey.original().refuse_stand_ins()?;
        }
        let profile = &survey.profile;
        let input = || source.name.clone();
        let skipped = |&first| Note::SkippedLines { input: input(), count: profile.malformed_lines, first };
        let limited = (profile.max_paths_met || profile.max_depth_met).then(|| Note::PastLimits { input: input() });
        Ok(profile.malformed_line_numbers.first().map(skipped).into_iter().chain(limited).collect())
    }
}
