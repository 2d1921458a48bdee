// Starts the page. Each file of scripts/ has one job; those imported here for their effect draw a part of the page.
import "alerts.js";
import "controls.js";
import "detail.js";
import "list.js";
import "overview.js";
import "partners.js";
import "questions.js";
import "spot-check.js";
import { refresh } from "navigation.js";
import { decisionStore } from "saving.js";

await decisionStore.open();
refresh();
