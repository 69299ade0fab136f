/** The races as a bar chart. It has no background, and its colours can be read on white and on black. */
import type { Result } from "./race.ts";
import { duration, meanTimes, speedUp } from "./report.ts";

const [BLUE, GREY] = ["#2f81f7", "#7d8590"];
const [WIDTH, BARS_LEFT, LONGEST_BAR, BAR_HEIGHT, RACE_HEIGHT] = [720, 64, 440, 16, 84];

function text(x: number, y: number, content: string, attributes = ""): string {
  return `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;
}

function bar(y: number, name: string, milliseconds: number, longest: number, colour: string): string[] {
  const length = Math.round((milliseconds / longest) * LONGEST_BAR);
  return [
    text(0, y + 13, name),
    `<rect x="${BARS_LEFT}" y="${y}" width="${length}" height="${BAR_HEIGHT}" rx="2" fill="${colour}"/>`,
    text(BARS_LEFT + length + 8, y + 13, duration(milliseconds)),
  ];
}

function drawRace(result: Result, index: number): string[] {
  const top = index * RACE_HEIGHT;
  const times = meanTimes(result);
  const longest = Math.max(times.hiplet, times.peer);
  const factor = `font-size="28" font-weight="600" text-anchor="end" fill="${BLUE}"`;
  return [
    text(0, top + 16, result.title.replaceAll("`", ""), 'font-weight="600"'),
    ...bar(top + 26, "hiplet", times.hiplet, longest, BLUE),
    ...bar(top + 46, result.peerName, times.peer, longest, GREY),
    text(WIDTH - 8, top + 54, `${speedUp(times)}×`, factor),
  ];
}

export function drawChart(results: Result[]): string {
  const height = results.length * RACE_HEIGHT + 16;
  const size = `width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="14" fill="${GREY}">`,
    "<title>Compile time of hiplet and its peers</title>",
    ...results.flatMap(drawRace),
    text(0, height - 6, "Compile time at -O2, as geometric means. Each pair has its own scale.", 'font-size="12"'),
    "</svg>\n",
  ].join("\n");
}
