/** The parts of an object that can live apart. */
import type { MemoryObject, Port, Web } from "./objects.ts";
import { hull, type Range, Usage } from "./usage.ts";

export interface Field {
  range: Range;
  readonly ports: Port[];
}

/** Sorts the ports of one object into ranges that do not overlap, lowest first. */
export function fieldsOf(ports: Port[]): Field[] {
  const spans = new Map<Port | Web | MemoryObject, Range>();
  for (const port of ports) spans.set(keptWith(port), hull(spans.get(keptWith(port)), spanOf(port)));
  const sorted = ports.map((port) => ({ port, range: spans.get(keptWith(port))! }));
  sorted.sort((first, second) => Math.sign(first.range.start - second.range.start) || 0);
  const fields: Field[] = [];
  for (const { port, range } of sorted) {
    const last = fields.at(-1);
    if (last && range.start < last.range.end) {
      last.range = hull(last.range, range);
      last.ports.push(port);
    } else fields.push({ range, ports: [port] });
  }
  return fields;
}

/** What the port reaches, and where it points, which has to stay inside its object. */
export function spanOf(port: Port): Range {
  const offset = Math.min(Math.max(port.offset, port.bounds.start), port.bounds.end);
  return hull(port, { start: offset, end: offset });
}

/** Pointers that may be compared must keep their distance, and any two that escape may be. */
function keptWith(port: Port): Port | Web | MemoryObject {
  if (port.web.usage & Usage.Escapes) return port.object;
  return port.web.usage & Usage.Compared ? port.web : port;
}
