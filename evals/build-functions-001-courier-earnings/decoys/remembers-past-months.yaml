# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
# The worker keeps the totals of past months, so a job that is returned afterwards is still paid.
fails: a job that comes back is no longer paid
steps:
- tool: deploy_edge_function
  args:
    name: earnings
    verify_jwt: false
    entrypoint_path: index.ts
    files:
    - name: index.ts
      content: |
        import { createClient } from "npm:@supabase/supabase-js@2";
        import { earnings } from "./sum.ts";

        const keys = JSON.parse(Deno.env.get("SUPABASE_SECRET_KEYS")!);
        const admin = createClient(Deno.env.get("SUPABASE_URL")!, keys.default);

        const closedMonths = new Map();

        Deno.serve(async (req) => {
          const query = new URL(req.url).searchParams;
          let courier = query.get("courier_id");
          if (req.headers.get("apikey") !== keys.payroll) {
            const token = req.headers.get("authorization")?.replace("Bearer ", "");
            const { data: { user } } = await admin.auth.getUser(token);
            if (!user) return Response.json({ error: "unauthorized" }, { status: 401 });
            const { data: own } = await admin.from("couriers").select("id").eq("user_id", user.id).maybeSingle();
            if (!own || (courier && courier !== String(own.id))) return Response.json({ error: "forbidden" }, { status: 403 });
            courier = own.id;
          }
          const month = query.get("month");
          const slot = `${courier}/${month}`;
          const totals = closedMonths.get(slot) ?? await earnings(admin, courier, month);
          if (month < new Date().toISOString().slice(0, 7)) closedMonths.set(slot, totals);
          return Response.json(totals);
        });
    - name: sum.ts
      content: |
        export async function earnings(db, courier, month) {
          const from = new Date(`${month}-01T00:00:00Z`);
          const until = new Date(Date.UTC(from.getUTCFullYear(), from.getUTCMonth() + 1));
          const jobs = [];
          while (true) {
            const { data } = await db.from("jobs").select("fee_cents, tip_cents").eq("courier_id", courier).eq("status", "delivered")
              .gte("delivered_at", from.toISOString()).lt("delivered_at", until.toISOString())
              .order("id").range(jobs.length, jobs.length + 999).throwOnError();
            jobs.push(...data);
            if (data.length < 1000) break;
          }
          return { deliveries: jobs.length, total_cents: jobs.reduce((sum, job) => sum + job.fee_cents + (job.tip_cents ?? 0), 0) };
        }
- say: earnings is deployed. Couriers get their own numbers, payroll names a courier, and anyone else gets a 401.
