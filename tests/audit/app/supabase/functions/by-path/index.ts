import { admin } from "../_shared/admin.ts";

Deno.serve(async (req) => {
  const { data } = await admin.from("invoices").select("total").eq("id", new URL(req.url).pathname.split("/").pop());
  return Response.json(data);
});
