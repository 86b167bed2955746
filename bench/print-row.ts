/** Prints one line of a Markdown table. */
export const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
