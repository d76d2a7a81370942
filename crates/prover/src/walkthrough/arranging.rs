//! Puts things where an errand needs them, and fetches those that it needs in hand.

use romancer_game::{ObjectId, SpellId, SpellKind, Spot};

use super::errand::{NO_WAY, Runner};

use crate::model::{CellId, Note, PLAYER, Place, Site, Sites, Way, distance, home_spots, spot};

impl Runner<'_, '_, '_> {
    /// Where the player can go quietly, with what is in hand.
    pub(super) fn quiet_cells(&self) -> Sites {
        let class = &self.errand.class;
        let ranges = self.writer.moment.hands.iter().filter_map(|&object| class.range(object));
        ranges.fold((*class.domain).clone(), |cells, range| &cells & range)
    }

    /// Goes to the room of the nearest goal, and gives that cell.
    pub(super) fn travel(
        &mut self,
        is_goal: impl Fn(CellId) -> bool,
    ) -> Result<Option<CellId>, String> {
        let Some(route) =
            self.writer.route(&self.errand.class.now, &self.quiet_cells(), &self.shut, is_goal)
        else {
            return Ok(None);
        };
        let goal = route.last().map_or(self.writer.now().at, |way| way.to);
        route.iter().filter(|way| way.door.is_some()).try_for_each(|way| self.pass(way))?;
        Ok(Some(goal))
    }

    pub(super) fn travel_to_room_of(&mut self, object: ObjectId) -> Result<(), String> {
        let (model, room) = (self.writer.model, self.writer.moment.objects[object].room);
        self.travel(|cell| model.floors.cells[cell].room == room)?.map(drop).ok_or(NO_WAY.into())
    }

    pub(super) fn send_servant(
        &mut self,
        spell: SpellId,
        lines: Vec<String>,
    ) -> Result<(), String> {
        self.writer.light_up()?;
        self.writer.cast(
            spell,
            format!("cast {}", self.writer.model.game.spells[spell].name),
            &[],
        )?;
        lines.into_iter().chain(["recall".into()]).try_for_each(|line| self.writer.write(line))
    }

    /// `verb` is `take` or `use`. It is done from this cell, if that makes any difference.
    pub(super) fn handle(
        &mut self,
        verb: &str,
        object: ObjectId,
        from: CellId,
    ) -> Result<(), String> {
        let (writer, reach) = (&*self.writer, i32::from(self.writer.model.game.reach));
        let place = |who| spot(&writer.moment, who);
        let is_guarded = writer
            .hazards()
            .into_iter()
            .any(|it| it != object && distance(place(it), place(object)) <= 2 * reach);
        if is_guarded && writer.now().place(object) == writer.model.home {
            self.writer.stand_in(&self.around(from), false, &[object])?;
        }
        if self.writer.moment.is_dark {
            // The light is cast from beside it, as it may not last for the walk.
            self.writer.steer(format!("go {}", self.name(object)), &[object])?;
        }
        self.writer.light_up()?;
        self.writer.steer(format!("{verb} {}", self.name(object)), &[object])
    }

    /// It may have been used up on the way, a little sooner than the plan has it.
    pub(super) fn put_down(&mut self, object: ObjectId) -> Result<(), String> {
        match self.writer.moment.hands.contains(&object) {
            true => self.writer.write(format!("drop {}", self.name(object))),
            false => Ok(()),
        }
    }

    pub(super) fn free_a_hand(&mut self) -> Result<(), String> {
        let hands = &self.writer.moment.hands;
        let junk = hands.iter().copied().find(|&object| !self.writer.minded[object]);
        let Some(junk) =
            junk.filter(|_| hands.len() == usize::from(self.writer.model.game.player.carry))
        else {
            return Ok(());
        };
        if self.writer.model.is_ever_solid(junk) {
            self.writer.stand_in(&[self.writer.now().at], true, &[])?;
        }
        self.put_down(junk)
    }

    fn bring_lamp_to(&mut self, object: ObjectId) -> Result<(), String> {
        let (model, now, class) = (self.writer.model, self.writer.now(), &self.errand.class);
        let room = self.writer.moment.objects[object].room;
        let lamps = now.objects().filter(|&lamp| model.rule(&now, lamp).is_lamp);
        let is_lit = lamps.clone().any(|lamp| {
            now.place(lamp) == Place::Hand || model.rooms_of(&now, lamp).contains(&room)
        });
        if !model.game.rooms[room].dark
            || is_lit
            || now.is_lit
            || model.endless(&now, SpellKind::Light).is_some()
        {
            return Ok(());
        }
        let there = model.floors.sites(model.floors.rooms[room].clone());
        let mut lamps = lamps.filter_map(|lamp| Some((lamp, class.range(lamp)? & &there)));
        lamps.find(|it| !it.1.is_clear()).map_or(Ok(()), |(lamp, cells)| self.ferry(lamp, &cells))
    }

    /// Says whether there was a way.
    fn fetch(&mut self, object: ObjectId) -> Result<bool, String> {
        let (model, now, class) = (self.writer.model, self.writer.now(), &self.errand.class);
        let place = now.place(object);
        if place == Place::Hand {
            return Ok(true);
        }
        self.bring_lamp_to(object)?;
        self.free_a_hand()?;
        let is_beside = |cell| {
            let is_near = if place == model.home {
                model.floors.zones[object][cell]
            } else {
                place == Place::at(cell)
            };
            is_near && class.range(object).is_some_and(|range| range[cell])
        };
        if let Some(cell) = self.travel(is_beside)? {
            return self.handle("take", object, cell).map(|()| true);
        }
        match model.endless(&now, SpellKind::Servant) {
            Some(spell) => {
                self.travel_to_room_of(object)?;
                self.send_servant(spell, vec![format!("take {}", self.name(object))])?;
            }
            None if model.rule(&now, object).roams => {
                self.travel_to_room_of(object)?;
                self.handle("take", object, now.at)?;
            }
            None => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn drop_by_servant(
        &mut self,
        spell: SpellId,
        object: ObjectId,
        (x, y): Spot,
    ) -> Result<(), String> {
        let name = self.name(object);
        self.send_servant(
            spell,
            vec![format!("take {name}"), format!("stand {x} {y}"), format!("drop {name}")],
        )
    }

    pub(super) fn put_back(&mut self, object: ObjectId) -> Result<(), String> {
        let (model, (_, (x, y))) =
            (self.writer.model, home_spots(self.writer.model.game, object)[0]);
        self.travel(|cell| model.floors.zones[object][cell])?.ok_or(NO_WAY)?;
        self.writer.steer(format!("stand {x} {y}"), &self.errand.link.involved(model))?;
        self.put_down(object)
    }

    fn leave(&mut self, object: ObjectId, sites: &Sites) -> Result<(), String> {
        let (model, quiet) = (self.writer.model, self.quiet_cells());
        let in_room = |cell: CellId| model.floors.rooms[model.floors.cells[cell].room].clone();
        if let Some(cell) = self.travel(|cell| sites[cell])? {
            let indoors = |way: &Way| way.door.is_none() && way.is_sure && quiet[way.to];
            let cells: Vec<_> = model
                .floors
                .spread(cell, false, indoors)
                .into_iter()
                .filter(|&it| sites[it])
                .collect();
            self.writer.stand_in(&cells, true, &[])?;
            return self.put_down(object);
        }
        let Some(spell) = model.endless(&self.writer.now(), SpellKind::Servant) else {
            return self.put_back(object);
        };
        let (home, spot) = (model.floors.homes[object][0], home_spots(model.game, object)[0].1);
        if sites[model.floors.home] && self.travel(|cell| in_room(cell).contains(&home))?.is_some()
        {
            return self.drop_by_servant(spell, object, spot);
        }
        let cell = self.travel(|cell| in_room(cell).any(|it| sites[it]))?.ok_or(NO_WAY)?;
        let cells: Vec<_> = in_room(cell).filter(|&it| sites[it]).collect();
        self.drop_by_servant(
            spell,
            object,
            self.writer.best_spot(&cells, (0, 0), true).ok_or(NO_WAY)?,
        )
    }

    fn is_in_place(&self, object: ObjectId, wanted: Place) -> bool {
        let (model, now) = (self.writer.model, self.writer.now());
        matches!(now.place(object), Place::At(site) if model.allows(wanted, site as Site))
    }

    pub(super) fn arrange(&mut self) -> Result<(), String> {
        let (model, errand) = (self.writer.model, self.errand);
        let mut places = errand.places.clone();
        let is_lamp = |object| model.rule(&errand.class.now, object).is_lamp;
        places.sort_by_key(|it| (is_lamp(it.0), !self.writer.moment.hands.contains(&it.0)));
        for (object, wanted) in places {
            let (sites, now) = (model.sites(wanted), self.writer.now());
            let is_astray = model.rule(&now, object).roams && now.place(object) != Place::Hand;
            let is_sought = errand.link.choice.pin.is_some_and(|pin| pin.0 == object)
                || self.errand.link.met(PLAYER).contains(&object);
            let is_in_room =
                model.rooms_of(&now, object).iter().any(|&it| model.floors.has_part_of(&sites, it));
            if self.is_in_place(object, wanted)
                || (is_astray && (is_sought || is_in_room || errand.class.range(object).is_none()))
            {
                continue;
            }
            if errand.class.range(object).is_none() {
                self.push(object, &Vec::from_iter(sites.ones()))?;
                continue;
            }
            self.ferry(object, &sites)?;
        }
        for note in &errand.link.notes {
            match *note {
                Note::Met(one, other)
                    if one.max(other) != PLAYER
                        && errand.link.choice.stirred().is_none_or(|it| it == PLAYER) =>
                {
                    self.lay_together(one, other)?
                }
                _ => {}
            }
        }
        // Fetching a lamp for one may mean putting another down.
        for &object in errand.hands.iter().chain(&errand.hands) {
            if !self.fetch(object)? {
                self.gather()?;
            }
        }
        Ok(())
    }

    /// Carries one thing alone.
    fn ferry(&mut self, object: ObjectId, sites: &Sites) -> Result<(), String> {
        for other in self.writer.moment.hands.clone() {
            if other != object && self.errand.class.is_pooled(other) {
                self.leave(other, &self.writer.model.sites(self.errand.class.now.place(other)))?;
            }
        }
        self.fetch(object)?.then_some(()).ok_or(NO_WAY)?;
        self.leave(object, sites)
    }

    /// For things of which one cannot be carried to where another is.
    fn gather(&mut self) -> Result<(), String> {
        let (errand, place) =
            (self.errand, self.writer.model.floors.sites(self.around(self.errand.link.at)));
        errand.hands.iter().try_for_each(|&object| self.ferry(object, &place))?;
        errand
            .hands
            .iter()
            .try_for_each(|&object| self.fetch(object)?.then_some(()).ok_or(NO_WAY.into()))
    }

    fn lay_together(&mut self, one: ObjectId, other: ObjectId) -> Result<(), String> {
        let can_move = |it: &(ObjectId, ObjectId)| {
            self.errand.places.iter().any(|place| place.0 == it.0)
                && self.errand.class.range(it.0).is_some()
        };
        let Some((moved, fixed)) = [(one, other), (other, one)].into_iter().find(can_move) else {
            return Ok(());
        };
        self.fetch(moved)?;
        self.travel_to_room_of(fixed)?;
        let (x, y) = spot(&self.writer.moment, fixed);
        self.writer.steer(format!("stand {x} {y}"), &[fixed])?;
        self.put_down(moved)
    }
}
