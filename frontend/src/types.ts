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
  areas: Record<string, { area_id: string; name: string }>;
  services: Record<string, Record<string, unknown>>;
  connection: {
    subscribeMessage(listener: () => void, message: object): Promise<() => Promise<void>>;
  };
  callWS<T>(message: object): Promise<T>;
  localize(key: string): string;
  loadBackendTranslation(category: string): Promise<unknown>;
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
  lan_port: number;
  llm_api: boolean;
  llm_republish: boolean;
  llm_profiles: Record<string, Profile>;
  disabled_tools: string[];
  pinned_tools: string[];
  voiceless_tools: string[];
  protected: Selection;
  marked_openings: string[];
  visibility: Visibility;
  rules: Rule[];
  retention_days: number;
  file_roots: string[];
  git_commits: boolean;
  instructions: string;
  phones: string[];
  audit_hours: number;
  screenshot_url: string;
  tool_sources: Record<string, { access: string; read_tools: string[] }>;
}

/** How to connect. A key or a secret is there only right after it was made. */
export interface Access {
  path: string;
  key?: string;
  oauth_client_id?: string;
  oauth_client_secret?: string;
}

export interface Client extends Access {
  client_id: string;
  name: string;
  profile: Profile;
  auth: Auth;
  expires: number | null;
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
}

/** A write's reply: what happened, what would happen, or why not. */
export interface Outcome {
  status?: string;
  change_id?: string;
  diff?: string;
  needs_approval?: string[];
  reasons?: string[];
  code?: string;
  error?: string;
  faults?: { error: string }[];
}

export interface Change extends Outcome {
  change_id: string;
  status: string;
  at: string;
  by: string;
  summary: string;
  reason?: string;
  asks?: string[];
  arguments?: object;
  expires?: string;
  is_edit?: boolean;
  can_undo?: boolean;
  undone_by?: string;
}
