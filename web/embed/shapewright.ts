// What the script tag loads. The rest comes when the first widget scrolls into view.
import { upgradeCodeBlocks } from './code_blocks';
import { ShapeWright, TAG } from './element';

if (!customElements.get(TAG)) {
  customElements.define(TAG, ShapeWright);
  upgradeCodeBlocks();
}
