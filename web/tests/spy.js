// Watches the questions that a page sends, and can take the place of its back end. It wraps `backend.send`, so it
// works alike with the server and with WebAssembly.

/** Runs in the page, before its own code. */
export function installSpy() {
  const spy = (window.spy = { sent: new Set(), stubs: {} });
  const reworded = (parts) => parts?.map((part) => (typeof part === "string" ? "bla " : part));
  const withoutEnglish = (line) => {
    if (line.views) return { ...line, views: line.views.map((views) => ({ ...views, text: undefined })) };
    if (!line.error) return line;
    const parts = { cause: reworded(line.error.parts.cause), mend: reworded(line.error.parts.mend) };
    return { error: { ...line.error, cause: "bla", mend: "bla", parts } };
  };
  if (!location.pathname.endsWith("/")) return;
  spy.ready = import(new URL("backend.js", location.href).href).then(({ backend }) => {
    const send = backend.send.bind(backend);
    backend.send = async function* (command, fields, ...rest) {
      for (const [name, value] of Object.entries(fields)) if (value !== undefined) spy.sent.add(`${command} ${name}`);
      const stub = spy.stubs[command];
      if (stub === "silent") await new Promise(() => {});
      if (stub === "slow") await new Promise((resume) => setTimeout(resume, 700));
      if (stub === "away") throw new TypeError("no connection");
      if (Array.isArray(stub)) return yield* stub;
      for await (const line of send(command, fields, ...rest)) yield stub === "reworded" ? withoutEnglish(line) : line;
    };
  });
}

/**
 * Changes what a command replies: to a list of lines; to nothing, ever (`silent`); to a failure (`away`); to its own
 * reply, late (`slow`); to its own reply with every message reworded and no `text` view (`reworded`); or back to its own reply (`undefined`).
 */
export const stub = (page, command, how) =>
  page.evaluate(
    ([command, how]) => window.spy.ready.then(() => void (window.spy.stubs[command] = how)),
    [command, how],
  );

/** Every `command field` that the page has sent since it was loaded. */
export const sentPairs = (page) => page.evaluate(() => [...window.spy.sent]);
