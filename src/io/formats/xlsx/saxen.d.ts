declare module "saxen" {
  export class Parser {
    on(event: "openTag", callback: (name: string, getAttributes: () => Record<string, string>) => void): this;
    on(event: "closeTag" | "text" | "cdata", callback: (nameOrText: string) => void): this;
    write(xml: string): this;
    end(): void;
  }
  export function decode(text: string): string;
}
