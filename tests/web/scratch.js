import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** An empty folder that lasts as long as the test `t`. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "roshambo-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}
