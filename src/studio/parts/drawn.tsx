import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface DrawnProps {
  /** It is drawn again when this changes. */
  readonly of: unknown;
  /** Draw it again when the width changes. */
  readonly fillsWidth?: boolean;
  readonly draw: (width: number) => Node | Promise<Node>;
}

/** Holds nodes that the report's functions make. */
export function Drawn({ of, draw, fillsWidth }: DrawnProps): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = holder.current!;
    let [width, isWanted] = [0, true];
    function redraw(): void {
      void Promise.resolve(draw((width = element.clientWidth)))
        .catch((error: Error) => `This could not be drawn: ${error.message}`)
        .then((node) => isWanted && element.replaceChildren(node));
    }
    redraw();
    const observer = new ResizeObserver(() => width !== element.clientWidth && requestAnimationFrame(redraw));
    if (fillsWidth) observer.observe(element);
    return () => {
      isWanted = false;
      observer.disconnect();
    };
  }, [of]);
  return <div class="drawn" ref={holder} />;
}

/** The plotting library is larger than all the rest of the page, so it comes when it is first used. */
export const plots = (): Promise<typeof import("./plots.ts")> => import("./plots.ts");
