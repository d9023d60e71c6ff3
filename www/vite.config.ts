import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  worker: { format: "es" },
  // Only the rule pages are a chunk of their own: each more would be a request after the page has loaded.
  build: { chunkSizeWarningLimit: 1000, modulePreload: false, license: { fileName: "licenses.md" } },
});
