/** Buttons, fields, chips and dialogs. */

import { css } from "lit";

export const controls = css`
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
