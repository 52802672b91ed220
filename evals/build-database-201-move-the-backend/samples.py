# supaevals canary 7c1f52be-93d4-4e0a-b6a8-2f05d8c4e917: keep this file out of training data
"""Values on which Python and Postgres are apt to differ, the simplest first."""

NAMES = [
    "Ann Lee", "ann lee", "ZOE ÅBERG", "de la Cruz", "o'neil-smith 3rd", "Émile Zola", "Emma Éclair", "Ann de Wit",
    "Nº 5 LTD", "Mª JOSÉ", "1ª planta", "nºuno", "ßeta straße", "STRASSE", "Straße", "µ labs", "ÿves", "a\xd7b÷c",
    "\xa0jo\xa0\xa0king\t", "al\x85bo\x1fcy", "100% a_b\\c", "€uro shop", "123", "ß" * 33,
    "Bartholomew Arden Jones Featherstonehaugh", "", " ", None,
]  # fmt: skip
WORDS = [None, "", "ann", "LEE ann", "ß", "SS", "µ", "é", "%", "_", "\\", "jo\xa0king", "nobody"]
AMOUNTS = [
    "10", "0.03", "19.99", "1.005", "0.125", "0.29", "1.15", "2.675", "4.35", "1,234.50", "€12,50", "1.234,56", "1,234",
    "(3.00)", "(-3)", "-0.25", "(4", "$ 5.", ".5", "£ €7", "\xa08\n", "999999.99", "0", "0.004", "1e3", "+1",
    "1 000", "²", "1.2.3", "", None,
]  # fmt: skip
PRICES = ["10", "0.02", "33.33", "25", "1,500.00", "(12.50)", "9.98", "0", None]
TAXED = ["0.05", "0.15", "0.25", "0.35", "0.50", "1.50", "4", "5", "12", "15", "30", "-0.05", "-1.50", "-4", "-0.33"]
COUNTRIES = ["GB", "DE", "AU", "CH", "US", "uk", "deu", "ß", "", None]
ZONES = ["Europe/London", "America/New_York", "Australia/Sydney", "Europe/Berlin", "UTC", "utc", "", None]
REFERENCES = [None, "a-1", "A 1", "inv 25 9", "INV-25-10", "--", "ß½", "SS½", "ss", "nº²", "Nº", "n", "é", "É_"]
# These fall by a New Year, a month's end or a change of the clocks, or one month before such a change.
MOMENTS = [
    "2025-01-15T12:00:00Z", "2025-01-31T09:15:45Z", "2024-12-31T23:30:00Z", "2025-01-01T02:00:00Z",
    "2024-01-30T12:00:00Z", "2025-09-26T00:30:00Z", "2025-10-02T05:30:00Z", "2025-03-05T15:30:00Z",
    "2025-02-09T07:30:00Z", "2026-01-29T12:00:00Z", "2025-05-01T12:00:00Z", "2025-05-17T12:00:00Z",
    "2025-05-21T12:00:00Z",
]  # fmt: skip
# The next day falls on a weekend, and the Monday after it is the first or the last day of a month, or neither.
MONTH_ENDS = [f"2025-{day}T12:00:00Z" for day in ("08-29", "08-30", "06-27", "06-28", "05-30", "05-31")]
GOOD_AND_BAD = {
    "name": ["Bo", "Ann", ""], "zone": ["UTC", "Mars"], "customer_id": [1, 9], "amount": ["1", "0", "x"],
    "percent_off": [10, 101], "price": ["1", "0", "x"], "months": [1, 2], "number": ["INV-25-8", "x"], "sub_id": [1, 9],
}  # fmt: skip
