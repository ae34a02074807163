/** The panel's styles use Home Assistant's theme variables, and mix accents with the text colour for contrast. */

import { content } from "./content";
import { controls } from "./controls";
import { frame } from "./frame";
import { parts } from "./parts";

// Where two rules weigh the same, the later sheet wins.
export const styles = [frame, content, parts, controls];
