// What a person does with a page, through WebDriver.

import { By, error } from "selenium-webdriver";
import { initials, until } from "../browser.js";

/** Opens the folds around an element, and brings it out from under whatever is pinned to an edge of the screen. */
function reveal(element) {
  for (let parent = element.parentElement; parent; parent = parent.parentElement) {
    if (parent instanceof HTMLDetailsElement) parent.open = true;
  }
  element.scrollIntoView({ block: "center", behavior: "instant" });
}

const NOT_READY = [
  error.NoSuchElementError,
  error.StaleElementReferenceError,
  error.ElementNotInteractableError,
  error.ElementClickInterceptedError,
];

export class Page {
  #browser;
  #errors = [];

  constructor(browser) {
    this.#browser = browser;
    this.driver = browser.driver;
  }

  /** Always loads a new document, even if only the fragment differs. */
  async open(url) {
    await this.#leave();
    await this.driver.get(url);
    await this.#browser.watchErrors();
  }

  /** Gives the errors of every document that it has shown. */
  async close() {
    await this.#leave();
    return this.#errors;
  }

  async #leave() {
    await this.driver.switchTo().defaultContent();
    this.#errors.push(...(await this.#browser.takeErrors()));
    await this.driver.get("about:blank");
  }

  async enterFrame() {
    await until(() => this.evaluate(() => Boolean(frames[0]?.document.querySelector("main"))), true);
    await this.driver.switchTo().frame(0);
    await this.#browser.watchErrors();
  }

  async resize({ width, height }) {
    await this.#browser.resize(width, height);
    await until(() => this.evaluate(() => window.top.innerWidth), width);
  }

  evaluate(script, ...values) {
    return this.driver.executeScript(script, ...values);
  }

  texts(selector) {
    return this.evaluate((css) => Array.from(document.querySelectorAll(css), (found) => found.textContent), selector);
  }

  says(selector, wanted) {
    return until(async () => (await this.texts(selector))[0], wanted);
  }

  /** `wanted` is initials, as in `rrr??`. */
  showsMoves(wanted) {
    return until(async () => initials(await this.texts(".card .name")).toLowerCase(), wanted);
  }

  click(selector) {
    return this.#use(selector, (element) => element.click());
  }

  type(selector, ...keys) {
    return this.#use(selector, (element) => element.sendKeys(...keys));
  }

  hold(selector) {
    return this.#use(selector, (origin) => this.driver.actions().move({ origin, duration: 0 }).press().perform());
  }

  letGo() {
    return this.driver.actions().release().perform();
  }

  /** Waits for an element that is missing or being redrawn. Any other failure is final, so nothing is done twice. */
  #use(selector, act) {
    const attempt = async () => {
      try {
        const element = await this.driver.findElement(By.css(selector));
        await this.evaluate(reveal, element);
        await act(element);
        return true;
      } catch (failure) {
        if (NOT_READY.some((kind) => failure instanceof kind)) return false;
        throw failure;
      }
    };
    return this.driver.wait(attempt, 25_000, `${selector} cannot be used`);
  }
}
