//! A floor as one situation sees it. Cells are cut by the reach and footprint of everything's home,
//! but most of those lines go once the thing has left, or no longer matters. An *area* is the cells
//! that nothing tells apart any more, and every move is made from an area.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use romancer_game::{ObjectId, RoomId};
use rustc_hash::FxHashMap;

use super::floor::Mark;
use super::{CellId, Choice, Floors, Model, Move, Place, Site, Sites, Situation, Way};

/// A bit for each of a room's marks that is in force. Those beyond its width always are.
type InForce = u128;

pub struct Area {
    pub cells: Sites,
    /// The first, which stands for all.
    pub first: CellId,
    /// The sure ones come first.
    pub exits: Vec<Way>,
    close: OnceCell<Sites>,
}

/// All of one room's.
pub struct Areas {
    pub all: Vec<Rc<Area>>,
}

#[derive(Clone, Default)]
pub struct Layouts(RefCell<FxHashMap<(RoomId, InForce), Rc<Areas>>>);

impl Area {
    /// The cells that have some pixel in reach of one of its own.
    pub fn close(&self, floors: &Floors) -> &Sites {
        self.close
            .get_or_init(|| floors.sites(self.cells.ones().flat_map(|it| floors.close_to(it))))
    }

    /// Of the ways that lead to the same area, or through the same door, only the best.
    pub fn walks(&self, areas: &Areas) -> Vec<Way> {
        let mut walks: Vec<Way> = Vec::new();
        for way in &self.exits {
            let to = if way.door.is_some() { way.to } else { areas.of(way.to).first };
            if walks.iter().all(|it| (it.to, it.door) != (to, way.door)) {
                walks.push(Way { to, ..*way });
            }
        }
        walks
    }
}

impl Areas {
    fn new(floors: &Floors, room: RoomId, in_force: InForce) -> Self {
        let marks = |cell: CellId| {
            let marks = floors.cells[cell].marks.iter();
            marks.filter(|&&it| in_force.checked_shr(it as u32).is_none_or(|it| it & 1 != 0))
        };
        let mut all: Vec<Rc<Area>> = Vec::new();
        for first in floors.rooms[room].clone() {
            if all.iter().any(|area| area.cells[first]) {
                continue;
            }
            let cells = floors.flood(first, false, |way| {
                way.is_sure && way.door.is_none() && marks(way.to).eq(marks(first))
            });
            let ways = cells.ones().flat_map(|cell| &floors.cells[cell].exits).copied();
            let mut exits: Vec<_> = ways.filter(|it| it.door.is_some() || !cells[it.to]).collect();
            exits.sort_by_key(|way| !way.is_sure);
            all.push(Rc::new(Area { cells, first, exits, close: OnceCell::new() }));
        }
        Self { all }
    }

    pub fn of(&self, cell: CellId) -> &Rc<Area> {
        self.all.iter().find(|area| area.cells[cell]).expect("the cell is in this room")
    }
}

impl Model<'_> {
    fn is_in_force(&self, now: &Situation, mark: Mark) -> bool {
        let may_be_home = |object: ObjectId| {
            let place = now.place(object);
            match place {
                Place::Forgotten => self.is_refined && !self.movers.contains(&object),
                _ => self.can_come_home[object] || self.allows(place, self.floors.home),
            }
        };
        match mark {
            Mark::Zone(object) => may_be_home(object),
            Mark::Footprint(object, _) => now.things[object].is_wall || may_be_home(object),
            Mark::Lane(object, _) | Mark::Basin(object) | Mark::Free(object) => {
                now.place(object) != Place::Forgotten
            }
        }
    }

    pub fn areas(&self, now: &Situation, room: RoomId) -> Rc<Areas> {
        let mut in_force: InForce = 0;
        for (&mark, bit) in self.floors.marks[room].iter().zip(0..InForce::BITS) {
            in_force |= InForce::from(self.is_in_force(now, mark)) << bit;
        }
        let layouts = &mut *self.floors.layouts.0.borrow_mut();
        let new = || Rc::new(Areas::new(&self.floors, room, in_force));
        Rc::clone(layouts.entry((room, in_force)).or_insert_with(new))
    }

    pub fn area(&self, now: &Situation, cell: CellId) -> Rc<Area> {
        Rc::clone(self.areas(now, self.floors.cells[cell].room).of(cell))
    }

    /// Home, and one cell for each area, as far as the thing may be there in the player's room.
    pub fn sites_here(&self, now: &Situation, object: ObjectId) -> Vec<Site> {
        let (floors, room, place) = (&self.floors, self.room(now), now.place(object));
        let home = floors.home_in(object, room).filter(|_| self.allows(place, floors.home));
        let mut sites = Vec::from_iter(home.map(|_| floors.home));
        if place != self.home {
            let areas = self.areas(now, room);
            sites
                .extend(areas.all.iter().filter(|it| self.may_be_in(place, it)).map(|it| it.first));
        }
        sites
    }

    pub fn may_be_in(&self, place: Place, area: &Area) -> bool {
        match place {
            Place::At(site) => area.cells[site as usize],
            _ => !self.sites(place).is_disjoint(&area.cells),
        }
    }

    /// The place of a thing that is at home, or anywhere in the area of this cell.
    pub fn place_at(&self, now: &Situation, site: Site) -> Place {
        match site == self.floors.home {
            true => self.home,
            false => self.place_among(self.area(now, site).cells.clone()),
        }
    }

    /// The same move, if it was made when the floor was cut otherwise.
    pub fn renamed(&self, now: &Situation, choice: &Choice) -> Choice {
        let name =
            |site: Site| if site == self.floors.home { site } else { self.area(now, site).first };
        let action = match choice.action {
            Move::Walk(cell, None) => Move::Walk(name(cell), None),
            Move::Drag(object, cell, None) => Move::Drag(object, name(cell), None),
            Move::Drop(object, site) => Move::Drop(object, name(site)),
            Move::Push(object, cell) => Move::Push(object, name(cell)),
            ref other => other.clone(),
        };
        Choice { action, pin: choice.pin.map(|(object, site)| (object, name(site))), ..*choice }
    }

    /// Makes one of all the situations that differ only in where in their areas things are.
    pub fn blur(&self, now: &mut Situation) {
        for &object in &self.movers {
            let is_spent =
                now.place(object) != Place::Forgotten && self.rule(now, object).state.is_inert();
            if is_spent && now.place(object) != Place::Hand {
                now.things[object].place = self.home;
            }
        }
        now.at = self.area(now, now.at).first;
        for &object in &self.movers {
            let place = now.place(object);
            if [Place::Forgotten, Place::Hand, self.home].contains(&place) {
                continue;
            }
            let mut sites = (*self.sites(place)).clone();
            for room in self.floors.rooms_in(&sites) {
                if !sites.contains_all_in_range(self.floors.rooms[room].clone()) {
                    let areas = self.areas(now, room);
                    let entered = areas.all.iter().filter(|it| self.may_be_in(place, it));
                    entered.for_each(|area| sites.union_with(&area.cells));
                }
            }
            now.things[object].place = self.place_among(sites);
        }
    }
}
