import { admin } from "../_shared/admin.ts";

Deno.serve(async (req) => {
  const body = await req.json();
  if (body.action === "remove") await admin.from("posts").delete().eq("id", body.id);
  if (body.action === "rename") await admin.from("posts").update({ title: body.title }).eq("id", body.id);
  return new Response();
});
