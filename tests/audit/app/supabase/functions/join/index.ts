import { admin, caller } from "../_shared/admin.ts";

Deno.serve(async (req) => {
  const { teamId } = await req.json();
  const { status } = await admin.from("team_members").insert({ team_id: teamId, user_id: (await caller(req))?.id });
  return new Response(null, { status });
});
