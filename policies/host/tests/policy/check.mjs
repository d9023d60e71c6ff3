// Prints the installed npm package's report on each line of its input.
import { createInterface } from "node:readline";
import { check } from "netfit";

for await (const text of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(check({ files: [{ path: "object.json", text }] })));
}
