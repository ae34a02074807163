/** One sheet, on Home Assistant's theme variables. Accents are mixed with the text colour for contrast. */

import { css } from "lit";

const frame = css`
  :host {
    --ink: var(--primary-text-color);
    --line: 1px solid var(--divider-color);
    --wash: color-mix(in srgb, var(--ink) 5%, transparent);
    --tone: var(--primary-color);
    display: block;
    min-height: 100%;
    background: var(--primary-background-color);
    color: var(--ink);
    font: 14px/1.45 var(--ha-font-family-body, Roboto, sans-serif);
  }
  * {
    box-sizing: border-box;
  }
  :focus-visible {
    outline: 2px solid var(--primary-color);
    outline-offset: 1px;
  }
  header {
    position: sticky;
    top: 0;
    z-index: 2;
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    padding: 0 12px;
    background: var(--app-header-background-color);
    color: var(--app-header-text-color);
    border-bottom: var(--app-header-border-bottom, var(--line));
  }
  .title {
    display: flex;
    align-items: center;
    height: calc(var(--header-height, 56px) - 1px);
  }
  .title button {
    color: inherit;
  }
  h1 {
    margin: 0 12px;
    font-size: 20px;
    font-weight: 400;
  }
  nav {
    display: flex;
    overflow-x: auto;
    scrollbar-width: none;
  }
  nav a {
    display: flex;
    align-items: center;
    gap: 6px;
    min-height: 44px;
    padding: 0 16px;
    border-bottom: 2px solid transparent;
    color: inherit;
    text-decoration: none;
    white-space: nowrap;
    outline-offset: -2px;
  }
  nav a[aria-current="page"] {
    border-color: var(--primary-color);
    font-weight: 500;
  }
  .count {
    min-width: 20px;
    padding: 0 6px;
    border-radius: 10px;
    text-align: center;
    font-size: 12px;
    line-height: 20px;
    background: var(--accent-color);
    color: #000;
  }
  main {
    max-width: 880px;
    margin: auto;
    /* The last buttons must be able to scroll clear of a toast. */
    padding: 16px 16px 80px;
    overflow-wrap: anywhere;
  }
  @media (max-width: 600px) {
    main {
      padding: 8px 8px 80px;
    }
    /* The fade says that there are more tabs. */
    nav {
      margin: 0 -12px;
      padding-inline: 8px 20px;
      mask: linear-gradient(90deg, transparent, #000 16px, #000 90%, transparent);
    }
    nav a {
      padding: 0 11px;
    }
  }
`;

