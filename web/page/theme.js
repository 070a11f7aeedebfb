// Light or dark. The page follows the system until the user chooses, and then remembers the choice.

const KEY = "bezzel-theme";
const { style } = document.documentElement;

/** A browser that blocks storage throws. The choice then lasts until the page is closed. @param {() => void} use */
function withStorage(use) {
  try {
    use();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

withStorage(() => (style.colorScheme = localStorage.getItem(KEY) ?? ""));

document.getElementById("theme")?.addEventListener("click", () => {
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  withStorage(() => localStorage.setItem(KEY, style.colorScheme));
});
