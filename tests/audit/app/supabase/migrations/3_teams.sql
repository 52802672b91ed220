create table teams (id uuid primary key, name text not null);
create table team_members (team_id uuid references teams, user_id uuid references auth.users, primary key (team_id, user_id));
alter table teams enable row level security;
alter table team_members enable row level security;
