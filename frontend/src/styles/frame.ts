/** The theme's variables, the header with its tabs, and the column that holds a page. */

import { css } from "lit";

export const frame = css`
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
