// The package's own declarations import without file extensions, so under `nodenext` they are all `any`.
declare module '@dagrejs/dagre' {
  export class Graph {
    setGraph(options: object): this;
    setNode(id: string, box: { readonly width: number; readonly height: number }): this;
    setEdge(from: string, to: string, label: object): this;
  }

  /** Writes `x` and `y` into each node's box, and `width` and `height` into the graph's options. */
  export function layout(graph: Graph): void;
}
