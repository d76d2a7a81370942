//! The figures that decide how play feels. The engine, the reference and steering all use these.

macro_rules! figures {
    ($($(#[$comment:meta])* $name:ident = $value:literal;)*) => {
        $($(#[$comment])* pub const $name: i32 = $value;)*
        pub const ALL: &[(&str, i32)] = &[$((stringify!($name), $name)),*];
    };
}

figures! {
    PLAYER_HALF_WIDTH = 8;
    FOOTPRINT_DEPTH = 8;
    /// The wizard's speeds count up by one a tick. Across, every two of them is a pixel a tick.
    TOP_SPEED_ACROSS = 4;
    TOP_SPEED_IN_DEPTH = 2;
    /// Anything this far above him is over his head.
    HEADROOM = 32;
    IMMUNITY_TICKS = 40;
    DYING_TICKS = 30;
    /// His immunity after he has died.
    RISEN_TICKS = 100;
    FEAR_TICKS = 75;
    SERVANT_SPEED = 2;
    /// Across, in a scene.
    WALKING_SPEED = 2;
    /// How long a walking sprite shows that it acts or is hurt.
    GESTURE_TICKS = 6;
    /// It stands once it has not moved for so long. A slow one moves only on some ticks.
    STANDING_TICKS = 3;
    /// Above whoever threw it. The servant floats there too.
    MISSILE_HEIGHT = 8;
    MISSILE_HALF_WIDTH = 4;
    BURST_TICKS = 4;
    /// Of a creature's missile.
    SHOT_SPEED = 3;
    SHOT_RANGE = 140;
    /// How near a squad's worker must be for his job's object to hear of it.
    WORK_RANGE = 40;
    /// What a load's `mass` is weighed against.
    WIZARD_MASS = 10;
    /// A guardian's shot takes this much power for each unit of its own.
    SHOT_DRAIN = 4;
    /// It mends a wound when it has been left alone for so long, and then one in so many ticks.
    REPAIR_LULL = 100;
    REPAIR_TICKS = 8;
    REPAIR_POWER = 4;
    /// In flight, in 256ths of a turn a tick.
    FLIGHT_TURN = 2;
    /// In eighths of a pixel a tick, which `up` doubles.
    FLIGHT_PACE = 4;
    /// A flier's foot is this far below its eye.
    FLIER_DROP = 4;
}
