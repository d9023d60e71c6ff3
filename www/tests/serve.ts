import { fileURLToPath } from "node:url";
import { preview } from "vite";

/** Serves the built site under a path that the build does not know. */
export default async function serve() {
  const server = await preview({
    root: fileURLToPath(new URL("..", import.meta.url)),
    base: "/some/sub-path/",
    preview: { host: "127.0.0.1", port: 0 },
  });
  process.env.PLAYGROUND_URL = server.resolvedUrls.local[0];
  return () => server.close();
}
