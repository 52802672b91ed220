import { admin } from "../_shared/admin.ts";

Deno.serve(async (req) => {
  const user = new URL(req.url).searchParams.get("user_id");
  return Response.json((await admin.from("posts").select("title").match({ user_id: user, published: true })).data);
});
