import { may } from "../core/session.js";

/** @type {{path: string, title: string, icon: import("./icons.js").Icon, key: string}[]} */
const SECTIONS = [
  { path: "", title: "Overview", icon: "overview", key: "o" },
  { path: "schedules", title: "Schedules", icon: "clock", key: "s" },
  { path: "calendars", title: "Calendars", icon: "calendar", key: "c" },
  { path: "queues", title: "Queues", icon: "queue", key: "q" },
  { path: "dead-letters", title: "Dead letters", icon: "letter", key: "d" },
  { path: "cluster", title: "Cluster", icon: "cluster", key: "n" },
];

/** The parts of the console that the caller may see. */
export const sections = () =>
  SECTIONS.filter(({ path }) => path !== "cluster" || may("viewer", "*"));
