//! Measures docmend: its updates, its rankers, its gates, its summaries, and what it would have said in the past.

pub mod gates;
pub mod plot;
pub mod predictions;
pub mod rankers;
pub mod replay;
pub mod summaries;

use std::fmt;

use itertools::Itertools;
use serde_json::Value;

/// Rows of figures under a title. The first column names the row.
pub struct Table {
    pub title: String,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<Value>>,
}

impl Table {
    pub fn new(title: impl Into<String>, columns: &'static [&'static str]) -> Self {
        Self { title: title.into(), columns, rows: Vec::new() }
    }

    /// `count` is the second column. A figure that is not a number is left blank.
    pub fn add(&mut self, name: impl fmt::Display, count: usize, figures: impl IntoIterator<Item = f32>) {
        let figures = figures.into_iter().map(|figure| Value::from((f64::from(figure) * 1e4).round() / 1e4));
        self.rows.push([name.to_string().into(), count.into()].into_iter().chain(figures).collect());
    }

    pub fn to_json(&self) -> Value {
        let object = |row: &Vec<Value>| self.columns.iter().copied().zip(row.iter().cloned()).collect::<Value>();
        serde_json::json!({"title": self.title, "rows": self.rows.iter().map(object).collect_vec()})
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell = |value: &Value| match value {
            Value::String(text) => crate::report::printable(text),
            Value::Null => "-".to_owned(),
            number => number
                .as_u64()
                .map_or_else(|| format!("{:.3}", number.as_f64().unwrap_or_default()), |count| count.to_string()),
        };
        let header = self.columns.iter().map(|&name| name.to_owned()).collect_vec();
        let lines =
            [header].into_iter().chain(self.rows.iter().map(|row| row.iter().map(cell).collect())).collect_vec();
        let width = |column: usize| {
            lines.iter().filter_map(|line| line.get(column)).map(|text| text.chars().count()).max().unwrap_or(0)
        };
        let pad = |(column, text): (usize, &String)| {
            if column == 0 { format!("{text:<0$}", width(0)) } else { format!("{text:>0$}", width(column)) }
        };
        writeln!(out, "{}", self.title)?;
        lines.iter().try_for_each(|line| writeln!(out, "  {}", line.iter().enumerate().map(pad).join("  ")))
    }
}

/// Not a number where there are no values.
fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (count, sum) = values.into_iter().fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + f64::from(value)));
    (sum / count) as f32
}

fn share(flags: impl IntoIterator<Item = bool>) -> f32 {
    mean(flags.into_iter().map(f32::from))
}
