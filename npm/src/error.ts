import type { ErrorKind } from "./types.js";

/** Why there is no answer. A fault in a manifest is a finding, never one of these. */
export class NetfitError extends Error {
  override readonly name = "NetfitError";
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}
