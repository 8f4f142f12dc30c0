// build/site/embed holds all that the widget loads, so that it can be copied alone.
import { fileURLToPath } from 'node:url';
import { mergeConfig } from 'vite';
import playground from '../vite.config.js';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const hashed = '[name]-[hash]';

export default mergeConfig(playground, {
  publicDir: false,
  build: {
    outDir: '../../build/site/embed',
    assetsDir: '',
    assetsInlineLimit: 0,
    modulePreload: false,
    rolldownOptions: {
      input: { shapewright: here('shapewright.ts'), frame: here('frame.html') },
      output: {
        entryFileNames: ({ name }) => `${name === 'shapewright' ? name : hashed}.js`,
      },
    },
  },
});
