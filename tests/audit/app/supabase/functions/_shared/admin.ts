import { createClient } from "npm:@supabase/supabase-js@2";

export const admin = createClient(Deno.env.get("SUPABASE_URL")!, Deno.env.get("SUPABASE_SERVICE_ROLE_KEY")!);

export async function caller(req: Request) {
  const { data } = await admin.auth.getUser(req.headers.get("Authorization")?.replace("Bearer ", ""));
  return data.user;
}
