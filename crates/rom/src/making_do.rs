//! What a game with regions can do without, if it is too large.

use romancer_base::{Diagnostic, Sources, Stock};

use crate::Compiled;
use crate::memory::Refusal;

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
            let is_short = linked.iter().filter_map(&refusal).any(|it| !it.memory.is_empty());
            if !(is_short && self.make_do(stock, sources, report)) {
                return linked;
            }
        }
    }

    /// Has the build furnish the shells in place of the ROM. That leaves the plot and the saves as
    /// they are. Says whether it changed anything.
    fn make_do(
        &mut self,
        stock: &Stock,
        sources: &mut Sources,
        report: &mut Vec<Diagnostic>,
    ) -> bool {
        let Some(mut draft) = self.draft.as_deref().cloned() else {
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
