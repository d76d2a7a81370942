//! What a game with regions can do without, if it is too large.

use romancer_base::{Diagnostic, Sources, Stock};

use crate::Compiled;
use crate::memory::Refusal;

impl Compiled {
    /// If some link was refused for want of memory, has the build furnish the shells in place of the
    /// ROM. That leaves the plot and the saves as they are. Says whether to link again.
    pub fn make_do<'a>(
        &mut self,
        mut refusals: impl Iterator<Item = &'a Refusal>,
        (stock, sources): (&Stock, &mut Sources),
        report: &mut Vec<Diagnostic>,
    ) -> bool {
        let is_short = refusals.any(|refusal| !refusal.memory.is_empty());
        let Some(mut draft) = self.draft.as_deref().filter(|_| is_short).cloned() else {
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
}
