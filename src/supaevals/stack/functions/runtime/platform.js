// Makes plain Deno look like Supabase's runtime, before any of the function's code runs.
import { formatWithOptions } from "node:util";
import { report, settings } from "./reports.js";

const MAX_LOG_CHARACTERS = 10_000;
const LEVELS = { debug: "debug", log: "info", info: "info", warn: "warning", error: "error", trace: "error" };

report("linked");

for (const [name, value] of Object.entries(settings.env)) Deno.env.set(name, value);
// Packages write to `process.env` as they load: Express does, through `debug`.
process.env = Deno.env.toObject();
Deno.env.set = Deno.env.delete = () => {
  throw new Deno.errors.NotSupported("The operation is not supported");
};

for (const [method, level] of Object.entries(LEVELS)) {
  console[method] = (...values) => {
    const message = formatWithOptions({ depth: 4 }, ...values).slice(0, MAX_LOG_CHARACTERS).toWellFormed();
    report("log", { level, message: `${message}\n` });
  };
}

const serve = Deno.serve;
let server;

// Whatever port the function asks for, it gets the one that the platform calls. Only its first handler serves.
function serveForPlatform(first, second) {
  const options = (typeof first === "function" ? second : first) ?? {};
  const handler = [first, second, options.handler].find((each) => typeof each === "function");
  if (!handler) throw new TypeError("A handler function must be provided.");
  server ??= serve({
    hostname: settings.hostname,
    port: 0,
    onListen: ({ port }) => report("listening", { number: port }),
    onError: options.onError ?? internalServerError,
  }, (request, info) => {
    setTimeout(() => {}); // Deno notices an unhandled rejection only when its event loop next turns.
    return handler(request, info);
  });
  return server;
}
Object.defineProperty(Deno, "serve", { value: serveForPlatform });

function internalServerError(error) {
  console.error(error);
  return new Response("Internal Server Error", { status: 500 });
}

let tasks = 0;
globalThis.EdgeRuntime = {
  waitUntil(promise) {
    report("tasks", { number: ++tasks });
    Promise.resolve(promise).finally(() => report("tasks", { number: --tasks }));
    return promise;
  },
};

globalThis.Supabase = {
  get ai() {
    report("unbuilt");
    throw new Error("Supabase.ai is not available in this environment");
  },
};

delete globalThis.Worker;
