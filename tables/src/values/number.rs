//! What it takes to hold a number exactly.

/// Any decimal of this many digits survives the trip through a double.
pub const SAFE_DIGITS: usize = 15;
/// PostgreSQL's `numeric` has this many places after the point, and more before it.
const DECIMAL_PLACES: u64 = 16_383;

/// The least that holds a number, in rising order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// The shortest spelling of the nearest double has the same value.
    #[default]
    Double,
    /// It is a double written with more digits than it needs, as GDAL and `%.17g` write them.
    PaddedDouble,
    /// No double agrees with all its digits.
    Decimal,
    /// It is too large or too small even for a database's decimals.
    Text,
}

/// The precision of a JSON number.
pub fn precision(number: &str) -> Precision {
    let number = number.trim_start_matches('-');
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, ""));
    if (exponent.is_empty() && mantissa.len() <= SAFE_DIGITS) || matches!(number, "NaN" | "Infinity") {
        return Precision::Double;
    }
    let places = if exponent.is_empty() { 0 } else { exponent.parse().map_or(u64::MAX, i64::unsigned_abs) };
    if places.saturating_add(mantissa.len() as u64) > DECIMAL_PLACES {
        return Precision::Text;
    }
    if number.bytes().all(|byte| byte.is_ascii_digit()) {
        let fits = number.parse().is_ok_and(|integer: u64| integer <= 1 << 53);
        return if fits { Precision::Double } else { Precision::Decimal };
    }
    let double: f64 = number.parse().unwrap_or(f64::NAN);
    let written = significant(mantissa.as_bytes());
    if spells(zmij::Buffer::new().format(double), written) {
        Precision::Double
    } else if spells(&format!("{double:.*e}", digits(written).count().saturating_sub(1)), written) {
        Precision::PaddedDouble
    } else {
        Precision::Decimal
    }
}

/// One spelling for all the ways to write a number: `1.50`, `15e-1` and `0.15E1` are all `15e-1`.
pub fn canonical(number: &str) -> String {
    let unsigned = number.strip_prefix('-').unwrap_or(number);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let Ok(exponent) = exponent.parse::<i32>() else { return number.into() };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [whole, fraction].concat();
    let trimmed = all.trim_end_matches('0');
    let exponent = i64::from(exponent) + whole.len() as i64 - trimmed.len() as i64;
    let sign = &number[..number.len() - unsigned.len()];
    match trimmed.trim_start_matches('0') {
        "" => "0".into(),
        digits => format!("{sign}{digits}e{exponent}"),
    }
}

/// Whether a formatted double has the digits that were `written`.
fn spells(double: &str, written: &[u8]) -> bool {
    let mantissa = double.split('e').next().unwrap_or_default();
    digits(significant(mantissa.as_bytes())).eq(digits(written))
}

/// From the first digit that is not zero to the last.
fn significant(mantissa: &[u8]) -> &[u8] {
    let counts = |byte: &u8| (b'1'..=b'9').contains(byte);
    match (mantissa.iter().position(counts), mantissa.iter().rposition(counts)) {
        (Some(first), Some(last)) => &mantissa[first..=last],
        _ => &[],
    }
}

fn digits(mantissa: &[u8]) -> impl Iterator<Item = &u8> {
    mantissa.iter().filter(|&&byte| byte != b'.')
}

#[cfg(test)]
mod tests {
    use super::{Precision::*, canonical, precision};

    #[test]
    fn equal_numbers_have_one_canonical_spelling() {
        assert_eq!(["1.50", "15e-1", "0.15E1", "1.5"].map(canonical), ["15e-1"; 4]);
        assert_eq!(["1000", "1e+3", "-0.00", "0", "-0.05"].map(canonical), ["1e3", "1e3", "0", "0", "-5e-2"]);
    }

    #[test]
    fn each_number_needs_the_least_that_holds_it() {
        for (number, needs) in [
            ("-0.5", Double),
            ("47.610604515043654", Double),
            ("1.50000000000000000000000", Double),
            ("2.5E7", Double),
            ("0e10", Double),
            ("9007199254740992", Double),
            ("0.10000000000000001", PaddedDouble),
            ("1234.567890123000097", PaddedDouble),
            ("9007199254740993", Decimal),
            ("0.12345678901234567890123", Decimal),
            ("1e400", Decimal),
            ("1e-400", Decimal),
            ("1e99999999999999999999", Text),
        ] {
            assert_eq!(precision(number), needs, "{number}");
        }
    }
}
