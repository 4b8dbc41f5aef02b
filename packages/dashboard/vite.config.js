import { defineConfig } from 'vite';

export default defineConfig({
  build: {
    // The server's content security policy allows no data: URL.
    assetsInlineLimit: 0,
    modulePreload: false,
    license: { fileName: 'licenses.md' },
  },
});
