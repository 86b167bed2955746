import type { JSX } from "preact";
import { getReadingFlags } from "../../column-choices.ts";
import { Field, named, Select } from "../../parts/controls.tsx";
import { data, outline, setReadingFlags } from "../../session.ts";

export function ReadingOptions(): JSX.Element {
  const settings = getReadingFlags(data.value!.flags);
  const { sheet, encoding, header, decimal, dateOrder, isOneColumn } = settings;
  const reopen = (changes: object) => setReadingFlags(changes);
  return (
    <details class="reading" open={!outline.value || Object.values(settings).some((flag) => flag !== undefined)}>
      <summary>How the file is read</summary>
      <div class="controls">
        <Select
          label="Columns"
          blank="Detect"
          value={isOneColumn ? "one" : undefined}
          choices={[["one", "One, of texts"]]}
          onChange={(value) => reopen({ isOneColumn: value && true })}
        />
        <Select
          label="First row"
          blank="Detect"
          value={header?.toString()}
          choices={Object.entries({ true: "Names the columns", false: "Is data" })}
          onChange={(value) => reopen({ header: value && value === "true" })}
        />
        <Select
          label="Decimal mark"
          blank="Detect"
          value={decimal}
          choices={Object.entries({ ".": "Point", ",": "Comma" })}
          onChange={(value) => reopen({ decimal: value })}
        />
        <Select
          label="First in 01/02/2024"
          blank="Detect"
          value={dateOrder}
          choices={named(["day", "month"])}
          onChange={(value) => reopen({ dateOrder: value })}
        />
        <Field label="Encoding">
          <input
            placeholder="Detect"
            value={encoding ?? ""}
            onChange={(event) => reopen({ encoding: event.currentTarget.value.trim() || undefined })}
          />
        </Field>
        <Field label="Sheet of a workbook">
          <input
            placeholder="Name or position"
            value={sheet ?? ""}
            onChange={(event) => reopen({ sheet: event.currentTarget.value || undefined })}
          />
        </Field>
      </div>
    </details>
  );
}
