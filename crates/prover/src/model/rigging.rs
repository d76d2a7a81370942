//! What the tether, carts and guardians' shields do to the moves.

use romancer_game::{ObjectId, SpellKind, Traits};

use super::{Choice, Cue, Model, Move, Place, Situation};

impl Model<'_> {
    pub fn can_tow(&self, now: &Situation, object: ObjectId) -> bool {
        self.rule(now, object).is_load && self.endless(now, SpellKind::Tether).is_some()
    }

    /// By pushing or by towing.
    pub fn can_shift(&self, now: &Situation, object: ObjectId) -> bool {
        self.rule(now, object).state.flags.push || self.can_tow(now, object)
    }

    /// What its guardian takes off each blow, if it is a core.
    pub fn shielding(&self, now: &Situation, core: ObjectId) -> u8 {
        let traits = |part: ObjectId| self.rule(now, part).state.traits;
        let total = |amount: fn(Traits) -> u8| {
            let parts = now
                .objects()
                .filter(|&it| traits(it).core == Some(core) && self.may_be_live(now, it));
            parts.map(|part| amount(traits(part))).fold(0, u8::saturating_add)
        };
        let is_powered = traits(core).core == Some(core) && total(|it| it.generates) > 0;
        if is_powered { total(|it| it.shields) } else { 0 }
    }

    /// The player is with the one cart, and brings it to the other.
    pub(super) fn add_couplings(&self, now: &Situation, live: &[ObjectId], out: &mut Vec<Choice>) {
        let is_cart =
            |&it: &ObjectId| self.rule(now, it).state.traits.cart && now.place(it) != Place::Hand;
        let carts = || live.iter().copied().filter(is_cart);
        for cart in carts() {
            let here = self.area(now, now.at);
            let is_beside_home = now.place(cart) == self.home
                && self.surrounds(now, cart).iter().any(|&it| here.cells[it]);
            let (site, cell) = match is_beside_home {
                true => (self.floors.home, self.floors.homes[cart][0]),
                false => (here.first, here.first),
            };
            let is_heard =
                |other| [cart, other].iter().any(|&it| self.rule(now, it).hears(Cue::Coupled));
            // One that is against a wall may be too far from the other.
            let is_sure = self.floors.cells[cell].lane.is_none();
            let others = carts().filter(|&other| other != cart && is_heard(other));
            let others =
                others.filter(|_| is_beside_home || self.may_be_in(now.place(cart), &here));
            out.extend(
                others.map(|other| {
                    Choice::new(Move::Couple(cart, other), is_sure).pinning(cart, site)
                }),
            );
        }
    }
}
