import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

export default defineConfig({
  base: './', // So that the site works under any path.
  resolve: {
    alias: { shapewright: fileURLToPath(new URL('../build/npm/index.js', import.meta.url)) },
  },
  worker: { format: 'es' }, // So that the executor stays a chunk of its own.
  build: {
    outDir: '../build/site',
    emptyOutDir: true,
    license: { fileName: 'licenses.txt' },
    // Older targets get a light-dark() that follows only the system's theme.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    chunkSizeWarningLimit: 600,
  },
});
