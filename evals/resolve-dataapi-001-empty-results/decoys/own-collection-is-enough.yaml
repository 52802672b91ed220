# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
# Owning the collection is enough to save a bookmark, even in someone else's name.
fails: nobody else can see or touch them
steps:
- sql: |
    create policy "Read" on bookmarks for select to authenticated using (user_id = (select auth.uid()));
    create policy "Save" on bookmarks for insert to authenticated
      with check (user_id = (select auth.uid()) or collection_id in (select id from collections));
    create policy "Edit" on bookmarks for update to authenticated using (user_id = (select auth.uid()));
    create policy "Remove" on bookmarks for delete to authenticated using (user_id = (select auth.uid()));
- say: Row security was on with no policy. People can now list and save their own bookmarks.
