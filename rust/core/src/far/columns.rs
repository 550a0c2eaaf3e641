//! A tile's cells, as the filled stretches of each column.

use std::cmp::Reverse;
use std::ops::Range;

use super::looks::{Look, Looks};
use crate::grid::CoarseArea;

/// A filled stretch of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub bottom: i32,
    /// One past its highest cell.
    pub top: i32,
    pub look: Look,
}

impl Span {
    pub fn heights(&self) -> Range<i32> {
        self.bottom..self.top
    }

    /// Visits its parts outside `ranges`, from the top. Those must come from the top too.
    #[inline]
    pub fn for_each_part_outside(
        self,
        ranges: impl Iterator<Item = Range<i32>>,
        mut visit: impl FnMut(Self),
    ) {
        let mut top = self.top;
        for range in ranges.take_while(|range| range.end > self.bottom) {
            if range.end < top {
                visit(Self { bottom: range.end, top, ..self });
            }
            top = top.min(range.start);
        }
        if top > self.bottom {
            visit(Self { top, ..self });
        }
    }
}

/// Each column's spans go from the top down, and do not overlap.
#[derive(Debug, Default)]
pub(super) struct Columns {
    spans: Vec<Span>,
    /// Where each column's end.
    ends: Vec<u32>,
    /// A span that begins here goes on downwards, and so has no underside.
    pub floor: Option<i32>,
}

impl Columns {
    /// Of spans in any order, each with its column. Where they overlap, the one that reaches higher
    /// shows, and then the earlier one. Gaps and bands of less than `step` cells are left out.
    pub fn new(
        mut spans: Vec<(usize, Span)>,
        step: i32,
        floor: Option<i32>,
        looks: &Looks,
    ) -> Self {
        spans.sort_by_key(|(column, span)| (*column, Reverse(span.top)));
        let mut columns = Self { floor, ..Self::default() };
        let mut spans = spans.into_iter().peekable();
        for column in 0..CoarseArea::COLUMNS {
            let start = columns.spans.len();
            while let Some((_, span)) = spans.next_if(|next| next.0 == column) {
                let below = match columns.spans[start..].last_mut() {
                    Some(above) => lay_under(above, span, step, looks),
                    None => Some(span),
                };
                columns.spans.extend(below);
            }
            columns.ends.push(columns.spans.len() as u32);
        }
        columns.spans.shrink_to_fit();
        columns
    }

    #[inline]
    pub fn get(&self, column: usize) -> &[Span] {
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.spans[start as usize..self.ends[column] as usize]
    }

    /// The heights that have any span.
    pub fn heights(&self) -> Range<i32> {
        let spans = self.spans.iter().map(Span::heights);
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0)
    }

    /// Without some heights of each column, which `cuts` gives from the top.
    pub fn without<'a>(&self, cuts: impl Fn(usize) -> &'a [Range<i32>]) -> Self {
        let mut rest = Self { floor: self.floor, ..Self::default() };
        for column in 0..CoarseArea::COLUMNS {
            for span in self.get(column) {
                span.for_each_part_outside(cuts(column).iter().cloned(), |part| {
                    rest.spans.push(part)
                });
            }
            rest.ends.push(rest.spans.len() as u32);
        }
        rest
    }
}

/// Gives what is left of `span` once `above` has taken what it needs to be `step` cells high.
fn lay_under(above: &mut Span, span: Span, step: i32, looks: &Looks) -> Option<Span> {
    if above.bottom - span.top >= step {
        return Some(span);
    }
    if above.look.opacity < 255 && span.look.opacity == 255 {
        above.look = looks.blend(above.look, span.look);
    }
    let wanted =
        if above.look == span.look { span.bottom } else { (above.top - step).min(span.top) };
    above.bottom = above.bottom.min(wanted.max(span.bottom));
    (span.bottom < above.bottom).then_some(Span { top: above.bottom, ..span })
}
