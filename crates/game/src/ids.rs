//! What each kind of thing in a game is known by. One kind cannot be mistaken for another.

/// A list that only ids of one kind can index.
pub type List<Id, T> = typed_index_collections::TiVec<Id, T>;
/// The same, borrowed.
pub type Slice<Id, T> = typed_index_collections::TiSlice<Id, T>;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub usize);

        impl From<usize> for $name {
            #[inline]
            fn from(index: usize) -> Self {
                Self(index)
            }
        }

        impl From<$name> for usize {
            #[inline]
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }
    )*};
}

ids! {
    RoomId,
    DoorId,
    RegionId,
    ObjectId,
    /// Among one object's states.
    StateId,
    GraphicId,
    EventId,
    TextId,
    SpellId,
    TuneId,
    ThemeId,
    /// Among `Game::movements`.
    MindId,
    CounterId,
    /// A node of Yarn.
    NodeId,
    /// Among the texts that are spoken or offered in talk.
    LineId,
    EndingId,
    /// A place in the plot's talk, from which it carries on.
    PointId,
}

impl StateId {
    /// The one that an object starts in.
    pub const FIRST: Self = Self(0);
}
