// Runs the Khronos validator on each .glb named, and fails on any error or if none is named.
import console from "node:console";
import { readFile } from "node:fs/promises";
import process from "node:process";
import validator from "gltf-validator";

const ERROR_SEVERITY = 0;
const paths = process.argv.slice(2);
let failedCount = 0;

for (const path of paths) {
  const { issues } = await validator.validateBytes(new Uint8Array(await readFile(path)));
  const errors = issues.messages.filter((message) => message.severity === ERROR_SEVERITY);
  for (const error of errors.slice(0, 5)) {
    console.error(`${path}: ${error.code} at ${error.pointer}: ${error.message}`);
  }
  failedCount += issues.numErrors > 0 ? 1 : 0;
}
console.log(`${paths.length - failedCount} of ${paths.length} files are valid glTF`);
process.exitCode = failedCount > 0 || paths.length === 0 ? 1 : 0;
