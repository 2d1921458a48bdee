// The detail of a cluster: one table of its members, with what a split or a join would give.
import { clusterOf, decisionsOn, isAccepted, isCluster, joining, preview, splitting } from "clusters.js";
import { data, detailsOf } from "data.js";
import { decide } from "decisions.js";
import { button, make, nameOf, quiet, someOf, table } from "dom.js";
import { valuesCell } from "facts.js";
import { moveTo, now, selectedItem } from "navigation.js";
import { count, counted, decimal } from "numbers.js";
import { allAs } from "pairs.js";

const columnTitles = new Map(data.columnTitles);
const summaryOf = ({ members }) => make("span", {}, nameOf(members[0]), members.length > 1 && ` and ${count(members.length - 1)} more`);
const notice = (...children) => make("p", { className: "notice" }, ...children);

// `at` is the member's place in the table.
export function toggleMember(at) {
  const member = isCluster(selectedItem()) && !now.trial && selectedItem().members[at];
  if (!member) return;
  moveTo(now.at, null, now.ticked.includes(member) ? now.ticked.filter((other) => other !== member) : [...now.ticked, member]);
}

function split(cluster, part) {
  decide(splitting(cluster, part), ["Split off ", someOf(part, nameOf)]);
}

// For each column, the values of one member.
function cellsOf(member, { facts }) {
  const byColumn = Map.groupBy(facts.filter(([, text]) => text !== member.name), ([predicate]) => columnTitles.get(predicate) ?? predicate);
  return new Map([...byColumn].map(([title, listed]) => [title, listed.map(([, text]) => text)]));
}

function commonest(texts) {
  return [...Map.groupBy(texts.filter(Boolean), String).values()].reduce((a, b) => (b.length > a.length ? b : a), [])[0];
}

// `controls` gives the first cell of a member's row, and `isMarked` whether the row stands out.
async function memberTable(members, controls, isMarked) {
  const details = await Promise.all(members.map(detailsOf));
  const cells = members.map((member, at) => cellsOf(member, details[at]));
  const titles = [...new Set(cells.flatMap((byColumn) => [...byColumn.keys()]))];
  const usual = titles.map((title) => commonest(cells.map((byColumn) => byColumn.get(title)?.join())));
  const rows = members.map((member, at) => [
    make("td", { className: isMarked(member) ? "marked" : "" }, ...controls(member, at)),
    make("td", {}, make("strong", {}, nameOf(member)), make("p", { className: "id" }, member.id)),
    ...titles.map((title, column) => {
      const texts = cells[at].get(title) ?? [];
      return valuesCell(texts, texts.join() === usual[column] ? "" : "unusual");
    }),
    make("td", { className: "quiet" }, details[at].input),
  ]);
  const header = ["", "name", ...titles, "input"].map((title) => make("th", {}, title));
  const whyMissing = details.find((one) => one.whyMissing)?.whyMissing;
  return [Object.assign(table([header, ...rows]), { className: "members" }), whyMissing && quiet(`Some facts are not shown: ${whyMissing}.`)];
}

async function joinDetail(cluster, pair) {
  const changes = joining(pair);
  const [joined] = preview(changes, [pair.source]);
  const added = joined.members.filter((member) => !cluster.members.includes(member));
  const takenBack = changes.size - (pair.decision === "reject" ? 0 : 1);
  return {
    heading: `Join to a cluster of ${count(joined.members.length)}`,
    body: [
      notice(`Joining adds ${counted(added.length, "member")}, marked +.`, takenBack > 0 && ` It takes back ${counted(takenBack, "rejection")}.`),
      ...await memberTable([...added, ...cluster.members], (member) => [added.includes(member) && "+"], (member) => added.includes(member)),
    ],
    actions: { accept: { label: "Join", run: () => decide(changes, ["Joined ", summaryOf({ members: added }), " to ", summaryOf(cluster)]) } },
  };
}

function actionsOn(cluster, part) {
  const decisions = decisionsOn(cluster);
  const isSeveral = cluster.members.length > 1;
  const accept = () => decide(allAs(cluster.links, "accept"), ["Accepted ", summaryOf(cluster)], { isSettled: true });
  const takeBack = () => decide(allAs(decisions, ""), ["Took back the decisions on ", summaryOf(cluster)]);
  return {
    accept: isSeveral && !now.ticked.length && { label: "Accept", isDone: isAccepted(cluster), run: accept },
    reject: part.length > 0
      ? { label: `Split off ${count(part.length)}`, run: () => split(cluster, part) }
      : isSeveral && { label: "Split…", run: () => moveTo(now.at, null, [...cluster.weakPart]) },
    clear: decisions.length > 0 && { label: "Take back", run: takeBack },
  };
}

export async function clusterDetail(cluster) {
  const { members, confidence } = cluster;
  const { trial, ticked } = now;
  if (trial && !clusterOf(trial.source).members.includes(trial.target)) return joinDetail(cluster, trial);
  const part = ticked.length < members.length ? ticked : [];
  const controls = (member, at) => (members.length === 1 ? [] : [
    make("label", {},
      make("input", { type: "checkbox", checked: ticked.includes(member), ariaLabel: `Split off ${member.name}`, onchange: () => toggleMember(at) }),
      String(at + 1)),
    Object.assign(button("Remove", () => split(cluster, [member])), { tabIndex: -1 }),
  ]);
  const parts = part.length ? preview(splitting(cluster, part), members) : [];
  const size = members.length === 1 ? "Alone" : `Cluster of ${count(members.length)}`;
  return {
    heading: [isAccepted(cluster) && "Accepted", size, confidence < 1 && `weakest link ${decimal(confidence)}`].filter(Boolean).join(" · "),
    body: [
      parts.length > 0 && notice(`Splitting gives ${counted(parts.length, "cluster")}: `, someOf(parts, summaryOf, 5), "."),
      ...await memberTable(members, controls, (member) => ticked.includes(member)),
    ],
    actions: actionsOn(cluster, part),
  };
}
