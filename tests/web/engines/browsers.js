// WebKit and Firefox, through WebDriver. The drivers are started here, so Selenium never looks for one to download.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { WebDriver } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";
import { until } from "../browser.js";
import { reservePort } from "../ports.js";

// Selenium Manager is what downloads and counts. It is not run, and these would stop it if it were.
process.env.SE_OFFLINE = "true";
process.env.SE_AVOID_STATS = "true";

// A signal would otherwise end this process without its `exit` listeners, which end the browsers.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

const newHome = () => mkdtempSync(join(tmpdir(), "roshambo-"));

/** Starts a driver and its browser. Closing them removes their home folder. */
async function startSession([program, ...options], { home = newHome(), settings = {}, capabilities = {} }) {
  const port = await reservePort();
  const url = `http://127.0.0.1:${port}`;
  const env = {
    ...process.env,
    HOME: home,
    TMPDIR: home,
    ...settings,
  };
  // In a group of its own, the browser ends with its driver, even if a test crashes.
  const child = spawn(program, [...options, `--port=${port}`], { env, detached: true, stdio: "ignore" });
  await once(child, "spawn");
  const kill = () => process.kill(-child.pid, "SIGKILL");
  process.once("exit", kill);

  // Asking the driver to quit would wait for any command that hangs.
  async function close() {
    process.off("exit", kill);
    kill();
    await once(child, "exit");
    rmSync(home, { recursive: true, maxRetries: 5 });
  }

  try {
    await until(async () => (await fetch(`${url}/status`)).ok, true);
    const driver = WebDriver.createSession(new Executor(new HttpClient(url)), capabilities);
    await driver.getSession();
    return { driver, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** WebKit's driver has no events for errors, so the page collects its own, from when it has loaded. */
function collectErrors() {
  window.pageErrors = [];
  const note = (error) => window.top.pageErrors.push(String(error));
  addEventListener("error", (event) => note(event.message));
  addEventListener("unhandledrejection", (event) => note(event.reason));
  addEventListener("securitypolicyviolation", (event) => note(`${event.violatedDirective} ${event.blockedURI}`));
  console.error = note;
}

async function launchWebKit() {
  // The window cannot be narrower than its toolbar, which has to lose its padding to fit a phone's width.
  const home = newHome();
  mkdirSync(join(home, "gtk-3.0"));
  writeFileSync(join(home, "gtk-3.0/gtk.css"), "* { min-width: 0; margin: 0; padding: 0; }");
  const settings = { XDG_CONFIG_HOME: home, GDK_BACKEND: "x11", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const { driver, close } = await startSession(["WebKitWebDriver"], { home, settings });
  const toolbarHeight = await driver.executeScript(() => outerHeight - innerHeight);
  const window = driver.manage().window();
  return {
    driver,
    close,
    resize: (width, height) => window.setRect({ width, height: height + toolbarHeight }),
    watchErrors: () => driver.executeScript(collectErrors),
    takeErrors: () => driver.executeScript("return window.pageErrors?.splice(0) ?? []"),
  };
}

async function launchFirefox() {
  // With no names to look up, Firefox can reach none of Mozilla's services.
  const prefs = { "network.dns.disabled": true };
  const capabilities = { webSocketUrl: true, "moz:firefoxOptions": { args: ["-headless"], prefs } };
  const command = ["geckodriver", `--websocket-port=${await reservePort()}`];
  const { driver, close } = await startSession(command, { capabilities });
  const errors = [];
  await driver.script().addJavaScriptErrorHandler((entry) => errors.push(entry.text));
  await driver.script().addConsoleMessageHandler((entry) => {
    if (entry.level === "error") errors.push(entry.text);
  });

  async function resize(width, height) {
    const params = { context: await driver.getWindowHandle(), viewport: { width, height } };
    const connection = await driver.getBidi();
    await connection.send({ method: "browsingContext.setViewport", params });
  }
  return { driver, close, resize, watchErrors: async () => {}, takeErrors: async () => errors.splice(0) };
}

/** Each starts a browser. Call its `watchErrors` in each new document, and `takeErrors` before leaving that. */
export const ENGINES = { WebKit: launchWebKit, Firefox: launchFirefox };