const content = css`
  .success {
    --tone: var(--success-color);
  }
  .info {
    --tone: var(--info-color);
  }
  .warning {
    --tone: var(--warning-color);
  }
  .error,
  .danger {
    --tone: var(--error-color);
  }
  .plain {
    --tone: var(--secondary-text-color);
  }
  .card {
    margin-bottom: 16px;
    padding: 16px;
    background: var(--ha-card-background, var(--card-background-color));
    border: var(--ha-card-border-width, 1px) solid var(--ha-card-border-color, var(--divider-color));
    border-radius: var(--ha-card-border-radius, 12px);
    box-shadow: var(--ha-card-box-shadow, none);
  }
  .head {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    margin-bottom: 8px;
  }
  h2 {
    margin: 0;
    font-size: 20px;
    font-weight: 400;
    line-height: 1.3;
  }
  h3 {
    margin: 16px 0 6px;
    font-size: 14px;
    font-weight: 500;
  }
  b {
    font-weight: 500;
  }
  p {
    margin: 8px 0;
  }
  .lead {
    margin: 8px 0 0;
    font-size: 16px;
  }
  small,
  .hint,
  .empty,
  dt,
  label > span:not(.grow) {
    color: var(--secondary-text-color);
  }
  small,
  .line {
    display: block;
  }
  small,
  .hint {
    font-size: 13px;
  }
  .hint {
    margin: 4px 0 8px;
  }
  .empty {
    padding: 16px;
    text-align: center;
  }
  .large {
    padding: 64px 16px;
    --mdc-icon-size: 64px;
  }
  .large h2 {
    margin-top: 12px;
    color: var(--ink);
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li + li,
  ul + div.row {
    border-top: var(--line);
  }
  .row {
    display: flex;
    align-items: center;
    gap: 4px 12px;
    min-height: 48px;
    padding: 8px 0;
  }
  .row > ha-icon {
    color: var(--state-icon-color);
  }
  .grow {
    flex: 1;
    min-width: 0;
  }
  ha-icon {
    flex: none;
  }
  .grid {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(max(220px, 40%), 1fr));
    gap: 0 12px;
  }
  .grid > .field {
    margin: 6px 0;
  }
  .tight {
    grid-template-columns: repeat(auto-fit, minmax(max(120px, 20%), 1fr));
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    justify-content: flex-end;
    gap: 8px;
    margin-top: 16px;
  }
  .actions + .hint {
    margin: 8px 0 0;
    text-align: end;
  }
  .badge,
  .alert,
  .reach {
    background: color-mix(in srgb, var(--tone) 14%, transparent);
  }
  .badge {
    display: inline-block;
    flex: none;
    padding: 1px 8px;
    border-radius: 10px;
    font-size: 12px;
    font-weight: 500;
    white-space: nowrap;
    color: color-mix(in srgb, var(--tone) 45%, var(--ink));
  }
  .alert {
    display: flex;
    gap: 10px;
    margin: 8px 0;
    padding: 10px 12px;
    border-radius: 8px;
  }
  .alert > .grow {
    align-self: center;
  }
  main > .alert,
  main > * > .alert {
    margin: 0 0 16px;
  }
  .reach {
    --tone: var(--warning-color);
    padding: 0 12px;
    border-radius: 8px;
  }
  .alert > ha-icon,
  .reach .row > ha-icon {
    color: var(--tone);
  }
  .alert small,
  .reach small {
    color: inherit;
  }
  blockquote {
    margin: 0;
    padding: 2px 12px;
    border-inline-start: 3px solid var(--divider-color);
    white-space: pre-wrap;
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: baseline;
    gap: 4px 16px;
    margin: 12px 0;
  }
  dt {
    white-space: nowrap;
  }
  dd {
    margin: 0;
  }
  code,
  pre,
  textarea.mono {
    font: 12.5px/1.5 var(--ha-font-family-code, monospace);
  }
  pre {
    position: relative;
    max-height: 420px;
    margin: 12px 0;
    padding: 10px 12px;
    overflow: auto;
    border-radius: 8px;
    background: var(--wash);
    white-space: pre-wrap;
  }
  pre div {
    margin: 0 -12px;
    padding: 0 12px 0 calc(12px + var(--indent));
    text-indent: calc(-1 * var(--indent));
  }
  .added {
    background: color-mix(in srgb, var(--success-color) 20%, transparent);
  }
  .removed {
    background: color-mix(in srgb, var(--error-color) 20%, transparent);
  }
  .place {
    color: var(--secondary-text-color);
  }
  details > ul {
    border-top: var(--line);
  }
  .words details > ul,
  .words li + li {
    border: 0;
  }
  .words h3 {
    margin: 12px 0 0;
  }
  .sentence {
    font-size: 16px;
  }
  .sentence .badge {
    vertical-align: 1px;
  }
  summary.row {
    font-weight: 400;
  }
  summary code {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
    color: var(--secondary-text-color);
  }
  /* The outcome lies over the buttons, which keep their room. */
  .decision {
    display: grid;
    grid-template-columns: 100%;
  }
  .decision > * {
    grid-area: 1 / 1;
  }
  .decision > [aria-live] {
    pointer-events: none;
  }
  .decision > [aria-live] > .alert {
    margin: 16px 0 0;
    pointer-events: auto;
  }
  .difference {
    min-height: 1lh;
    color: var(--secondary-text-color);
    @media (max-width: 600px) {
      min-height: 2lh;
    }
  }
  .unseen {
    visibility: hidden;
  }
  .notice {
    /* Clear of the header, and of a toast that reports the same lost connection. */
    scroll-margin-block: 120px;
  }
  .alert summary,
  .row summary {
    padding: 4px 0 0;
    font-size: 13px;
    font-weight: 400;
  }
  /* An answer that comes promptly needs no word. */
  .slow {
    animation: hold 0.7s step-end;
  }
  @keyframes hold {
    from {
      position: absolute;
      visibility: hidden;
    }
  }
  .day {
    margin: 20px 0 0;
    color: var(--secondary-text-color);
  }
  .reason::first-letter {
    text-transform: uppercase;
  }
  .buttons {
    display: flex;
    margin-inline-start: auto;
  }
  .note {
    border: 0;
  }
  .note :is(.row, .field) {
    margin: 0;
  }
  .object {
    font-weight: 700;
  }
  .copyable {
    display: flex;
    align-items: flex-start;
    gap: 4px;
  }
  .copyable pre {
    flex: 1;
    max-height: none;
    margin: 0;
    word-break: break-all;
  }
  .figures {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 32px;
    margin: 8px 0;
  }
  .figures b {
    font-size: 24px;
    font-weight: 400;
  }
  .figures i {
    display: inline-block;
    width: 8px;
    height: 8px;
    margin-inline-end: 6px;
    border-radius: 4px;
    background: currentColor;
  }
  .calls {
    color: var(--primary-color);
  }
  .failed {
    color: var(--error-color);
  }
  .ms {
    color: var(--accent-color);
  }
  .chart {
    display: block;
    width: 100%;
    height: 80px;
    overflow: visible;
    border-bottom: var(--line);
  }
  .chart rect,
  .chart circle {
    fill: currentColor;
  }
  .axis {
    margin-top: 4px;
    display: flex;
    justify-content: space-between;
  }
  .wrap {
    flex-wrap: wrap;
  }
  .wrap > .grow {
    flex-basis: 200px;
  }
  .finding > .grow {
    flex-basis: 360px;
  }
  .switches {
    display: flex;
    margin-inline-start: auto;
  }
  .switches label {
    display: grid;
    justify-items: center;
    gap: 2px;
    min-width: 76px;
    padding: 0 4px;
  }
  .switches small {
    font-size: 12px;
  }
`;

