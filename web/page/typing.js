// Divides what is typed in a field into the gestures that Undo takes back.

const RUNS = ["insertText", "insertCompositionText", "deleteContentBackward", "deleteContentForward"];

/**
 * A run of typing or of deleting is one gesture. Pasting, typing over a selection and coming back to the field
 * each begin another.
 * @param {HTMLInputElement} input
 * @param {(gesture: object, isPaste: boolean) => void} listener
 */
export function onTyping(input, listener) {
  let gesture = { sort: "" };
  const end = () => (gesture = { sort: "" });
  input.addEventListener("blur", end);
  input.addEventListener("beforeinput", () => String(getSelection()) && end());
  input.addEventListener("input", (event) => {
    const sort = event instanceof InputEvent ? event.inputType : "";
    if (sort !== gesture.sort || !RUNS.includes(sort)) gesture = { sort };
    // A phone's keyboard pastes by inserting the whole text as if it were typed.
    const length = event instanceof InputEvent && sort === "insertText" ? (event.data?.length ?? 0) : 0;
    listener(gesture, sort.startsWith("insertFrom") || length > 1);
  });
}
