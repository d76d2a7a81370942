//! Which of the engine's optional parts a game needs. It pays for no others.

use crate::game::Game;
use crate::objects::State;
use crate::spells::SpellKind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    /// The wizard can know some.
    pub spells: bool,
    /// The wizard's.
    pub missiles: bool,
    pub shooters: bool,
    pub servant: bool,
    pub unseen: bool,
    pub freezing: bool,
    pub high_magic: bool,
    pub strength: bool,
    /// The wizard can be hurt.
    pub danger: bool,
    pub energy: bool,
    pub darkness: bool,
    pub tunnels: bool,
    pub hazards: bool,
    pub stacks: bool,
    /// The wizard's chain.
    pub tether: bool,
    pub wall_chains: bool,
    pub carts: bool,
    pub guardians: bool,
    pub warps: bool,
    pub land: bool,
    pub score: bool,
    pub menu: bool,
    pub animations: bool,
    pub sound: bool,
    pub talk: bool,
}

/// The same for thinking. These are known only once the minds have been compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MindParts {
    pub brains: bool,
    pub moods: bool,
    pub guarding: bool,
    pub bombarding: bool,
}

impl Parts {
    pub fn chains(self) -> usize {
        usize::from(self.tether) + usize::from(self.wall_chains)
    }

    /// Whether things are ever joined to each other.
    pub fn rigging(self) -> bool {
        self.chains() > 0 || self.carts || self.guardians
    }

    /// Whether it ever shows a coarse picture in place of a stage.
    pub fn vistas(self) -> bool {
        self.warps || self.land
    }

    pub fn of(game: &Game) -> Self {
        let any_state = |test: fn(&State) -> bool| game.states().any(test);
        let spells = || game.wizards_spells();
        let has = |kind| spells().any(|spell| spell.kind == kind);
        let tunnels = || game.doors.iter().filter_map(|door| door.tunnel);
        let shooters = any_state(|state| state.traits.shoots.is_some());
        let hazards = tunnels().any(|tunnel| tunnel.hazard.is_some());
        let has_birds_of_prey =
            game.land.iter().flat_map(|land| &land.fliers).any(|it| it.harm > 0);
        let (tether, wall_chains) = (has(SpellKind::Tether), !game.chains.is_empty());
        let danger =
            shooters || hazards || has_birds_of_prey || any_state(|state| state.traits.harm > 0);
        let score = any_state(|state| state.traits.score > 0) || !game.ranks.is_empty();
        Self {
            spells: spells().next().is_some(),
            missiles: has(SpellKind::Missile),
            shooters,
            servant: has(SpellKind::Servant),
            unseen: has(SpellKind::Unseen),
            freezing: has(SpellKind::Freeze),
            high_magic: spells().any(|spell| spell.high),
            strength: any_state(|state| state.traits.strength > 0),
            danger,
            energy: danger
                || has(SpellKind::Heal)
                || spells().any(|spell| spell.cost > 0)
                || any_state(|state| state.traits.heals > 0),
            darkness: game.rooms.iter().any(|room| room.dark),
            tunnels: tunnels().next().is_some(),
            hazards,
            stacks: tether || wall_chains || any_state(|state| state.traits.stack),
            tether,
            wall_chains,
            carts: any_state(|state| state.traits.cart),
            guardians: any_state(|state| state.traits.core.is_some()),
            warps: game.doors.iter().any(|door| door.warp),
            land: game.land.is_some(),
            score,
            menu: game.options.pause
                || game.options.map
                || game.options.save
                || score
                || spells().next().is_some(),
            animations: game.graphics.iter().any(|graphic| graphic.animation.is_some()),
            talk: !game.story.nodes.is_empty(),
            sound: !game.sounds.effects.is_empty() || !game.sounds.tunes.is_empty(),
        }
    }
}
