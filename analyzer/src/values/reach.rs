//! How far some coordinates reach along one axis.

use super::WindowText;
use crate::scan::StringSpan;

/// Longer than any coordinate is written.
const LONGEST: usize = 40;

/// The least and the greatest of the negative coordinates, and of the others.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Reach([Option<[f64; 2]>; 2]);

impl Reach {
    #[inline]
    pub(crate) fn add(&mut self, coordinate: f64) {
        if coordinate.is_finite() {
            let [least, greatest] = self.0[usize::from(coordinate.is_sign_positive())].get_or_insert([coordinate; 2]);
            *least = coordinate.min(*least);
            *greatest = coordinate.max(*greatest);
        }
    }

    /// Adds those strings that spell a number, with a decimal point or a decimal comma.
    pub(crate) fn add_strings(&mut self, spans: &[StringSpan], source: WindowText<'_>) {
        let number = |span: &StringSpan| {
            let text = &source.text[span.start()..][..span.plain_len(LONGEST)?];
            fast_float2::parse(text).or_else(|_| fast_float2::parse(text.trim().replace(',', "."))).ok()
        };
        self.extend(spans.iter().filter_map(number));
    }

    /// The least and the greatest on each side of zero, in order.
    pub(crate) fn ends(self) -> impl Iterator<Item = f64> {
        self.0.into_iter().flatten().flatten()
    }

    pub(crate) fn range(self) -> Option<[f64; 2]> {
        Some([self.ends().next()?, self.ends().last()?])
    }

    /// The nearest to zero on each side of it.
    pub(crate) fn gap(self) -> Option<[f64; 2]> {
        let [[_, below], [above, _]] = [self.0[0]?, self.0[1]?];
        Some([below, above])
    }
}

impl Extend<f64> for Reach {
    fn extend<I: IntoIterator<Item = f64>>(&mut self, coordinates: I) {
        coordinates.into_iter().for_each(|coordinate| self.add(coordinate));
    }
}

impl FromIterator<f64> for Reach {
    fn from_iter<I: IntoIterator<Item = f64>>(coordinates: I) -> Self {
        let mut reach = Self::default();
        reach.extend(coordinates);
        reach
    }
}