const controls = css`
  button,
  input,
  select,
  textarea {
    font: inherit;
    color: inherit;
  }
  button,
  .link {
    color: color-mix(in srgb, var(--tone) 65%, var(--ink));
    font-weight: 500;
  }
  button {
    touch-action: manipulation;
    flex: none;
    min-height: 40px;
    padding: 0 16px;
    border: 0;
    border-radius: 20px;
    background: none;
    cursor: pointer;
  }
  button.filled {
    background: color-mix(in srgb, var(--tone) 78%, #000);
    color: #fff;
  }
  /* On a touch screen, the last thing tapped would stay lit. */
  @media (hover: hover) {
    button:hover {
      background: color-mix(in srgb, var(--tone) 10%, transparent);
    }
    button.filled:hover {
      background: color-mix(in srgb, var(--tone) 65%, #000);
    }
  }
  button.icon {
    width: 40px;
    padding: 0;
    color: var(--secondary-text-color);
  }
  .row > .icon + .icon {
    margin-inline-start: -12px;
  }
  button.row {
    width: 100%;
    padding: 8px 0;
    border-radius: 0;
    color: inherit;
    font-weight: 400;
    text-align: start;
  }
  :disabled {
    opacity: 0.45;
    pointer-events: none;
  }
  .field {
    position: relative;
    min-width: 0;
    margin: 12px 0;
  }
  .field label > span {
    display: block;
    margin-bottom: 2px;
    font-size: 12px;
  }
  input:not([type="checkbox"]),
  select,
  textarea {
    width: 100%;
    min-height: 42px;
    padding: 8px 12px;
    border: 0;
    border-bottom: 1px solid var(--secondary-text-color);
    border-radius: 4px 4px 0 0;
    background: var(--wash);
    outline: 0;
    &:focus {
      border-color: var(--primary-color);
      box-shadow: 0 1px var(--primary-color);
    }
  }
  textarea {
    display: block;
    resize: vertical;
  }
  option {
    background: var(--card-background-color);
  }
  ::placeholder {
    color: var(--secondary-text-color);
  }
  [role="switch"] {
    appearance: none;
    flex: none;
    width: 40px;
    height: 22px;
    margin: 0;
    border-radius: 11px;
    cursor: pointer;
    background: radial-gradient(circle, #fff 7px, transparent 8px) left / 22px no-repeat
      color-mix(in srgb, var(--ink) 38%, transparent);
    transition: background 0.15s;
    &:checked {
      background-color: var(--primary-color);
      background-position: right;
    }
    @media (forced-colors: active) {
      appearance: auto;
    }
  }
  label.row,
  summary {
    cursor: pointer;
  }
  summary {
    padding: 10px 0;
    font-weight: 500;
  }
  .state {
    position: absolute;
    inset: 0 0 auto auto;
    font-size: 12px;
    color: color-mix(in srgb, var(--tone) 45%, var(--ink));
  }
  .field [aria-invalid="true"]:not(:focus) {
    border-color: var(--error-color);
  }
  .combo {
    position: relative;
  }
  [role="listbox"] {
    position: absolute;
    z-index: 1;
    width: 100%;
    max-height: 240px;
    overflow: auto;
    border: var(--line);
    border-radius: 0 0 8px 8px;
    background: var(--card-background-color);
    box-shadow: 0 4px 12px rgb(0 0 0 / 25%);
  }
  [role="option"] {
    padding: 10px 12px;
    cursor: pointer;
    &:hover,
    &[aria-selected="true"] {
      background: color-mix(in srgb, var(--primary-color) 12%, transparent);
    }
  }
  .chip small {
    display: inline;
    margin-inline-start: 4px;
    font-size: 12px;
    font-weight: 400;
  }
  .offer small {
    display: block;
    margin: 0;
  }
  .offer {
    flex: initial;
    padding-block: 4px;
    text-align: start;
  }
  .chip.error {
    border: 1px dashed var(--error-color);
    background: color-mix(in srgb, var(--error-color) 10%, transparent);
    small {
      color: color-mix(in srgb, var(--error-color) 45%, var(--ink));
    }
  }
  .chips {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
  .chip {
    display: inline-flex;
    align-items: center;
    max-width: 100%;
    min-height: 32px;
    margin-top: 6px;
    padding: 0 12px;
    border: var(--line);
    border-radius: 16px;
    --mdc-icon-size: 18px;
  }
  .chip .icon {
    width: 28px;
    min-height: 28px;
    margin-inline: 2px -10px;
  }
  dialog {
    width: 640px;
    max-width: calc(100vw - 16px);
    /* Hung from the top, so that what is above stays put when it grows. */
    max-height: calc(100dvh - 2 * var(--gap));
    margin-top: var(--gap);
    --gap: min(8vw, 8vh);
    padding: 16px 24px 0;
    scroll-padding-bottom: 80px;
    border: var(--line);
    border-radius: var(--ha-dialog-border-radius, 24px);
    color: inherit;
    background: var(--card-background-color);
    &::backdrop {
      background: rgb(0 0 0 / 45%);
    }
    @media (max-width: 600px) {
      padding: 12px 16px 0;
    }
    &:not(:has(.footer)) {
      padding-bottom: 16px;
    }
  }
  dialog .footer {
    position: sticky;
    bottom: 0;
    z-index: 2;
    margin: 8px -16px 0;
    padding: 8px 16px 16px;
    background: var(--card-background-color);
    .actions {
      margin: 0;
    }
  }
`;

export const styles = [frame, content, controls];
