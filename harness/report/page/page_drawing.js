// The pictures in a row's details: samples by round, and a series with its levels.
"use strict";

/** @typedef {{name: string, rounds: number[][]}} Spread A round is its median, then its samples. */
/** @typedef {{commits: number, step: number, first: string, last: string, times: number[],
 *             levels: number[][]}} Trend A level is its first commit, its end and its time. */

const HUES = ["#0072b2", "#d55e00"];

/** @type {(parent: Element, tag: string, attributes: Record<string, string | number>,
 *          text?: string) => SVGElement} */
function draw(parent, tag, attributes, text = "") {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) {
        shape.setAttribute(name, String(value));
    }
    shape.textContent = text;
    return parent.appendChild(shape);
}

/** @type {(nanoseconds: number) => string} */
function timeText(nanoseconds) {
    const unit = Math.max(0, Math.min(3, Math.floor(Math.log10(nanoseconds) / 3)));
    return `${Number((nanoseconds / 1000 ** unit).toPrecision(5))} ${["ns", "µs", "ms", "s"][unit]}`;
}

/**
 * Maps times to pixels, with round tics. An outlier far from the `centres` stays at the edge.
 * @type {(times: number[], centres: number[], start: number, end: number) =>
 *        {place: (time: number) => number, tics: number[]}}
 */
function timeAxis(times, centres, start, end) {
    const least = Math.max(Math.min(...times, ...centres), Math.min(...centres) / 2);
    const most = Math.min(Math.max(...times, ...centres), Math.max(...centres) * 2);
    const margin = Math.max(0.05 * (most - least), 0.002 * most);
    const [low, high] = [Math.max(0, least - margin), most + margin];
    const power = 10 ** Math.floor(Math.log10((high - low) / 4));
    const step = power * ([1, 2, 5].find((each) => (high - low) / (power * each) <= 5) ?? 10);
    const first = Math.max(1, Math.ceil(low / step));
    return {
        place: (time) => start + Math.max(0, Math.min(1, (time - low) / (high - low))) * (end - start),
        tics: Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => (first + i) * step),
    };
}

/** @type {(parent: Element, spreads: Spread[], width: number) => void} */
function drawSpreads(parent, spreads, width) {
    const rounds = spreads.flatMap((spread) => spread.rounds);
    const height = 22 * spreads.length + 12 * rounds.length + 24;
    const picture = draw(parent, "svg", {width, height, role: "img", "aria-label": "samples by round"});
    const axis = timeAxis(rounds.flat(), rounds.map((round) => round[0]), 28, width - 28);
    for (const tic of axis.tics) {
        const x = axis.place(tic);
        draw(picture, "line", {x1: x, x2: x, y1: 20, y2: height - 18, stroke: "#e4e4e4"});
        draw(picture, "text", {x, y: height - 4, "text-anchor": "middle"}, timeText(tic));
    }
    let y = 0;
    spreads.forEach((spread, side) => {
        y += 22;
        draw(picture, "text", {x: 0, y: y - 6}, spread.name);
        for (const [median, ...samples] of spread.rounds) {
            for (const sample of samples) {
                draw(picture, "circle", {cx: axis.place(sample), cy: y + 6, r: 3, fill: HUES[side], opacity: 0.3});
            }
            draw(picture, "rect", {x: axis.place(median) - 1, y, width: 2, height: 12});
            y += 12;
        }
    });
}

/** @type {(parent: Element, trend: Trend, width: number) => void} */
function drawTrend(parent, trend, width) {
    const [height, left] = [180, 64];
    const picture = draw(parent, "svg", {width, height, role: "img", "aria-label": "time by commit"});
    const axis = timeAxis(trend.times, trend.levels.map((level) => level[2]), height - 22, 8);
    /** @type {(position: number) => number} */
    const across = (position) => left + (position / trend.commits) * (width - left - 4);
    for (const tic of axis.tics) {
        const y = axis.place(tic);
        draw(picture, "line", {x1: left, x2: width, y1: y, y2: y, stroke: "#e4e4e4"});
        draw(picture, "text", {x: left - 4, y: y + 4, "text-anchor": "end"}, timeText(tic));
    }
    trend.times.forEach((time, i) => {
        draw(picture, "circle", {cx: across(i * trend.step + 0.5), cy: axis.place(time), r: 2, fill: HUES[0], opacity: 0.5});
    });
    for (const [first, end, time] of trend.levels) {
        const y = axis.place(time);
        draw(picture, "line", {x1: across(first), x2: across(end), y1: y, y2: y, stroke: HUES[1], "stroke-width": 2});
    }
    draw(picture, "text", {x: left, y: height - 4}, trend.first.slice(0, 12));
    draw(picture, "text", {x: width, y: height - 4, "text-anchor": "end"}, trend.last.slice(0, 12));
}
