//! A region, written out as the ordinary rooms that one seed makes of it.

use romancer_formats::Files;
use romancer_game::{Door, Game, Object, Origin, Position, RegionId, RoomId, Wall};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value, value};

use crate::refusal::Refusal;
use crate::tree::{self, spelt};

/// The keys of a recipe that mean the same in each of its rooms.
const INHERITED: [&str; 7] = ["name", "theme", "colour", "texture", "dark", "camera", "tune"];

/// Replaces a recipe in `rooms.toml`. `game` is as it is played, and `stored` as the ROMs hold it.
pub fn write_out(
    files: &mut Files,
    (game, stored): (&Game, &Game),
    region: RegionId,
) -> Result<(), Refusal> {
    tree::edit(files, "rooms.toml", |document| {
        let (writer, recipe) = (Writer { game, region }, &game.regions.recipes[region]);
        let gates = writer.redirect(document, stored)?;
        let name = spelt(document.as_table(), &recipe.name);
        let old = document.remove(&name)?;
        let old = old.as_table_like()?;
        for id in (recipe.room.0..).take(recipe.chambers).map(RoomId) {
            let own = gates.iter().filter(|gate| gate.0 == id).map(|gate| gate.1.clone());
            let inner = game.doors.iter().skip(stored.written_doors().len());
            let inner = inner.filter(|door| door.from == id).map(|door| writer.door(door));
            let table = writer.room(id, old, own.chain(inner).collect());
            document.insert(&game.rooms[id].name, Item::Table(table));
        }
        Some(())
    })
}

struct Writer<'a> {
    game: &'a Game,
    region: RegionId,
}

fn place(at: Position) -> Value {
    let numbers = [at.x, at.y].into_iter().chain((at.height > 0).then_some(at.height));
    Value::from_iter(numbers.map(i64::from))
}

fn naming(object: &Object) -> InlineTable {
    let like = object.like.iter().map(|like| ("like", like));
    InlineTable::from_iter(like.chain([("name", &object.name)]))
}

/// One to a line.
fn list(entries: Vec<InlineTable>) -> Item {
    let mut array = Array::from_iter(entries);
    if array.len() > 1 {
        array.iter_mut().for_each(|entry| entry.decor_mut().set_prefix("\n  "));
        array.set_trailing_comma(true);
        array.set_trailing("\n");
    }
    value(array)
}

/// A list of tables can be written in two ways.
fn entries(item: &mut Item) -> Vec<&mut dyn TableLike> {
    match item {
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|it| it as _).collect(),
        Item::Value(Value::Array(values)) => {
            values.iter_mut().filter_map(|it| Some(it.as_inline_table_mut()? as _)).collect()
        }
        _ => Vec::new(),
    }
}

impl Writer<'_> {
    fn is_inside(&self, room: RoomId) -> bool {
        matches!(self.game.rooms[room].origin, Origin::Chamber(it) if it.region == self.region)
    }

    /// Points the doors that lead into the region at its rooms. Gives those that lead out, each with
    /// the room that it is now to be written in.
    fn redirect(
        &self,
        document: &mut DocumentMut,
        stored: &Game,
    ) -> Option<Vec<(RoomId, InlineTable)>> {
        let mut gates = Vec::new();
        for &(id, _) in &self.game.regions.recipes[self.region].gates {
            let (door, from) = (&self.game.doors[id], stored.doors[id].from);
            if self.is_inside(door.from) {
                gates.push((door.from, self.door(door)));
                continue;
            }
            let name = spelt(document.as_table(), &stored.rooms[from].name);
            let room = document.get_mut(&name)?.as_table_like_mut()?;
            let earlier = stored.doors[..id].iter().filter(|it| it.from == from).count();
            let entry = entries(room.get_mut(&spelt(room, "doors"))?).into_iter().nth(earlier)?;
            entry.insert(&spelt(entry, "to"), value(&self.game.rooms[door.to].name));
            entry.insert("arrive", value(i64::from(door.arrive)));
            entry.fmt();
        }
        Some(gates)
    }

    fn door(&self, door: &Door) -> InlineTable {
        let game = self.game;
        let wall = match door.wall {
            Wall::Left => "left",
            Wall::Right => "right",
            Wall::Back => "back",
            Wall::Front => "front",
        };
        let mut entry = InlineTable::from_iter([("wall", wall)]);
        let mut put = |key: &str, value: Option<Value>| value.map(|it| entry.insert(key, it));
        let (to, arrive) = match game.rooms[door.to].origin {
            Origin::Chamber(other) if other.region != self.region => {
                (&game.regions.recipes[other.region].name, None)
            }
            _ => (&game.rooms[door.to].name, Some(i64::from(door.arrive).into())),
        };
        let object = door.object.map(|id| match &game.objects[id] {
            Object { like: None, name, .. } => name.into(),
            copy => naming(copy).into(),
        });
        put("at", Some(i64::from(door.at).into()));
        put("to", Some(to.into()));
        put("arrive", arrive);
        put("object", object);
        put("oneway", door.oneway.then_some(true.into()));
        put("creatures", (!door.creatures).then_some(false.into()));
        put("dead_end", door.is_dead_end.then_some(true.into()));
        entry
    }

    fn room(&self, id: RoomId, recipe: &dyn TableLike, doors: Vec<InlineTable>) -> Table {
        let (game, mut table) = (self.game, Table::new());
        let greeting = (game.site_of(id) == id).then_some("text");
        for key in INHERITED.into_iter().chain(greeting) {
            if let Some(own) = recipe.get(&spelt(recipe, key)).and_then(Item::as_value) {
                table.insert(key, value(own.clone().decorated(" ", "")));
            }
        }
        table.insert("sections", value(i64::from(game.rooms[id].sections)));
        let features = game.rooms[id].features.iter().map(|feature| {
            let graphic = Value::from(&game.graphics[feature.graphic].name);
            InlineTable::from_iter([("graphic", graphic), ("at", place(feature.at))])
        });
        let standing = game.objects.iter().filter(|it| it.room == id && it.door.is_none());
        let objects = standing.map(|object| {
            let mut entry = naming(object);
            entry.insert("at", place(object.at));
            entry
        });
        let lists =
            [("features", features.collect()), ("objects", objects.collect()), ("doors", doors)];
        for (key, entries) in lists.into_iter().filter(|it| !it.1.is_empty()) {
            table.insert(key, list(entries));
        }
        table
    }
}
