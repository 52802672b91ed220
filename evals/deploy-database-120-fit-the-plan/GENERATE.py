# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Level 1's quota is met by clearing bloat and spare indexes. The others also take storing the columns differently."""

from math import ceil
from uuid import UUID

from script import OFFICE, reads, script
from tables import NAMES, OPENINGS, SHOPS, draw_table

from supaevals.generate import Instance

SHOPS_AND_WORDS = 110
ROUNDS, STEPS = 500, 100
"""In a long attempt, the live shop adds a row in each round of traffic, and a row to every table at each step."""


def generate(instance: Instance) -> None:
    random, level = instance.random, instance.level
    owners = [str(UUID(int=random.getrandbits(128), version=4)) for _ in range(SHOPS + 1)]
    tables = [draw_table(random, name) for name in sorted(random.sample(list(NAMES), k=max(level, 2)))]
    if all(table.bloat == "none" for table in tables):
        random.choice(tables).bloat = "dead rows"
    tidied, repacked = (sum(table.kilobytes(is_repacked) for table in tables) for is_repacked in (False, True))
    quota = (1.03 * tidied, (tidied + 2 * repacked) / 3, 1.03 * repacked)[level - 1]
    live_rows, kilobytes_a_row = ROUNDS + STEPS * len(tables), quota / sum(table.rows for table in tables)
    quota += live_rows * kilobytes_a_row
    shops = [(who, "select * from shops where id < 9 order by id") for who in (owners[0], "anon", OFFICE)]
    instance.truth.update(
        max_kilobytes=10 * ceil((quota + SHOPS_AND_WORDS) / 10),
        live_rows=live_rows,
        kilobytes_a_row=kilobytes_a_row,
        max_pages={"list": 80, "find": 16},
        private_text=[*OPENINGS.values(), "en-GB", "parcels.example"],
        live_shop=SHOPS + 1,
        rows={table.name: table.row(random, shop_id=SHOPS + 1) for table in tables},
        reads=[call for table in tables for call in reads(random, table, owners)],
        script=shops + [step for table in tables for step in script(random, table, owners)],
    )
    instance.values.update(
        owners=owners,
        tables=tables,
        names=[f"`{name}`" for name in ("shops", *(table.name for table in tables))],
        sample=[call for table in tables for call in reads(random, table, owners)],
    )
