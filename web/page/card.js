// A card asks one question. It shows the progress with a button to cancel, and then the answer or the refusal.

import { advise } from "./advice.js";
import { ask, isPassing } from "./api.js";
import { button, byId, focusOn, html, refill } from "./dom.js";
import { addCard, showFooter, touch } from "./footer.js";
import { phraseText, refusalText } from "./messages.js";

/** @import { Outcome, Question, Refusal, Reply } from "./api.js" */
/** @import { Child } from "./dom.js" */
/**
 * @typedef {object} Task
 * @property {Question} question
 * @property {(replies: Reply[], outcome: Outcome) => Child[]} render
 * @property {(refusal: Refusal | undefined) => boolean} [place] Shows the refusal elsewhere if it can, and says whether
 *   it did.
 */

/** An answer that comes within this many milliseconds shows no progress bar. */
const PROGRESS_DELAY = 250;
/** An answer that takes this many milliseconds is slow. */
const SLOW = 3000;

export class Card {
  /** @type {Task | undefined} */
  task;
  /** @type {"idle" | "asking" | "working" | "cancelled"} It goes from `asking` to `working` when it shows progress. */
  phase = "idle";
  /** What is known so far about an optimum. */
  headline = "";
  /** The `data-key` of the control that had the focus when the question was asked. @type {string | undefined} */
  focusKey;
  work = new AbortController();
  progressTimer = 0;
  removalTimer = 0;
  slowTimer = 0;

  /** @param {string} id An element with a `.result` in it. */
  constructor(id) {
    this.root = byId(id);
    this.result = /** @type {HTMLElement} */ (this.root.querySelector(".result"));
    addCard(this);
    for (const event of ["pointerdown", "focusin"]) this.root.addEventListener(event, () => touch(this));
  }

  /** Ends any work. The old answer fades at once and is removed soon after, however many changes follow. */
  drop() {
    this.#endWork();
    [this.task, this.phase] = [undefined, "idle"];
    advise(this, undefined);
    showFooter();
    this.result.inert = !this.result.contains(document.activeElement);
    if (!this.result.inert) this.#holdPlace();
    if (this.root.hasAttribute("aria-busy")) return;
    this.root.setAttribute("aria-busy", "true");
    this.removalTimer = setTimeout(() => this.result.replaceChildren(), 2 * PROGRESS_DELAY);
  }

  /** Replaces what the card shows. @param {Child[]} content */
  say(...content) {
    clearTimeout(this.progressTimer);
    clearTimeout(this.removalTimer);
    this.root.removeAttribute("aria-busy");
    this.result.inert = false;
    refill(this.result, ...content);
    if (this.phase !== "working") this.#releasePlace();
  }

  /** Shows something that needs no question. @param {Child[]} content */
  rest(...content) {
    this.drop();
    this.say(...content);
  }

  /**
   * Asks a question and shows the outcome, unless the card already has this question.
   * @param {Task["question"]} question
   * @param {Task["render"]} render
   * @param {Task["place"]} [place]
   */
  run(question, render, place) {
    if (JSON.stringify(question) === JSON.stringify(this.task?.question)) return;
    void this.#start({ question, render, place }, false);
  }

  cancel() {
    this.#endWork();
    const note = html("span", { class: "quiet" }, this.headline ? `Cancelled: ${this.headline}` : "Cancelled");
    const again = button("Run again", () => this.repeat(), { "data-key": "stop" });
    this.#enter("cancelled", html("div", { class: "working" }, note, again));
  }

  /** Asks the same question again. The user has chosen to wait, so the browser then sets no time limit. */
  repeat() {
    if (this.task) void this.#start(this.task, true);
  }

  /** When a control in the answer asks for the next answer, the page must not jump, nor the focus be lost. */
  #holdPlace() {
    this.result.style.minHeight = `${this.result.offsetHeight}px`;
    this.focusKey = document.activeElement?.getAttribute("data-key") ?? undefined;
  }

  #releasePlace() {
    this.result.style.minHeight = "";
    if (this.focusKey && document.activeElement === document.body) focusOn(this.result, this.focusKey);
    this.focusKey = undefined;
  }

  #endWork() {
    this.work.abort();
    this.work = new AbortController();
    clearTimeout(this.progressTimer);
    clearTimeout(this.slowTimer);
  }

  /**
   * @param {Card["phase"]} phase
   * @param {Child[]} content
   */
  #enter(phase, ...content) {
    this.phase = phase;
    this.say(...content);
    showFooter();
  }

  /**
   * @param {Task} task
   * @param {boolean} isUnhurried
   */
  async #start(task, isUnhurried) {
    this.drop();
    [this.task, this.phase, this.headline] = [task, "asking", ""];
    showFooter();
    const [bar, note] = [html("progress", { max: 1, "aria-label": "Progress" }), html("span", { class: "quiet" })];
    const cancel = button("Cancel", () => this.cancel(), { "data-key": "stop" });
    const progress = html("div", { class: "working" }, bar, note, cancel);
    this.progressTimer = setTimeout(() => this.#enter("working", progress), PROGRESS_DELAY);
    this.slowTimer = setTimeout(() => advise(this, "slow"), SLOW);
    /** @type {import("./api.js").Listener} */
    const listen = (share, headline) => {
      if (share > 0) bar.value = share;
      this.headline = headline;
      note.textContent = headline || `${Math.floor(100 * share)}%`;
    };
    const outcome = await ask(task.question, this.work.signal, listen, isUnhurried);
    const { replies, warnings, error } = outcome;
    clearTimeout(this.slowTimer);
    advise(this, error);
    const refusal = task.place?.(error) ? undefined : error;
    this.#enter(
      "idle",
      ...(replies.length || !error ? task.render(replies, outcome) : []),
      ...warnings.map((warning) => html("p", { class: "quiet" }, ...phraseText(warning))),
      refusal && refusalText(refusal),
      refusal && isPassing(refusal) && button("Try again", () => this.repeat(), { "data-key": "stop" }),
    );
  }
}
