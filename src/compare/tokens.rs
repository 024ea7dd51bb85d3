//! Whether two words are the same, or numbers close enough.

use crate::settings::Tolerance;

pub fn same_token(got: &[u8], wanted: &[u8], tolerance: Option<Tolerance>) -> bool {
    got == wanted || tolerance.and_then(|tolerance| is_close(got, wanted, tolerance)) == Some(true)
}

/// None unless both are numbers.
fn is_close(got: &[u8], wanted: &[u8], tolerance: Tolerance) -> Option<bool> {
    let (value, wanted_value) = (number(got)?, number(wanted)?);
    let allowed = tolerance.around(wanted_value);
    // Past 2^53, several whole numbers round to one float.
    if let (Some(got), Some(wanted)) = (whole(got), whole(wanted)) {
        return Some(got.abs_diff(wanted) as f64 <= allowed);
    }
    // As floats, 0.31 and 0.30 are a little more than 0.01 apart.
    let rounding = (f64::EPSILON * (value.abs() + wanted_value.abs())).min(allowed / 1000.0);
    Some((value - wanted_value).abs() <= allowed + rounding)
}

fn whole(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// A finite decimal number. `nan`, `inf` and what overflows to it are only text.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

#[test]
fn each_bound_of_a_tolerance_holds_as_it_is_written() {
    use crate::settings::Bounds;
    let stated = |absolute, relative| Tolerance::Stated(Bounds { absolute, relative });
    let (absolute, relative) = (stated(Some(0.01), None), stated(None, Some(0.01)));
    let both = stated(Some(0.5), Some(0.01));
    for (tolerance, wanted, near, far) in [
        (absolute, "10511.62", "10511.63", "10500.00"),
        (absolute, "0.30", "0.31", "0.3101"),
        (absolute, "9007199254740993", "+9007199254740993", "9007199254740992"),
        (relative, "-200", "-202", "-202.1"),
        (relative, "0.1", "0.101", "0.105"),
        (relative, "0", "0.0", "1e-300"),
        (both, "0", "0.5", "0.6"),
        (both, "1000", "1010", "1011"),
        (Tolerance::Bare(0.01), "10511.62", "10500.00", "10400"),
        (Tolerance::Bare(0.01), "0", "0.01", "0.02"),
    ] {
        let passes = |got: &str| same_token(got.as_bytes(), wanted.as_bytes(), Some(tolerance));
        assert!(passes(near) && !passes(far), "{tolerance:?} around {wanted}");
    }
}
