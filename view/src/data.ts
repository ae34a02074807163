// What the server sends beside a tool's text. Times are in seconds since 1970.

/** A number that equals a secret arrives as a mask. */
export type Amount = number | string | null;

export const amount = (value: Amount | undefined) => (typeof value === "number" ? value : null);

export interface Period {
  start: number;
  end: number;
  time_zone: string;
}

export interface Series {
  name: string;
  unit?: string;
  /** The mean, the lowest and the highest value in each of some equal slots of the period. */
  slots?: (Amount[] | null)[];
  states?: { at: number; state: string | null }[];
  bars?: { at: number; end: number; value: Amount }[];
  too_many?: boolean;
}

export interface History extends Period {
  type: "history";
  series: Series[];
  more?: number;
}

interface Supply {
  used: Amount;
  unit?: string;
  cost?: Amount;
}

export interface Energy extends Period {
  type: "energy";
  edges: number[];
  /** The kWh from each edge to the next. What leaves the home or is stored is negative. */
  stacks: { name: string; is_device: boolean; kwh: Amount[] }[];
  figures: {
    total_kwh?: Amount;
    cost?: Amount;
    currency?: string;
    solar_kwh?: Amount;
    untracked_kwh?: Amount;
    more_devices?: number;
    top?: { entity_id?: string; name: string; kwh: Amount; cost?: Amount; part_of?: string }[];
    gas?: Supply | Supply[];
    water?: Supply | Supply[];
    before?: { total_kwh?: Amount; cost?: Amount };
    meter_faults?: unknown[];
    assumed?: string[];
  };
}

export interface Mark {
  at: number;
  service: string;
  by: string;
  /** How many such calls it stands for, if they are too close to be drawn apart. */
  times: number;
  change?: "gained" | "lost";
}

export interface Timeline extends Period {
  type: "timeline";
  rows: { name: string; marks: Mark[] }[];
  calls: number;
  more?: number;
  compared: boolean;
}

export type Drawing = History | Energy | Timeline;
