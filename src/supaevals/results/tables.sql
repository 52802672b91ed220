create table attempts (
    id text, sweep text, experiment text, eval text, run integer, attempt integer,
    outcome text, score double, why text, stop_reason text, current boolean,
    suite text, stage text, product text[], topic text[], mode text,
    agent text, model text, effort text, scripted boolean, source text,
    started_at timestamp, seconds double, cost double, input_tokens bigint, output_tokens bigint, model_calls integer,
    steps integer, docs_calls integer, docs_pages text[], skills_offered text[], skills_loaded text[],
    repeated_failures integer, observations text[], flags text[], report text,
    eval_digest text, experiment_digest text, judge text, stack text, limits json, tools json,
    partly_graded boolean, unconfined boolean, grading_digest text, judge_cost double, left_out text,
    seed hugeint, level integer, top_level integer, ratio double,
    journey_length integer, journey_survived integer, journey_requests text[], confirmation text
);

create table requests (
    id text, sweep text, experiment text, eval text, source text,
    request integer, title text, outcome text, seconds double,
    cost double, input_tokens bigint, output_tokens bigint, model_calls integer
);

create table checks (
    id text, sweep text, experiment text, eval text, source text,
    name text, kind text, passed boolean, weight double, notes text, raised boolean, seconds double
);

create table steps (
    id text, sweep text, experiment text, eval text, source text,
    step integer, call integer, speaker text, message text, tool text, arguments json, result text, failed boolean
);
