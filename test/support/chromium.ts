import which from "which";

export const CHROMIUM = [process.env.CHROMIUM, "chromium", "chromium-browser", "google-chrome"]
  .map((name) => name && which.sync(name, { nothrow: true }))
  .find(Boolean);
