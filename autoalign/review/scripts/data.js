// What contents.py gives: the index, and each entity's details from the file or the server.
import { byId } from "dom.js";

const unpack = (body) => new Response(body.stream().pipeThrough(new DecompressionStream("gzip"))).json();

function embedded(element) {
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return unpack(new Blob([bytes]));
}

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("autoalign review does not answer");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const fetched = async (path) => unpack(await (await request(path)).blob());

export const data = await embedded(byId("index"));
export const isServed = "decisionFile" in data;

const packedBlocks = document.querySelectorAll(".block");
const blocks = [];

async function block(number) {
  if (isServed) return fetched(`blocks/${number}`);
  if (number < packedBlocks.length) return embedded(packedBlocks[number]);
  throw new Error("this run is too large for one file. Save it with --save DIR, and autoalign review DIR shows all");
}

// Details that cannot be had are empty, and `lack` says why.
export async function detailsOf(entity) {
  const none = { facts: [], candidates: [], whyUnlinked: "" };
  if (entity.isAbsent) return { ...none, lack: "it is no longer in the graph" };
  const number = Math.floor(entity.number / data.blockSize);
  try {
    return (await (blocks[number] ??= block(number)))[entity.number % data.blockSize];
  } catch (error) {
    delete blocks[number];
    return { ...none, lack: error.message };
  }
}
