// The time and memory that one answer may take in a browser.

const MIB = 2 ** 20;
/** The unit in which WebAssembly's memory grows. */
const PAGE_BYTES = 2 ** 16;

export const SECONDS = 60;
/** How long work that is out of time has to give its best answer so far. */
export const GRACE_SECONDS = 1;
/** As deep as the stack of the command's main thread. Pages that are not touched cost nothing. */
export const STACK_BYTES = 8 * MIB;
/** Room for the stack and the module's constants. */
export const INITIAL_BYTES = 10 * MIB;
/** WebAssembly's memory never shrinks, so a worker that has grown past this is ended after its answer. */
export const KEPT_BYTES = 48 * MIB;

/**
 * The bytes that the tables of one answer may take: an eighth of the device's memory, and at most the server's 1 GiB.
 * @param {number} [deviceGiB] Only some browsers tell it.
 */
export const tableBytes = (deviceGiB = 4) => Math.min(deviceGiB / 8, 1) * 1024 * MIB;

/**
 * The size of a worker's memory in pages. Beside the tables it holds the gaps between them, and all that is not leased.
 * @param {number} tables In bytes.
 */
export const memoryPages = (tables) => ({
  initial: INITIAL_BYTES / PAGE_BYTES,
  maximum: Math.ceil((1.5 * tables + 256 * MIB) / PAGE_BYTES),
});
