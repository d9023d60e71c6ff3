/** A share link's fragment: `v1=`, then the workspace as JSON, compressed with zlib, in base64url. */
import * as v from "valibot";
import { type Workspace, WorkspaceSchema } from "./workspace";

const MAX_LINK_BYTES = 4 * 1024 * 1024;
/** Well under what browsers take in an address. */
const MAX_FRAGMENT_LENGTH = 500_000;

export class LinkError extends Error {}

export async function encodeLink(workspace: Workspace): Promise<string> {
  const json = new Blob([JSON.stringify(workspace)]);
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  if (json.size > MAX_LINK_BYTES || base64.length > MAX_FRAGMENT_LENGTH) {
    throw new LinkError("These files are too large for a link. Close the ones that do not matter.");
  }
  return `v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function decodeLink(version: string, payload: string): Promise<Workspace> {
  if (version !== "v1") throw new LinkError("This link was made by a newer release of the playground.");
  try {
    const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (char) => char.charCodeAt(0))]);
    return v.parse(WorkspaceSchema, JSON.parse(await inflate(packed)));
  } catch (error) {
    if (error instanceof LinkError) throw error;
    throw new LinkError("This link is damaged: part of it may have been cut off when it was copied.");
  }
}

/** Stops at the limit, however much a small link would expand to. */
async function inflate(packed: Blob): Promise<string> {
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > MAX_LINK_BYTES) {
      await reader.cancel();
      throw new LinkError(`This link holds more than the limit of ${MAX_LINK_BYTES / 1024 / 1024} MiB.`);
    }
    chunks.push(read.value);
  }
  return new Blob(chunks).text();
}
