// No module runs until all have been loaded and linked, so a function that cannot boot never reports "linked".
import "./platform.js";
import "before-packages";
import * as entrypoint from "entrypoint";

const app = entrypoint.default;
if (typeof app?.fetch === "function") Deno.serve((request, info) => app.fetch(request, info));
