//! The worksheet's `Status`, in English: parts joined by dashes, such as
//! "Submitted for grading - 1 day 10 hours late - Graded".

/// Moodle's units of time, largest first, in seconds.
const UNITS: [(&str, i64); 5] =
    [("year", 365 * 86_400), ("day", 86_400), ("hour", 3600), ("min", 60), ("sec", 1)];

#[derive(Default)]
pub struct Status<'s> {
    pub is_submitted: bool,
    pub is_draft: bool,
    pub is_reopened: bool,
    pub is_absent: bool,
    /// It is submitted, in Moodle's very words, and not called late.
    pub is_on_time: bool,
    /// As it is written: "1 day 10 hours".
    pub late_by: Option<&'s str>,
    /// Below zero for early work.
    pub after_due: Option<Seconds>,
    /// The time, as it is written.
    pub extension: Option<&'s str>,
}

/// A number of seconds that is only known to lie between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seconds {
    pub least: i64,
    pub most: i64,
}

impl<'s> Status<'s> {
    pub fn read(cell: &'s str) -> Status<'s> {
        let parts = || cell.split(" - ").map(str::trim);
        let state = parts().next().unwrap_or_default();
        let late_by = parts().find_map(|part| part.strip_suffix(" late"));
        let early_by = parts().find_map(|part| duration(part.strip_suffix(" early")?));
        let before_due = early_by.map(|by| Seconds { least: -by.most, most: -by.least });
        Status {
            is_submitted: state.starts_with("Submitted"),
            is_draft: state.starts_with("Draft"),
            is_reopened: state.starts_with("Reopened"),
            is_absent: state.starts_with("No submission"),
            is_on_time: state == "Submitted for grading" && late_by.is_none(),
            late_by,
            after_due: late_by.and_then(duration).or(before_due),
            extension: parts().find_map(|part| part.strip_prefix("Extension granted until:")),
        }
    }
}

/// Moodle gives the largest unit and the next, and drops the rest.
fn duration(written: &str) -> Option<Seconds> {
    let words = Vec::from_iter(written.split_whitespace());
    let (mut least, mut step) = (0, None);
    for pair in words.chunks(2).take(UNITS.len()) {
        let [number, unit] = pair else { return None };
        let at = UNITS.iter().position(|(name, _)| unit.starts_with(name))?;
        least += i64::from(number.parse::<u16>().ok()?) * UNITS[at].1;
        step.get_or_insert(UNITS.get(at + 1).map_or(1, |(_, seconds)| *seconds));
    }
    Some(Seconds { least, most: least + step? - 1 })
}

#[test]
fn a_status_says_how_late_the_work_is_to_within_its_second_unit() {
    for (part, expected) in [
        ("1 day 10 hours late", Some((122_400, 125_999))),
        ("2 days late", Some((172_800, 176_399))),
        ("1 hour 1 min late", Some((3660, 3719))),
        ("30 secs late", Some((30, 30))),
        ("3 hours early", Some((-10_859, -10_800))),
        ("Assignment is overdue by: 2 days", None),
        ("rather late", None),
    ] {
        let cell = format!("Submitted for grading - {part} - Graded");
        let read = Status::read(&cell).after_due;
        assert_eq!(read.map(|it| (it.least, it.most)), expected, "{part}");
    }
}
