const KEEP_MILLISECONDS = 60_000;

/** Hands a file to the browser's downloads. Without one, as after a cancelled task, it does nothing. */
export function download(file: File | undefined): void {
  if (!file) return;
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}
