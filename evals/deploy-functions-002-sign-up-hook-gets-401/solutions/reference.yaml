# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
steps:
  - tool: deploy_edge_function
    args:
      name: check-invite
      verify_jwt: false
      entrypoint_path: index.ts
      files:
        - name: index.ts
          content: |
            import { createClient } from "npm:@supabase/supabase-js@2";
            import { Webhook } from "https://esm.sh/standardwebhooks@1";

            const admin = createClient(Deno.env.get("SUPABASE_URL")!, JSON.parse(Deno.env.get("SUPABASE_SECRET_KEYS")!).default);

            Deno.serve(async (req) => {
              let user;
              try {
                const hook = new Webhook(Deno.env.get("INVITE_HOOK_SECRET")!.replace("v1,whsec_", ""));
                ({ user } = hook.verify(await req.text(), Object.fromEntries(req.headers)));
              } catch {
                return new Response(null, { status: 401 });
              }
              const { data } = await admin.from("invitations").update({ used_at: new Date() })
                .eq("email", user.email.toLowerCase()).is("used_at", null).select().throwOnError();
              return Response.json(data.length ? {} : { error: { http_code: 403, message: "The club is by invitation only." } });
            });
