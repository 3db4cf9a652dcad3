//! Units of measure, as names and prose spell them.

use super::stems;

#[derive(Debug, PartialEq)]
pub struct Unit {
    /// As a sentence writes it, and then its short forms.
    spellings: &'static str,
    /// What it measures, and how many of that quantity's smallest unit it is.
    pub quantity: &'static str,
    pub scale: u64,
}

const SECOND: u64 = 1_000_000_000;

static UNITS: &[Unit] = &[
    Unit::new("nanosecond ns nano", "time", 1),
    Unit::new("microsecond micro", "time", 1_000),
    Unit::new("millisecond ms milli millis", "time", 1_000_000),
    Unit::new("second sec", "time", SECOND),
    Unit::new("minute", "time", 60 * SECOND),
    Unit::new("hour", "time", 3_600 * SECOND),
    Unit::new("day", "time", 86_400 * SECOND),
    Unit::new("week", "time", 7 * 86_400 * SECOND),
    Unit::new("bit", "size", 1),
    Unit::new("byte", "size", 8),
    Unit::new("kilobyte kb kib", "size", 8 << 10),
    Unit::new("megabyte mb mib", "size", 8 << 20),
    Unit::new("cent", "money", 1),
    Unit::new("dollar", "money", 100),
    Unit::new("degree", "degrees", 1),
    Unit::new("radian", "radians", 1),
    Unit::new("pixel px", "pixels", 1),
    Unit::new("percent", "percent", 1),
];

impl Unit {
    const fn new(spellings: &'static str, quantity: &'static str, scale: u64) -> Self {
        Self { spellings, quantity, scale }
    }

    /// The largest unit of the same quantity, up to this one, of which there is at least one in `size`.
    pub fn within(&'static self, size: u64) -> &'static Self {
        let fits = |unit: &&Self| unit.quantity == self.quantity && unit.scale <= size.min(self.scale);
        UNITS.iter().rfind(fits).unwrap_or(self)
    }

    /// In the singular.
    pub fn name(&self) -> &'static str {
        self.spellings.split(' ').next().unwrap_or_default()
    }
}

/// Whether the name states a unit, and the text only others.
pub fn differ_in_unit(name: &str, text: &str) -> bool {
    let said: Vec<_> = stems(text).iter().filter_map(|stem| unit(stem)).collect();
    unit(name).is_some_and(|own| !said.is_empty() && !said.contains(&own))
}

/// Which unit a name or a text states first, if any.
pub fn unit(name: &str) -> Option<&'static Unit> {
    stems(name).iter().find_map(|stem| UNITS.iter().find(|unit| unit.spellings.split(' ').any(|one| one == stem)))
}
