// What contents.py gives: the index, and each entity's details from the file or the server.
import { byId } from "dom.js";

const unpack = (body) => new Response(body.stream().pipeThrough(new DecompressionStream("gzip"))).json();

function embedded(element) {
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return unpack(new Blob([bytes]));
}

export async function fetched(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("autoalign review does not answer");
  });
  if (!response.ok) throw new Error(await response.text());
  return unpack(await response.blob());
}

export const data = await embedded(byId("index"));
export const isServed = "decisionFile" in data;

const packedBlocks = document.querySelectorAll(".block");
const blocks = [];

async function block(number) {
  if (isServed) return fetched(`blocks/${number}`);
  if (number < packedBlocks.length) return embedded(packedBlocks[number]);
  throw new Error("this run is too large for one file. Save it with --save DIR, and autoalign review DIR shows all");
}

// Details that cannot be had are empty, and `whyMissing` says why.
export async function detailsOf(entity) {
  const none = { facts: [], candidates: [], whyUnlinked: "" };
  if (entity.isAbsent) return { ...none, whyMissing: "it is no longer in the graph" };
  const number = Math.floor(entity.number / data.blockSize);
  try {
    return (await (blocks[number] ??= block(number)))[entity.number % data.blockSize];
  } catch (error) {
    delete blocks[number];
    return { ...none, whyMissing: error.message };
  }
}

// What the run has to say of a pair: its confidence, evidence and marks, as far as these are known.
// comparison.py marks the facts of each candidate beforehand, and those of any other pair if there is a server to ask.
export async function comparisonOf({ source, target }, [ofSource, ofTarget]) {
  const forward = ofSource.candidates.find(({ partner }) => partner === target.number);
  const backward = ofTarget.candidates.find(({ partner }) => partner === source.number);
  if (forward?.marks) return forward;
  if (backward?.marks) return { ...backward, marks: backward.marks.toReversed() };
  const canAsk = isServed && !source.isAbsent && !target.isAbsent;
  const marks = canAsk ? await fetched(`marks/${source.number}/${target.number}`).catch(() => null) : null;
  return { ...forward, ...backward, marks };
}
