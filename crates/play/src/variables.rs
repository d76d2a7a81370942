//! The engine's variables that Rust reads or writes, each declared here and nowhere else.
//!
//! To read another, add it to the list. A name that `lib/` does not declare stops every game from
//! starting. One that is declared, and that this game's rules never mention, takes no memory: it
//! is *left out*, and reads as 0, as it would if it were there.

use std::ops::Index;
use std::sync::Arc;

use romancer_ogham::Program;
use romancer_ogham::ir::{ME, Shape, VarId};

macro_rules! variables {
    ($($variable:ident = $name:literal,)*) => {
        /// Those that start with `Actor` are fields, which have a value for each slot.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Variable {
            $($variable,)*
        }

        impl Variable {
            pub const ALL: &[Self] = &[$(Self::$variable,)*];

            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }
        }
    };
}

variables! {
    // Every actor.
    ActorCount = "actor_count",
    ActorX = "actor_x",
    ActorY = "actor_y",
    ActorHeight = "actor_height",
    ActorFacing = "actor_facing",
    ActorObject = "actor_object",
    ActorClock = "actor_clock",
    ActorFirstPose = "actor_first_pose",

    // Objects, whether or not they are live.
    ObjectRow = "object_row",
    ObjectRoom = "object_room",
    ObjectPlace = "object_place",
    ObjectHeight = "object_height",
    ObjectClock = "object_clock",
    WideEmitters = "wide_emitters",

    // Regions.
    World = "world",
    Region = "region",
    ArrivalChamber = "arrival_chamber",
    ObjectChamber = "object_chamber",
    Lasting = "lasting",

    // The player.
    Room = "room",
    Camera = "camera",
    Won = "won",
    SpeedAcross = "speed_across",
    SpeedInDepth = "speed_in_depth",
    Hands = "hands",
    Carried = "carried",
    Verb = "verb",
    Chosen = "chosen",
    Score = "score",
    Energy = "energy",
    Dying = "dying",
    Deaths = "deaths",
    RestartPlace = "restart_place",

    // Magic, and the menu.
    IsKnown = "is_known",
    UsesLeft = "uses_left",
    ReadySpell = "ready_spell",
    EffectTicks = "effect_ticks",
    IsDark = "is_dark",
    ActorFlight = "actor_flight",
    Errand = "errand",
    ServantSpell = "servant_spell",
    Load = "load",
    IsPaused = "is_paused",
    MenuItems = "menu_items",
    MenuCount = "menu_count",
    Cursor = "cursor",
    IsMapping = "is_mapping",

    // The story.
    Values = "values",
    Ending = "ending",
    Talk = "talk",
    ScriptAt = "script_at",
    Answers = "answers",
    Answer = "answer",
    AnswerText = "answer_text",

    // Tunnels and flight.
    Tunnel = "tunnel",
    ActorHeadingAcross = "actor_heading_across",
    ActorHeadingUp = "actor_heading_up",
    ActorAge = "actor_age",
    FlightX = "flight_x",
    FlightY = "flight_y",
    Heading = "heading",
    Altitude = "altitude",

    // Chains, carts and guardians.
    ActorPaidOut = "actor_paid_out",
    ActorHooked = "actor_hooked",
    IsReeling = "is_reeling",
    ActorFirstMate = "actor_first_mate",
    ActorSecondMate = "actor_second_mate",
    ActorHasCoupled = "actor_has_coupled",
    ActorPower = "actor_power",

    // Creatures that think.
    ActorKind = "actor_kind",
    ActorMood = "actor_mood",
    ActorOwnFear = "actor_own_fear",
    ActorOrders = "actor_orders",
    ActorGoal = "actor_goal",
    ActorFoe = "actor_foe",
    ActorSees = "actor_sees",
    ActorSearchNode = "actor_search_node",
    ActorDeeds = "actor_deeds",
    ActorVictim = "actor_victim",
    ActorMark = "actor_mark",
    FearfulRoom = "fearful_room",
    RoomFear = "room_fear",
    IsSearched = "is_searched",
    Visited = "visited",
    JobsDone = "jobs_done",
}

/// The values of each variable that a [`Layout`] keeps, in its order.
pub(crate) type Values = Vec<Vec<u16>>;

/// Which variables a game's rules keep from tick to tick.
pub(crate) struct Layout {
    pub kept: Vec<VarId>,
    /// Every name that the source declares, with its place in `kept` unless it is left out.
    declared: Vec<(String, Option<usize>)>,
    /// The same for each of [`Variable::ALL`].
    places: Vec<Option<usize>>,
}

impl Layout {
    pub fn of(engine: &Program) -> Result<Self, String> {
        let mut layout = Self { kept: Vec::new(), declared: Vec::new(), places: Vec::new() };
        for (id, var) in engine.vars.iter().enumerate() {
            // `me` is not in memory on the Z80, and tunes keep time by the clock and not by the tick.
            let is_shared = id != ME && !var.name.starts_with("channel_");
            if is_shared && !matches!(var.shape, Shape::Local | Shape::Table(_)) {
                layout.declared.push((var.name.clone(), var.is_used.then_some(layout.kept.len())));
                layout.kept.extend(var.is_used.then_some(id));
            }
        }
        for (name, home) in engine.vars.iter().filter_map(|var| Some((&var.name, var.home?))) {
            let place = layout.kept.iter().position(|&id| id == home);
            layout.declared.iter_mut().filter(|it| it.0 == *name).for_each(|it| it.1 = place);
        }
        let places = Variable::ALL.iter().map(|variable| layout.find(variable.name()));
        Ok(Self { places: places.collect::<Result<_, _>>()?, ..layout })
    }

    /// Absent if it is left out.
    pub fn place(&self, variable: Variable) -> Option<usize> {
        self.places[variable as usize]
    }

    /// The same for any variable of the engine's or of a mind's.
    pub fn find(&self, name: &str) -> Result<Option<usize>, String> {
        let found = self.declared.iter().find(|declared| declared.0 == name);
        found.map(|found| found.1).ok_or_else(|| format!("the engine has no variable `{name}`"))
    }
}

/// The variables of one machine, at one moment.
#[derive(Clone)]
pub struct Memory {
    pub(crate) layout: Arc<Layout>,
    pub(crate) values: Values,
}

impl Memory {
    /// Absent if it is left out.
    pub fn get(&self, variable: Variable) -> Option<&[u16]> {
        self.layout.place(variable).map(|place| &self.values[place][..])
    }

    /// For one that has a single value.
    pub fn number(&self, variable: Variable) -> usize {
        self[variable][0].into()
    }

    pub fn is_set(&self, variable: Variable) -> bool {
        self.number(variable) != 0
    }

    pub(crate) fn replace(&mut self, variable: Variable, values: Vec<u16>) {
        if let Some(place) = self.layout.place(variable) {
            self.values[place] = values;
        }
    }

    pub(crate) fn change(&mut self, variable: Variable, change: impl Fn(u16) -> u16) {
        self.replace(variable, self[variable].iter().map(|&value| change(value)).collect());
    }
}

impl Index<Variable> for Memory {
    type Output = [u16];

    /// One that is left out has a 0 for any object or slot.
    fn index(&self, variable: Variable) -> &[u16] {
        self.get(variable).unwrap_or(&[0; 0x2000])
    }
}
