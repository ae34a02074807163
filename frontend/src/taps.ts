/** Keeping a tap from landing on something that the owner has not seen. */

import type { ReactiveController, ReactiveControllerHost } from "lit";

const REPEAT_MS = 600;
const REPEAT_PX = 24;
const STEADY_MS = 800;

/** Drop the second half of a double tap, since the first may have put something else there. */
export function dropRepeatedTaps(root: HTMLElement): void {
  let last: MouseEvent | undefined;
  let isRepeat = false;
  // Judged when the finger comes down, because a label passes its click on as another one.
  root.addEventListener("pointerdown", (event) => {
    isRepeat =
      !!last &&
      event.timeStamp - last.timeStamp < REPEAT_MS &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < REPEAT_PX;
  });
  const filter = (event: MouseEvent) => {
    const isFromKeyboard = event.detail === 0;
    if (isFromKeyboard) return;
    last = event;
    if (!isRepeat && event.detail === 1) return;
    event.preventDefault();
    event.stopPropagation();
  };
  root.addEventListener("click", filter, { capture: true });
}

/** Tells whether its host's `.actions` have been in their place for long enough to be seen. */
export class Steady implements ReactiveController {
  ready = false;
  private top?: number;
  private pageHeight = 0;
  private timer?: number;
  // An observer runs before the browser paints, so moved buttons are never shown enabled.
  private observer = new ResizeObserver(() => this.measure());

  constructor(private host: ReactiveControllerHost & HTMLElement) {
    host.addController(this);
  }

  hostConnected(): void {
    this.observer.observe(this.host.closest("main")!);
    document.addEventListener("visibilitychange", this.restart);
  }

  hostDisconnected(): void {
    this.observer.disconnect();
    document.removeEventListener("visibilitychange", this.restart);
    clearTimeout(this.timer);
  }

  hostUpdated(): void {
    this.measure();
  }

  restart = (): void => {
    const set = (ready: boolean) => {
      this.ready = ready;
      this.host.requestUpdate();
    };
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => set(true), STEADY_MS);
    if (this.ready) set(false);
  };

  private measure(): void {
    const actions = this.host.querySelector(".actions")?.getBoundingClientRect();
    const main = this.host.closest("main")?.getBoundingClientRect();
    if (!actions || !main) return;
    // Within the page, since scrolling is the owner's own doing. A page that shrinks scrolls itself.
    const top = actions.top - main.top;
    const hasMoved = this.top === undefined || Math.abs(top - this.top) > 1;
    if (hasMoved || main.height < this.pageHeight - 1) this.restart();
    [this.top, this.pageHeight] = [top, main.height];
  }
}
