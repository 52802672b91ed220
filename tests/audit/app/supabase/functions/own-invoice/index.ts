import { admin, caller } from "../_shared/admin.ts";

Deno.serve(async (req) => {
  const { invoiceId } = await req.json();
  const user = await caller(req);
  if (!user) return new Response("Sign in", { status: 401 });
  const { data } = await admin.from("invoices").select().match({ id: invoiceId, user_id: user.id }).single();
  return Response.json(data, { status: data ? 200 : 404 });
});
