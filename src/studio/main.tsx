import { render } from "preact";
import { REPORT_STYLE } from "../report/style.ts";
import { App } from "./app.tsx";

// The page takes the report's colours and parts. As a layer, they give way to the page's own rules.
document.head.append(Object.assign(document.createElement("style"), { textContent: `@layer { ${REPORT_STYLE} }` }));
render(<App />, document.body);
