/** The shapes that the admin commands and Home Assistant's frontend hand us. */

export const PROFILES = ["read", "control", "build"] as const;
export type Profile = (typeof PROFILES)[number];
export type Auth = "webhook" | "key" | "oauth";

export interface Hass {
  language: string;
  dockedSidebar: string;
  config: { time_zone: string };
  locale: { time_format: string; time_zone: string };
  states: Record<string, { attributes: { friendly_name?: string; user_id?: string } }>;
  entities: Record<string, { entity_id: string; device_id?: string }>;
  devices: Record<string, { name: string | null; name_by_user: string | null }>;
  services: Record<string, Record<string, unknown>>;
  connection: {
    connected: boolean;
    subscribeMessage(
      listener: () => void,
      message: object,
      options: object,
    ): Promise<() => Promise<void>>;
    addEventListener(type: "ready", listener: () => void): void;
    removeEventListener(type: "ready", listener: () => void): void;
  };
  callWS<T>(message: object): Promise<T>;
}

export interface Selection {
  entities: string[];
  areas: string[];
  labels: string[];
  categories: string[];
}

export interface Visibility {
  hide: Selection;
  allow: Selection;
  exposed_only: boolean;
}

export interface Rule {
  id: string;
  decision: "allow" | "ask" | "deny";
  name?: string;
  clients?: string[];
  tools?: string[];
  kinds?: string[];
  services?: string[];
  entities?: string[];
  areas?: string[];
  labels?: string[];
  argument?: Record<string, unknown> | null;
  fingerprint?: string | null;
  until?: number | null;
}

export interface Settings {
  read_only: boolean;
  ask_always: boolean;
  local_only: boolean;
  lan_enabled: boolean;
  lan_host: string;
  lan_port: number;
  llm_api: boolean;
  llm_republish: boolean;
  llm_profiles: Record<string, Profile>;
  disabled_tools: string[];
  pinned_tools: string[];
  voiceless_tools: string[];
  protected: Selection;
  unlisted: Selection;
  unlist_hidden: boolean;
  marked_openings: string[];
  visibility: Visibility;
  rules: Rule[];
  retention_days: number;
  file_roots: string[];
  git_commits: boolean;
  git_history: boolean;
  instructions: string;
  phones: string[];
  audit_hours: number;
  suggest_habits: boolean;
  reviewed: boolean;
  screenshot_url: string;
  tool_sources: Record<string, { access: string; read_tools: string[]; despite_hiding?: boolean }>;
}

/** How to connect. A key or a secret is there only right after it was made. */
export interface Access {
  path: string;
  key?: string;
  oauth_client_id?: string;
  oauth_client_secret?: string;
  redirect_uris?: string[];
}

export interface Client extends Access {
  client_id: string;
  name: string;
  profile: Profile;
  auth: Auth;
  /** The app that the owner chose at set-up. */
  app: string;
  expires: number | null;
  expired: boolean;
  last_seen: number | null;
  compact: boolean;
  cameras: boolean;
  code: boolean;
  visibility: Visibility;
}

export interface Tool {
  name: string;
  title: string;
  description: string;
  profile: Profile;
  /** Whether it makes a plan of its own, which can wait or be tried. */
  plans: boolean;
  always_pinned: boolean;
  asks: boolean;
  /** The ids of the rules that allow it before its "always ask" is reached. */
  overridden_by: string[];
  /** The other tools that its limits bind when they do the same. */
  also_holds_for: string[];
}

export type How = "added" | "changed" | "removed" | "does";

/** A write in words: what happened, what would happen, or why not. */
export interface Outcome {
  status: string;
  change_id?: string;
  title?: string;
  lines?: { how: How; about: string; text: string }[];
  /** What it waits for, or is refused for. */
  reaches?: { how: How; text: string; route?: string[]; why: string }[];
  diff?: string;
  cause?: string;
  /** Technical text in English, behind the cause. */
  detail?: string;
}

export interface Change extends Outcome {
  change_id: string;
  title: string;
  at: string;
  by: string;
  reason?: string;
  arguments?: object;
  expires?: string;
  /** When a scheduled call is to run. */
  due?: string;
  /** Why it cannot be approved now. */
  obstacle?: string;
  /** What it would have changed last week, and whether that is still being worked out. */
  difference?: string;
  simulating?: boolean;
  decided_by?: string;
  allowed_by?: string[];
  always_saved?: boolean;
  is_edit?: boolean;
  can_undo?: boolean;
  undone_by?: string;
  undoes?: string;
}
