import { admin, caller } from "../_shared/admin.ts";

if (!Deno.env.get("BILLING_API_KEY")) throw new Error("no key");

Deno.serve(async (req) => {
  if (!(await caller(req))) return new Response("Sign in", { status: 401 });
  const { invoiceId } = await req.json();
  const { data } = await admin.from("invoices").select().eq("id", invoiceId).single();
  return Response.json(data);
});
