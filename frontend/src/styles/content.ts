/** What any page is made of: cards, text, lists, alerts and code. */

import { css } from "lit";

export const content = css`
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
`;
