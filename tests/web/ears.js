// Notes what a page sounds, and when.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./daemon.js";

/** Runs in the page. A clip is known by the size of its file. */
function wireUp(bySize) {
  const [names, { decodeAudioData }, { arrayBuffer }] = [new WeakMap(), BaseAudioContext.prototype, Response.prototype];
  window.sounds = [];
  Response.prototype.arrayBuffer = async function () {
    const bytes = await arrayBuffer.call(this);
    names.set(bytes, bySize[bytes.byteLength]);
    return bytes;
  };
  BaseAudioContext.prototype.decodeAudioData = async function (bytes) {
    const clip = await decodeAudioData.call(this, bytes);
    names.set(clip, names.get(bytes));
    return clip;
  };
  for (const { prototype } of [AudioBufferSourceNode, OscillatorNode]) {
    const { start, stop } = prototype;
    prototype.start = function (when) {
      const { currentTime, baseLatency, outputLatency } = this.context;
      // The audio clock moves in steps, so it may have passed `when` since the page read it. The sound then starts now.
      const at = performance.timeOrigin + performance.now() + 1000 * Math.max(0, when - currentTime);
      this.sound = {
        name: names.get(this.buffer) ?? this.frequency.value,
        when,
        at,
        latency: 1000 * (baseLatency + outputLatency),
      };
      window.sounds.push(this.sound);
      start.call(this, when);
    };
    prototype.stop = function (when) {
      this.sound.isStopped = true;
      this.sound.isCancelled ||= when < this.sound.when;
      stop.call(this, when);
    };
  }
}

export async function listen(page) {
  const folder = join(ROOT, "src/pages/voice");
  const clips = readdirSync(folder).map((it) => [statSync(join(folder, it)).size, it.replace(".mp3", "")]);
  await page.addInitScript(wireUp, Object.fromEntries(clips));
}

/** The names of clips and the pitches of tones, also those that are still queued. */
export const heard = (page) => page.evaluate(() => window.sounds.filter((it) => !it.isCancelled).map((it) => it.name));
