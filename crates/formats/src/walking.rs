//! Sprites that walk.

use romancer_base::Diagnostic;
use romancer_game::{Animation, Game, Play, TICKS_PER_FRAME, limits};

/// A player who `walks` has a sprite that does.
pub fn settle(game: &mut Game, report: &mut Vec<Diagnostic>) {
    if let Some(own) = game.graphics.get_mut(game.player.graphic).filter(|_| game.player.walks) {
        let ticks = own.animation.map_or(TICKS_PER_FRAME, |animation| animation.ticks);
        own.animation = Some(Animation { ticks, play: Play::Walking });
    }
    for graphic in game.graphics.iter().filter(|graphic| graphic.walks()) {
        let steps = graphic.runs().into_iter().map(|run| graphic.gait(run).steps.len()).max();
        report.extend(limits::STEPS.check_count(steps.unwrap_or(0), graphic.span));
    }
}
