//! What a game can do without, if it is too large.

use romancer_base::{Diagnostic, Sources, Stock};
use romancer_game::{Draft, limits};

use crate::memory::Refusal;
use crate::{Compiled, slots, thrift};

const THINNED: &str = "to make room on the 48K, only";

impl Compiled {
    /// Gives what `link` makes for each machine. If `refusal` finds that some were refused for want
    /// of memory, the game is made plainer, if it can be, and linked again.
    pub fn link_or_make_do<T>(
        &mut self,
        link: impl Fn(&Self, &mut Sources) -> Vec<T>,
        refusal: impl Fn(&T) -> Option<&Refusal>,
        (stock, sources): (&Stock, &mut Sources),
        report: &mut Vec<Diagnostic>,
    ) -> Vec<T> {
        loop {
            let linked = link(self, sources);
            let refusals = Vec::from_iter(linked.iter().filter_map(&refusal));
            let is_short = refusals.iter().any(|it| !it.memory.is_empty());
            let has_changed = is_short && self.leave_furniture(stock, sources, report)
                || refusals.iter().any(|it| self.thin_crowd(it, stock, sources, report));
            if !has_changed {
                return linked;
            }
        }
    }

    /// Has the build furnish the shells in place of the ROM. That leaves the plot and the saves as
    /// they are. Says whether it changed anything.
    fn leave_furniture(
        &mut self,
        stock: &Stock,
        sources: &mut Sources,
        report: &mut Vec<Diagnostic>,
    ) -> bool {
        let Some(mut draft) =
            self.draft.as_deref().filter(|it| it.game.regions.have_furniture()).cloned()
        else {
            return false;
        };
        let regions = &mut draft.game.regions;
        let is_furnished = |decor: usize| !regions.decors[decor].furniture.is_empty();
        let first = regions.recipes.iter().find(|it| is_furnished(it.decor)).map(|it| it.span);
        regions.decors.iter_mut().for_each(|decor| decor.furniture.clear());
        // Its warnings have been given.
        let Some((plainer, span)) =
            crate::compile(draft, stock, sources, &mut Vec::new()).zip(first)
        else {
            return false;
        };
        let message =
            "there is no memory for the ROM to furnish the regions, so their rooms repeat";
        let help = "that takes about 1K. Make the game smaller, or use fewer `furnishings`";
        report.push(Diagnostic::warning(message).at(span, "").help(help));
        *self = plainer;
        true
    }

    /// Whether linking for the Spectrum could lower its `crowd`, and so change its rules on every
    /// machine. That is only if the author has asked for a 48K, and has left `crowd` as it is.
    pub fn may_thin_crowd(&self) -> bool {
        self.draft.as_deref().is_some_and(|Draft { game, .. }| {
            game.options.needs_128k == Some(false) && game.options.crowd == limits::CROWD
        })
    }

    /// Whether it could be lowered from what it is now.
    pub(crate) fn has_spare_crowd(&self) -> bool {
        let game = &self.stored().game;
        self.may_thin_crowd() && game.options.crowd > slots::modest_crowd(game)
    }

    /// What else a 48K gains once it has been, as minds can then be interpreted.
    pub(crate) fn saved_with_crowd(&self) -> usize {
        thrift::MINDS_GAIN * usize::from(self.has_spare_crowd() && self.game.mind_parts.brains)
    }

    /// Lets fewer objects gather in one room, if that would make the game fit a 48K.
    fn thin_crowd(
        &mut self,
        refusal: &Refusal,
        stock: &Stock,
        sources: &mut Sources,
        report: &mut Vec<Diagnostic>,
    ) -> bool {
        let (Some(original), [ram]) =
            (self.draft.clone().filter(|_| self.may_thin_crowd()), &refusal.memory[..])
        else {
            return false;
        };
        let (game, lacking) = (&self.stored().game, ram.used().saturating_sub(ram.size).max(1));
        let fewest = slots::modest_crowd(game);
        let for_minds = self.saved_with_crowd();
        let saved =
            |crowd| ram.saved_by_crowd(game, crowd) + if crowd == fewest { for_minds } else { 0 };
        let Some(crowd) = (fewest..game.options.crowd).rev().find(|&it| saved(it) >= lacking)
        else {
            return false;
        };
        let mut draft = Draft::clone(&original);
        draft.game.options.crowd = crowd;
        let Some(thinner) = crate::compile(draft, stock, sources, &mut Vec::new()) else {
            return false;
        };
        report.retain(|earlier| !earlier.message.starts_with(THINNED));
        let help =
            format!("put `crowd = {crowd}` in game.toml to accept that, or make the game smaller");
        report.push(
            Diagnostic::warning(format!("{THINNED} {crowd} objects can gather in a room"))
                .help(help),
        );
        *self = thinner;
        self.draft = Some(original);
        true
    }
}
