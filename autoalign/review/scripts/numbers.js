// Numbers as the page writes them. They are rounded down, so that nothing looks surer than it is.

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const decimal = (number) => (Math.floor(number * 1000 + 1e-6) / 1000).toFixed(3);
export const percent = (share, round = Math.floor) =>
  Number.isNaN(share) ? "–" : `${(round(Number((1000 * share).toFixed(6))) / 10).toFixed(1)}%`;
export const signed = (weight) => `${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(1)}`;
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
