/** What single parts of the panel need, such as a change's details, a decision or a chart. */

import { css } from "lit";

export const parts = css`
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
