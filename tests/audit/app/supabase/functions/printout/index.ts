import { admin, caller } from "../_shared/admin.ts";

Deno.serve(async (req) => {
  if (!(await caller(req))) return new Response("Sign in", { status: 401 });
  const job = await req.json();
  if (job.op !== "print") return new Response("Unknown", { status: 400 });
  const { data } = await admin.from("invoices").select().eq("id", job.target.no).single();
  return new Response(`<h1>${data?.billing_address}</h1>`);
});
