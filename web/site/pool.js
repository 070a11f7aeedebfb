// The workers. Each question has one to itself, and a spare one is kept warm, so no question waits for another's work.

import { GRACE_SECONDS, KEPT_BYTES } from "./limits.js";

/** A worker that finishes is ended if so many are idle already. */
const MOST_IDLE = 3;

/**
 * @typedef {object} Setup The first message to a worker.
 * @property {WebAssembly.Module} module
 * @property {{initial: number, maximum: number}} pages
 * @property {number} tableBytes
 * @property {number} seconds
 */
/** @typedef {{command: string, body: string, seconds: number}} Job Any later message. */
/**
 * A message from a worker. After a `failure` it is unusable.
 * @typedef {{ready: {outOfTime: any, outOfMemory: any}} | Line | {failure: Failure}} Report
 */
/** @typedef {{line: string, heldBytes: number}} Line A line of the reply, and the size of the worker's memory. */
/** @typedef {{isOutOfMemory: boolean, cause: string}} Failure */

/** @typedef {Job & {hear: (line: any) => void}} Question `hear` gets each line of the reply, as an object. */
/**
 * @typedef {object} Member
 * @property {Worker} worker
 * @property {boolean} [isReady]
 * @property {Question} [question] What it is working on.
 * @property {number} [timer]
 */

/** The last line of a reply whose work was lost. @param {string} cause */
export const fault = (cause) => ({ error: { sort: "fault", cause: `the work was lost: ${cause}` } });

/** @param {object} line */
export const isLast = (line) => "done" in line || "error" in line;

export class Pool {
  /** @type {Set<Member>} */
  #members = new Set();
  /** @type {Question[]} */
  #waiting = [];
  /** The last lines for work that cannot send its own. The first worker to start gives them in the library's words. */
  #errors = { outOfTime: fault("out of time"), outOfMemory: fault("out of memory") };
  #script;
  #setup;

  /**
   * @param {string} script The address of `worker.js`.
   * @param {Setup} setup
   */
  constructor(script, setup) {
    this.#script = script;
    this.#setup = setup;
    this.#assign();
  }

  /** @param {Question} question */
  ask(question) {
    // The board is drawn from `show`, so that gets the first free worker.
    if (question.command === "show") this.#waiting.unshift(question);
    else this.#waiting.push(question);
    this.#assign();
  }

  /** Ends the work on a question, if any is left. @param {Question} question */
  cancel(question) {
    this.#waiting = this.#waiting.filter((other) => other !== question);
    for (const member of this.#members) if (member.question === question) this.#end(member);
    this.#assign();
  }

  /** The workers that are idle or are starting. */
  #spares() {
    return [...this.#members].filter((member) => !member.question);
  }

  /** Workers start one at a time, since a quick answer frees its worker sooner than another can start. */
  #assign() {
    for (const member of this.#spares().filter((spare) => spare.isReady)) {
      const question = this.#waiting.shift();
      if (question) this.#run(member, question);
    }
    if (this.#spares().length === 0) this.#start();
  }

  #start() {
    /** @type {Member} */
    const member = { worker: new Worker(this.#script) };
    member.worker.onmessage = ({ data }) => this.#hear(member, data);
    member.worker.onerror = ({ message }) => this.#fail(member, fault(message ?? "a worker did not start"));
    member.worker.postMessage(this.#setup);
    this.#members.add(member);
  }

  /**
   * @param {Member} member
   * @param {Question} question
   */
  #run(member, question) {
    const { command, body, seconds } = question;
    member.question = question;
    member.worker.postMessage({ command, body, seconds });
    if (seconds === Infinity) return;
    const giveUp = () => this.#fail(member, this.#errors.outOfTime);
    member.timer = setTimeout(giveUp, 1000 * (seconds + GRACE_SECONDS));
  }

  /**
   * @param {Member} member
   * @param {Report} report
   */
  #hear(member, report) {
    if (!this.#members.has(member)) return;
    if ("failure" in report) {
      const { isOutOfMemory, cause } = report.failure;
      return this.#fail(member, isOutOfMemory ? this.#errors.outOfMemory : fault(cause));
    }
    if ("ready" in report) [member.isReady, this.#errors] = [true, report.ready];
    else {
      const { question } = member;
      const line = JSON.parse(report.line);
      if (isLast(line)) this.#release(member, report.heldBytes);
      question?.hear(line);
    }
    this.#assign();
  }

  /**
   * @param {Member} member
   * @param {number} heldBytes
   */
  #release(member, heldBytes) {
    clearTimeout(member.timer);
    member.question = undefined;
    if (heldBytes > KEPT_BYTES || this.#spares().length > MOST_IDLE) this.#end(member);
  }

  /**
   * Ends a worker, and its question with this line. A worker that cannot start takes a waiting question with it, so
   * that starts are tried only as often as questions come.
   * @param {Member} member
   * @param {object} line
   */
  #fail(member, line) {
    if (!this.#members.has(member)) return;
    this.#end(member);
    (member.question ?? this.#waiting.shift())?.hear(line);
    if (member.question || this.#waiting.length > 0) this.#assign();
  }

  /** @param {Member} member */
  #end(member) {
    clearTimeout(member.timer);
    member.worker.terminate();
    this.#members.delete(member);
  }
}
