#!/usr/bin/env node
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server.js";

const USAGE = `Usage: netfit-language-server --stdio

Speaks the Language Server Protocol on standard input and output. An editor starts it.`;

if (process.argv.includes("--help")) {
  console.log(USAGE);
} else if (process.argv.includes("--stdio")) {
  serve(createConnection());
} else {
  console.error(USAGE);
  process.exitCode = 2;
}
