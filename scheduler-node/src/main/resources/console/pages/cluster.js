// Nodes and shards.

import { get } from "../core/api.js";
import { html, nothing } from "../core/html.js";
import { Query } from "../core/live.js";
import { may } from "../core/session.js";
import { counted, countText } from "../core/words.js";
import { card, empty, facts, heading, loaded, notice, panel, table } from "../parts/boxes.js";
import { badge } from "../parts/values.js";

/** @typedef {import("../core/api.js").Message} Message */

const PERIOD = 3000;

/** @param {AbortSignal} left @returns {import("./index.js").Page} */
export function clusterPage(left) {
  const title = "Cluster";
  if (!may("viewer", "*"))
    return {
      title,
      view: () =>
        empty(
          "You have no access to this",
          "Nodes and shards need the role viewer in every namespace.",
        ),
    };
  const cluster = new Query(left, (signal) => get("cluster", {}, signal), PERIOD);
  return { title, view: () => html`${heading(title)}${loaded(cluster, show)}` };
}

/** @param {Message} cluster */
function show({ nodes, shards, zookeeperConnected, kafka, prefix, defaultZone }) {
  const isServed = (/** @type {Message} */ shard) =>
    nodes.some((/** @type {Message} */ node) => node.id === shard.owner);
  const zoneVersions = new Set(nodes.map((/** @type {Message} */ node) => node.tzdbVersion));
  return html`
    ${zookeeperConnected ? nothing : notice("bad", "This node cannot reach ZooKeeper. Firing goes on, but failover cannot, and the list of nodes may be old.")}
    ${zoneVersions.size > 1 ? notice("warn", "The nodes have different time-zone databases. Each schedule fires when its own node's says.") : nothing}
    ${panel("Nodes", nodeTable(nodes, shards))}
    ${card("Shards", html`<ul class="shards">${shards.map((/** @type {Message} */ shard) => shardTile(shard, isServed(shard)))}</ul>`)}
    ${card(
      "Settings",
      facts([
        ["Kafka", kafka],
        ["Prefix", prefix],
        ["Default zone", defaultZone],
      ]),
    )}
  `;
}

/** @param {Message[]} nodes @param {Message[]} shards */
function nodeTable(nodes, shards) {
  const owned = (/** @type {Message} */ node) => shards.filter(({ owner }) => owner === node.id);
  const sum = (/** @type {string} */ field) => (/** @type {Message} */ node) =>
    countText(owned(node).reduce((total, shard) => total + Number(shard[field]), 0));
  const state = (/** @type {Message} */ { withdrawnReason, leader }) =>
    html`${withdrawnReason ? badge("bad", "Withdrawn") : badge("good", "Serving")} ${leader ? badge("busy", "Leader") : nothing}<small>${withdrawnReason}</small>`;
  return table(nodes, ({ id }) => id, [
    {
      title: "Node",
      kind: "wrap",
      cell: ({ address, id }) => html`<span class="name">${address}</span><small>${id}</small>`,
    },
    { title: "State", cell: state },
    {
      title: "Version",
      cell: ({ version, tzdbVersion }) => html`${version}<small>Zones ${tzdbVersion}</small>`,
    },
    { title: "Shards", kind: "number", cell: (node) => owned(node).length },
    { title: "Schedules", kind: "number", cell: sum("schedules") },
    { title: "Open runs", kind: "number", cell: sum("openRuns") },
  ]);
}

/** @param {Message} shard @param {boolean} served */
function shardTile({ shard, ownerAddress, epoch, schedules, openRuns }, served) {
  return html`<li>
    <span class="row"><i class="dot ${served ? "good" : "bad"}"></i><strong>Shard ${shard}</strong><small>epoch ${epoch}</small></span>
    <small>${served ? ownerAddress : "Waiting for a node"}</small>
    <small>${counted(schedules, "schedule")}${openRuns > 0 ? `, ${countText(openRuns)} open` : ""}</small>
  </li>`;
}
