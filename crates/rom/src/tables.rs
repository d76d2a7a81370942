//! The game's tables and the constants that go with them, written as a module of the engine.

use romancer_game::plot::Effect;
use romancer_game::{Game, ObjectId, feel};
use romancer_stage::furniture::Catalogue;
use romancer_stage::land::Relief;
use romancer_stage::warp::Portrait;
use romancer_stage::{banner, panel};

use crate::constants::shared_constants;
use crate::module::{Module, NO_OBJECT, packed_place};
use crate::music::Music;
use crate::slots::{Slots, actors};
use crate::sprite_set::SpriteSet;
use crate::story::{self, Scripts};
use crate::topics::Purpose;
use crate::vista::{land, warp};
use crate::words::Words;
use crate::{creatures, magic, map, regions, rigging, rows, saves};

pub fn write(
    game: &Game,
    sprite_set: &SpriteSet,
    words: &Words,
    (music, scripts): (&Music, &Scripts),
    (relief, portraits): (Option<&Relief>, &[Portrait]),
    furniture: &Catalogue,
) -> Module {
    let mut module = Module::default();
    module.constants(shared_constants(game));
    module.constants(switches(game));
    module.constants(feel::ALL.iter().copied());
    module.topics.begin(Purpose::Engine, "settings");
    write_settings(game, &mut module);
    module.topics.begin(Purpose::Objects, "starting places");
    write_objects(game, &mut module);
    module.topics.begin(Purpose::Rooms, "rooms and doors");
    map::write(game, &mut module);
    module.topics.begin(Purpose::Rooms, "recipes for regions");
    regions::write(game, &mut module);
    module.topics.begin(Purpose::Rooms, "furniture for regions");
    crate::furniture::write(game, furniture, &mut module);
    module.topics.begin(Purpose::Rooms, "the player's map");
    regions::write_chart(game, &mut module);
    module.topics.begin(Purpose::Objects, "rows of objects.csv");
    rows::write(game, &scripts.addresses, &mut module);
    module.topics.begin(Purpose::Objects, "counters, `if`, `do` and endings");
    story::write(game, scripts, words, &mut module);
    module.topics.begin(Purpose::Sprites, "lists of frames");
    sprite_set.write(game, &mut module);
    module.topics.begin(Purpose::Texts, "dictionary and index");
    words.write(game, &mut module);
    module.topics.begin(Purpose::Sounds, "tunes and effects");
    music.write(game, &mut module);
    module.topics.begin(Purpose::Objects, "spells, danger and tunnels");
    magic::write(game, &mut module);
    module.topics.begin(Purpose::Engine, "chains and angles");
    rigging::write(game, &mut module);
    module.topics.begin(Purpose::Rooms, "the land");
    land::write_rules(game, relief, &mut module);
    module.topics.begin(Purpose::Rooms, "warps");
    warp::write_rules(portraits, &mut module);
    module.topics.begin(Purpose::Objects, "names for saved games");
    saves::write(game, &mut module);
    creatures::write(game, &mut module);
    module
}

/// Whether some of the rules have a bank to themselves.
pub fn has_paging(game: &Game) -> bool {
    game.mind_parts.brains || game.parts.rigging() || game.parts.land
}

/// The engine's code and memory for what a game never uses fold away.
pub fn switches(game: &Game) -> Vec<(&'static str, bool)> {
    let (parts, objects) = (game.parts, || game.objects.iter());
    let spells = || game.wizards_spells();
    let is_wide = |state: &romancer_game::State| state.flags.roomwide || state.flags.worldwide;
    let has_uses = spells().any(|spell| spell.uses.is_some());
    let switches = [
        (
            "HAS_HEIGHTS",
            parts.stacks
                || game.player.at.height > 0
                || objects().any(|object| object.at.height > 0),
        ),
        ("HAS_DOOR_OBJECTS", objects().any(|object| object.door.is_some())),
        (
            "CAN_LET_GO",
            objects()
                .any(|it| it.is_ever_portable() && it.states.iter().any(|state| !state.flags.take)),
        ),
        ("CAN_FILL", crate::slots::can_fill(game)),
        ("HAS_LISTENERS", rows::has_listeners(game)),
        ("HAS_PUSHING", game.states().any(|state| state.flags.push)),
        (
            "HAS_WIDE_EVENTS",
            game.states().any(is_wide)
                || game.plot.effects().any(|effect| matches!(effect, Effect::Emit(_))),
        ),
        ("HAS_CLOCKS", game.states().any(romancer_game::State::has_clock)),
        ("HAS_TRAITS", game.states().any(|state| state.traits != romancer_game::Traits::default())),
        ("HAS_SPELLS", parts.spells),
        ("HAS_USES", has_uses),
        ("HAS_COSTS", spells().any(|spell| spell.cost > 0)),
        ("HAS_MISSILES", parts.missiles),
        ("HAS_SHOOTERS", parts.shooters),
        ("HAS_FLIGHT", parts.missiles || parts.shooters),
        ("HAS_SERVANT", parts.servant),
        ("HAS_UNSEEN", parts.unseen),
        ("HAS_FREEZING", parts.freezing),
        ("HAS_HIGH_MAGIC", parts.high_magic),
        ("HAS_STRENGTH", parts.strength),
        ("HAS_DANGER", parts.danger),
        ("HAS_ENERGY", parts.energy),
        ("HAS_DARKNESS", parts.darkness),
        ("HAS_FLIPS", game.rooms.iter().any(|room| room.flips)),
        ("HAS_TUNNELS", parts.tunnels),
        ("HAS_HAZARDS", parts.hazards),
        ("HAS_STACKS", parts.stacks),
        ("HAS_TETHER", parts.tether),
        ("HAS_WALL_CHAINS", parts.wall_chains),
        ("HAS_CHAINS", parts.chains() > 0),
        ("HAS_CARTS", parts.carts),
        ("HAS_GUARDIANS", parts.guardians),
        ("HAS_RIGGING", parts.rigging()),
        ("HAS_PAGING", has_paging(game)),
        ("HAS_WARPS", parts.warps),
        ("HAS_LAND", parts.land),
        ("HAS_VISTAS", parts.vistas()),
        ("HAS_PASSAGES", parts.tunnels || parts.vistas()),
        ("HAS_SCORE", parts.score),
        ("HAS_NUMBERS", parts.score || has_uses || game.regions.vary()),
        ("HAS_TALK", parts.talk),
        ("HAS_MENU", parts.menu),
        ("HAS_ANIMATIONS", parts.animations),
        ("HAS_WALKERS", game.graphics.iter().any(romancer_game::Graphic::walks)),
        ("PLAYER_WALKS", game.player.walks),
        ("HAS_SOUND", parts.sound),
        ("HAS_INSTRUMENTS", game.sounds.has_instruments),
        ("HAS_SAVES", game.options.save),
        ("HAS_REGIONS", game.regions.exist()),
        ("HAS_FURNITURE", game.regions.have_furniture()),
        ("HAS_WORLDS", game.regions.vary()),
        ("HAS_MAP", game.options.map),
        ("HAS_PICTURES", game.pictures.banners.iter().any(Option::is_some)),
        ("CHOOSES_CONTROLS", game.options.choose_controls),
    ];
    [&switches[..], &creatures::switches(game)].concat()
}

