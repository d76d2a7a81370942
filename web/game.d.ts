// What `src/cli/web.rs` puts in the page.

/** Bytes, deflated and then written in base 64. */
export type Packed = string;

export interface Game {
  /** That of its files, without their endings. */
  name: string;
  emulator: Packed;
  /** By their files' endings. */
  images: Record<string, Packed>;
  machines: Model[];
  /** The frames in which any image reaches its title. */
  titleFrames: number;
  /** What a ROM writes to its beacon. */
  beacons: Record<"tick" | "banner" | "storage" | "listen", number>;
}

/** A machine that the player can choose. */
export interface Model {
  id: string;
  label: string;
  /** An address. */
  beacon: number;
  /** How its tape is loaded. The NES has none. */
  spectrum: { is128k: boolean; banks: number; entry: number } | null;
  saves: Saves | null;
}

export interface Saves {
  /** In the browser's storage, which other games may share. */
  key: string;
  /** That of a file that holds them. */
  ending: string;
  /** Where they start in the machine's storage. Before that, the NES keeps its variables. */
  start: number;
}
