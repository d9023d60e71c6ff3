import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  worker: { format: "es" },
  // One script on purpose: a chunk loaded on demand would be a request after the page has loaded.
  build: { chunkSizeWarningLimit: 1000, modulePreload: false, license: { fileName: "licenses.md" } },
});
