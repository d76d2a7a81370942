//! The talk without its chatter: which of its guards decide anything that matters.

use std::ops::Deref;
use std::rc::Rc;

use romancer_game::plot::{Effect, Guard, Plot, Rule};
use romancer_game::{List, PointId};

use super::{Model, is_answer, next_point};

/// The next point at which something matters or is chosen. It is absent if the talk just ends.
pub type Stop = Option<PointId>;

pub struct Slice<'a> {
    plot: &'a Plot,
    marks: Rc<Marks>,
}

impl Deref for Slice<'_> {
    type Target = Marks;

    fn deref(&self) -> &Marks {
        &self.marks
    }
}

#[derive(Clone)]
pub struct Marks {
    /// Something significant may follow it, or it may never end.
    pub matters: List<PointId, bool>,
    /// The player can bring it to an end from there, whatever the guards say.
    pub can_end: List<PointId, bool>,
    stops: List<PointId, PointId>,
}

pub fn is_free_answer(rule: &Rule) -> bool {
    is_answer(rule) && rule.guard == Guard::ALWAYS
}

/// Spreads back through the talk, to every point that passes the test.
fn grow(
    plot: &Plot,
    marks: &mut List<PointId, bool>,
    test: impl Fn(&[Rule], &dyn Fn(&Rule) -> Option<bool>) -> bool,
) {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for point in marks.keys().rev() {
            if !marks[point]
                && test(&plot.talk[point], &|rule| Some(marks[next_point(plot, rule)?]))
            {
                (marks[point], has_changed) = (true, true);
            }
        }
    }
}

impl<'a> Model<'a> {
    pub fn slice(&self, is_significant: impl Fn(&Effect) -> bool) -> Slice<'a> {
        let plot = &self.game.plot;
        let has_effect =
            |rules: &Vec<Rule>| rules.iter().flat_map(|it| &it.effects).any(&is_significant);
        let slices = &mut *self.slices.borrow_mut();
        let entry = slices.entry(plot.talk.iter().map(has_effect).collect());
        Slice { plot, marks: Rc::clone(entry.or_insert_with_key(|it| Slice::new(plot, it).marks)) }
    }
}

impl<'a> Slice<'a> {
    fn new(plot: &'a Plot, is_significant: &List<PointId, bool>) -> Self {
        let mut can_end = List::from(vec![false; plot.talk.len()]);
        grow(plot, &mut can_end, |rules, next| {
            let ends = |rule| next(rule).unwrap_or(true);
            rules.iter().all(ends) || rules.iter().any(|rule| is_free_answer(rule) && ends(rule))
        });
        let mut matters = plot.talk.keys().map(|it| is_significant[it] || !can_end[it]).collect();
        grow(plot, &mut matters, |rules, next| rules.iter().any(|rule| next(rule) == Some(true)));
        let mut slice = Self {
            plot,
            marks: Rc::new(Marks { matters, can_end, stops: plot.talk.keys().collect() }),
        };
        // A point is passed over once all of its ways on are known to come to the same.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for point in plot.talk.keys().rev() {
                let is_plain = !is_significant[point] && !slice.is_menu(point);
                if let Some(Some(stop)) =
                    slice.common_stop(point).filter(|_| is_plain && slice.stops[point] == point)
                {
                    Rc::make_mut(&mut slice.marks).stops[point] = stop;
                    has_changed |= stop != point;
                }
            }
        }
        slice
    }

    pub fn is_menu(&self, point: PointId) -> bool {
        self.plot.talk[point].iter().any(is_answer)
    }

    pub fn stop_from(&self, point: PointId) -> Stop {
        let onward = |&it: &PointId| Some(self.stops[it]).filter(|&next| next != it);
        std::iter::successors(Some(point).filter(|&it| self.matters[it]), onward).last()
    }

    pub fn stop_after(&self, rule: &Rule) -> Stop {
        self.stop_from(next_point(self.plot, rule)?)
    }

    fn common_stop(&self, point: PointId) -> Option<Stop> {
        let mut stops = self.plot.talk[point].iter().map(|rule| self.stop_after(rule));
        stops.next().filter(|&first| stops.all(|it| it == first))
    }

    /// Whether the player can come to this from a menu, whatever the guards say.
    pub fn is_offered(&self, menu: PointId, stop: Stop) -> bool {
        let mut answers = self.plot.talk[menu].iter().filter(|rule| is_free_answer(rule));
        answers.any(|rule| stop == Some(menu) || self.stop_after(rule) == stop)
    }

    /// The rules of a point whose guards make a difference.
    pub fn deciding(&self, point: PointId) -> impl Iterator<Item = (usize, &'a Rule)> {
        let rules = self.plot.talk[point].iter().enumerate();
        rules.filter(move |(_, rule)| {
            rule.guard != Guard::ALWAYS
                && self.common_stop(point).is_none()
                && !self.is_offered(point, self.stop_after(rule))
        })
    }
}
