// Where questions go: to the server of `bezzel serve`. The static site has another file of this name.

/**
 * @typedef {object} Backend
 * @property {boolean} isInBrowser Whether the browser does the work itself.
 * @property {(command: string, fields: object, signal?: AbortSignal, isUnhurried?: boolean) => AsyncIterable<any>} send
 *   Gives each line of the reply, as an object. Aborting ends the work. If `isUnhurried`, the browser sets no time limit.
 */

/** @type {Backend} */
export const backend = {
  isInBrowser: false,

  async *send(command, fields, signal) {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`api/${command}`, { method: "POST", headers, body: JSON.stringify(fields), signal });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
      const lines = part.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      for (const line of lines) yield JSON.parse(line);
    }
  },
};