/// How far from the middle of the window the player can go before it follows. This keeps the player
/// on whole bytes of the Spectrum's screen while the camera moves, with no need of shifting.
fn camera_slack(game: &Game) -> i32 {
    16 + game.graphics[game.player.graphic].width as i32 / 2 % 8
}

fn write_settings(game: &Game, module: &mut Module) {
    let (player, banner) = (&game.player, banner::scenery(game));
    module.constants([
        ("REACH", game.reach.into()),
        ("CARRY", player.carry.into()),
        ("START_ROOM", player.room.0 as i32),
        ("START_PLACE", packed_place(player.at)),
        ("ANY_FLOOR", packed_place(romancer_game::ANY_FLOOR)),
        ("START_HEIGHT", player.at.height),
        ("SECTION_WIDTH", romancer_game::SECTION_WIDTH),
        ("FRONT_Y", romancer_game::FRONT_Y),
        ("DOORWAY_DEPTH", romancer_game::DOORWAY_DEPTH),
        ("CAMERA_SLACK", camera_slack(game)),
        ("MAX_HEIGHT", romancer_game::MAX_HEIGHT),
        ("FULL_ENERGY", player.energy.into()),
        ("RECOVERY", player.recovery.into()),
        ("TICKS_PER_FRAME", romancer_game::TICKS_PER_FRAME.into()),
        ("BANNER_STYLE", map::style(banner.colour, banner.sections)),
        ("BANNER_X", banner::WIDTH / 2),
        ("BANNER_Y", romancer_game::FRONT_Y - 3),
        ("SCROLL_ROW", panel::SCROLL_ROW),
        ("SCROLL_ROWS", panel::SCROLL_ROWS),
        ("VERB_COLUMN", panel::FIRST_ICON_COLUMN),
        ("VERB_ROW", panel::VERB_ROW),
        ("PAUSE_PER_ROW", panel::PAUSE_PER_ROW as i32),
        ("IDLE_TICKS", panel::IDLE_TICKS as i32),
        ("QUEUE_LENGTH", panel::QUEUE_LENGTH as i32),
    ]);
    let (row, steps) = panel::gauge(game).unwrap_or_default();
    module.constant("GAUGE_ROW", row);
    module.table("GAUGE", "u8", steps);
    module.table("IS_PICTURED", "bool", game.pictures.banners[..2].iter().map(Option::is_some));
    module.table("HOVER", "u8", romancer_stage::hover(game));
}

fn write_objects(game: &Game, module: &mut Module) {
    let objects = || game.objects.iter();
    let has_worldwide_clock = |id: &ObjectId| {
        game.objects[*id].states.iter().any(|state| state.flags.worldwide && state.has_clock())
    };
    let slots = Slots::of(game);
    let clocks: Vec<_> = game.objects.keys().filter(has_worldwide_clock).collect();
    module.constants([
        ("OBJECTS", game.objects.len()),
        ("OBJECT_SPACE", game.objects.len().max(1)),
        ("FIRST_SCENERY", game.named_objects().len()),
        ("FIRST_HOOK", slots.first_hook),
        ("FIRST_MISSILE", slots.first_missile),
        ("FIRST_SHOT", slots.first_shot),
        ("FIRST_OBJECT", slots.first_object),
        ("MOST_ACTORS", actors(game)),
        ("ROOM_CAPACITY", game.options.crowd),
        ("TOUCH", romancer_game::TOUCH.0 + 1),
        ("PRESENCE", romancer_game::PRESENCE.0 + 1),
        ("USE", romancer_game::USE.0 + 1),
        ("WORLDWIDE_CLOCKS", clocks.len()),
        ("NO_OBJECT", NO_OBJECT.0),
    ]);
    module.table("WORLDWIDE_CLOCK_OBJECT", "u8", clocks);
    module.table("OBJECT_ROOM", "u8", game.objects.keys().map(|object| game.starting_site(object)));
    module.table("OBJECT_PLACE", "u16", objects().map(|object| packed_place(object.at)));
    module.table("OBJECT_HEIGHT", "u8", objects().map(|object| object.at.height));
}
