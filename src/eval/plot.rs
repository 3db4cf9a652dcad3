//! A precision-recall plot as SVG.

use itertools::Itertools;
use maud::html;

const SIDE: f32 = 400.0;
const MARGIN: f32 = 60.0;

/// Points are recall and precision. `chosen` marks the settings in use.
pub fn precision_recall(curve: &[(f32, f32)], chosen: (f32, f32)) -> String {
    let (x, y) = (|recall: f32| MARGIN + SIDE * recall, |precision: f32| MARGIN / 2.0 + SIDE * (1.0 - precision));
    let is_real = |point: &&(f32, f32)| point.0.is_finite() && point.1.is_finite();
    let points = curve
        .iter()
        .filter(is_real)
        .map(|&(recall, precision)| format!("{:.1},{:.1}", x(recall), y(precision)))
        .join(" ");
    let size = SIDE + 1.5 * MARGIN;
    let plot = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(size) height=(size) font-family="sans-serif" font-size="13" text-anchor="middle" {
            rect width="100%" height="100%" fill="white" {}
            @for step in 0..=5 {
                @let value = step as f32 / 5.0;
                path d={"M" (x(0.0)) " " (y(value)) "h" (SIDE) "M" (x(value)) " " (y(1.0)) "v" (SIDE)} stroke="#ddd" {}
                text x=(x(value)) y=(y(0.0) + 18.0) { (20 * step) "%" }
                text x=(x(0.0) - 20.0) y=(y(value) + 4.0) { (20 * step) "%" }
            }
            text x=(x(0.5)) y=(y(0.0) + 42.0) { "recall: the share of updates caught" }
            text transform={"translate(14 " (y(0.5)) ") rotate(-90)"} { "precision: the share of findings that were updated" }
            polyline points=(points) fill="none" stroke="#1f6feb" stroke-width="2" {}
            @if is_real(&&chosen) {
                circle cx=(x(chosen.0)) cy=(y(chosen.1)) r="5" fill="#cf222e" {}
                text x=(x(chosen.0) + 50.0) y=(y(chosen.1) - 8.0) fill="#cf222e" { "these settings" }
            }
        }
    };
    plot.into_string()
}
