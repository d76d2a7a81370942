// The parts of a game's TOML files that the editors know. Any other key is left as it is.

export type Wall = "left" | "right" | "back" | "front";

/** x, y and perhaps a height. */
export type At = number[];

export interface Named {
  name?: string;
  like?: string;
}

export interface Placing extends Named {
  at?: At;
  path?: (At | string)[];
}

export interface Feature {
  graphic?: string;
  at?: At;
  solid?: boolean;
}

/** A region's feature, unless it is only a sprite's name. */
export interface Furniture {
  graphic?: string;
  height?: number;
  depth?: number;
}

export interface DoorTable {
  wall?: string;
  to?: string;
  at?: number;
  arrive?: number;
  object?: string | Named;
  oneway?: boolean;
  warp?: boolean;
  dead_end?: boolean;
  creatures?: boolean;
  tunnel?: unknown;
  landing?: unknown;
}

export interface RoomTable {
  /** A region can have the least and the most. */
  sections?: number | number[];
  theme?: string;
  colour?: string;
  texture?: string;
  camera?: string;
  dark?: boolean;
  tune?: string;
  name?: string;
  text?: string;
  objects?: Placing[];
  features?: Feature[];
  doors?: DoorTable[];
  /** These are a region's. */
  rooms?: number;
  seed?: number | string;
  loops?: number;
  furnishings?: number;
  inside?: string[];
  things?: Record<string, number>;
  creatures?: Record<string, number>;
  locks?: { door?: string; key?: string; count?: number }[];
}

export interface GameTable {
  title?: string;
  theme?: string;
  reach?: number;
  pause?: boolean;
  save?: boolean;
  map?: boolean;
  choose_controls?: boolean;
  spectrum?: number;
  player?: { sprite?: string; room?: string; at?: At; carry?: number; energy?: number; walks?: boolean };
  counters?: Record<string, { max?: number; start?: number; show?: string }>;
  endings?: Record<string, { text?: string; win?: boolean }>;
}
