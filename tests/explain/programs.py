"""Small faulty programs of many styles, each with its edit, an input, and the divergence that it has."""

from typing import NamedTuple


class Fault(NamedTuple):
    code: str  # «broken|repaired» marks each edit, and `#!` the line of the divergence
    args: tuple
    expression: str
    values: tuple[str, str]
    turn: int | None

    def side(self, index):
        pieces = [piece.split("»") for piece in self.code.lstrip("\n").split("«")]
        return "".join(piece[0].split("|")[index] + piece[1] if piece[1:] else piece[0] for piece in pieces)

    @property
    def line(self):
        """In the program that `make_case` builds around the code."""
        return next(n for n, text in enumerate(self.side(0).splitlines(), 4) if "#!" in text)


FAULTS = {
    "condition": Fault(
        """
def solve(shifts):
    joined = []
    for start, stop in sorted(shifts):
        if joined and start «<|<=» joined[-1][1]:  #!
            joined[-1][1] = max(joined[-1][1], stop)
        else:
            joined.append([start, stop])
    return joined
""",
        ([[3, 5], [1, 3]],), "start < joined[-1][1]", ("False", "True"), 2,
    ),
    "the same statement in both arms": Fault(
        """
def solve(items):
    flat = []
    for item in items:
        if isinstance(item, list):
            «flat.append(item)|flat += item»  #!
        else:
            flat.append(item)
    return flat
""",
        ([[1], 2],), "flat", ("[[1]]", "[1]"), 1,
    ),
    "list kept without a copy": Fault(
        """
def solve(stops):
    route, so_far = [], []
    for stop in stops:
        route.append(stop)
        so_far.append(route«|[:]»)  #!
    return so_far
""",
        ([4, 7],), "so_far", ("[[4, 7]]", "[[4]]"), 1,
    ),
    "rows that are one list": Fault(
        """
def solve(size):
    board = «[[0] * size] * size|[[0] * size for _ in range(size)]»  #!
    board[0][0] = 1
    return board
""",
        (2,), "board", ("[[1, 0], [1, 0]]", "[[1, 0], [0, 0]]"), None,
    ),
    "arguments in the wrong order": Fault(
        """
def solve(a, b):
    if b == 0:
        return a
    return solve(«a % b, b|b, a % b»)  #!
""",
        (12, 8), "a % b", ("4", "8"), None,
    ),
    "append": Fault(
        """
def solve(rain):
    gauge, level = [], 0.0
    for day in rain:
        level += day
        gauge.append(«day|level»)  #!
    return gauge
""",
        ([0.5, 1.25],), "day", ("1.25", "1.75"), 2,
    ),
    "stored key": Fault(
        """
def solve(order):
    stock = {}
    for line in order["lines"]:
        stock[line[«"size"|"item"»]] = line["count"]  #!
    return stock
""",
        ({"lines": [{"item": "cap", "size": "S", "count": 2}]},), 'line["size"]', ("'S'", "'cap'"), 1,
    ),
    "method": Fault(
        """
def solve(plates):
    pile = []
    for plate in plates:
        pile.«append(|insert(0, »plate)  #!
    return pile
""",
        ([7, 8],), "pile", ("[7, 8]", "[8, 7]"), 2,
    ),
    "attribute": Fault(
        """
class Purse:
    def __init__(self):
        self.coins = 0
    def add(self, n):
        self.coins «=|+=» n  #!
def solve(gifts):
    purse = Purse()
    for gift in gifts:
        purse.add(gift)
    return purse.coins
""",
        ([2, 3],), "self", ("Purse(coins=3)", "Purse(coins=5)"), 2,
    ),
    "recursive argument": Fault(
        """
def ways(n):
    if n < 2:
        return 1
    return ways(n - 1) + ways(n - «3|2»)  #!
def solve(steps):
    return ways(steps)
""",
        (4,), "n - 3", ("1", "2"), None,
    ),
    "missing guard": Fault(
        """
def solve(readings):
    total = 0
    for reading in readings:
«|        if reading < 0:
            continue
»        total += reading  #!
    return total
""",
        ([4, 5, -1],), "reading < 0", ("", "True"), 3,
    ),
    "missing guard that raises": Fault(
        """
def solve(marks):
«|    if not marks:
        return 0.0
»    return sum(marks) / len(marks)  #!
""",
        ([],), "not marks", ("", "True"), None,
    ),
    "guard around a statement": Fault(
        """
def solve(names):
    guests = []
«|    seen = set()
»    for name in names:
«        guests.append(name)  #!|        if name.lower() not in seen:
            guests.append(name)
        seen.add(name.lower())»
    return guests
""",
        (["Al", "Bo", "AL"],), "name.lower() not in seen", ("", "False"), 3,
    ),
    "missing statement": Fault(
        """
def solve(days):
    best = run = 0
    for dry in days:
        if not dry:
«|            run = 0
»            continue  #!
        run += 1
        best = max(best, run)
    return best
""",
        ([0, 1, 0, 1],), "run", ("1", "0"), 3,
    ),
    "extra statement": Fault(
        """
def solve(text):
    hits = []
    for at, letter in enumerate(text):
        if letter == "a":
            hits.append(at)
«            break  #!
|»    return hits
""",
        ("banana",), "break", ("", ""), 2,
    ),
    "order": Fault(
        """
def solve(widths):
    offsets, x = [], 0
    for width in widths:
«        x += width
|»        offsets.append(x)  #!
«|        x += width
»    return offsets
""",
        ([2, 3],), "offsets", ("[2]", "[0]"), 1,
    ),
    "reset outside the loop": Fault(
        """
def solve(rows):
    sums = []
«    total = 0  #!
|»    for row in rows:
«|        total = 0
»        for cell in row:
            total += cell
        sums.append(total)
    return sums
""",
        ([[1], [2]],), "total", ("1", "0"), 2,
    ),
    "loop bound": Fault(
        """
def solve(prices):
    rises = 0
    for day in range(1, len(prices)« - 1|»):  #!
        rises += prices[day] > prices[day - 1]
    return rises
""",
        ([1, 2, 3],), "range(1, len(prices) - 1)", ("", "2"), 2,
    ),
    "harmless visit first": Fault(
        """
def solve(bids):
    top, winner = 0, None
    for name, bid in bids:
        if bid «>=|>» top:  #!
            top, winner = bid, name
    return winner
""",
        ([["a", 1], ["b", 1], ["c", 5], ["d", 5]],), "bid >= top", ("True", "False"), 4,
    ),
    "sort key": Fault(
        """
def solve(teams):
    return [team for team, _ in sorted(teams, key=lambda it: («|-»it[1], it[0]))]  #!
""",
        ([["x", 1], ["y", 2]],), "it[1]", ("2", "-2"), None,
    ),
    "comprehension filter": Fault(
        """
def solve(line):
    return [word.strip() for word in line.split(",")«| if word.strip()»]  #!
""",
        ("a, ,b",), "word.strip()", ("", "False"), 2,
    ),
    "constant": Fault(
        """
FREE_FROM = «60|50»  #!
def solve(basket):
    return 0 if sum(basket) >= FREE_FROM else 4
""",
        ([25, 30],), "FREE_FROM = 60", ("60", "50"), None,
    ),
    "start value": Fault(
        """
def solve(temperatures):
    warmest = «0|temperatures[0]»  #!
    for it in temperatures:
        warmest = max(warmest, it)
    return warmest
""",
        ([-4, -2],), "warmest", ("0", "-4"), None,
    ),
    "renamed variables": Fault(
        """
def solve(«lengths|sizes»):
    «total|sum_» = 0
    for «it|size» in «lengths|sizes»:
        «total|sum_» += «it // 2|size / 2»  #!
    return «total|sum_»
""",
        ([3],), "it // 2", ("1", "1.5"), 1,
    ),
    "helper": Fault(
        """
def is_leap(year):
    return year % 4 == 0 and «year % 100 != 0|(year % 100 != 0 or year % 400 == 0)»  #!
def solve(years):
    return sum(is_leap(year) for year in years)
""",
        ([1996, 1900, 2000],), "year % 4 == 0 and year % 100 != 0", ("False", "True"), 3,
    ),
    "if for while": Fault(
        """
def solve(angle):
    «if|while» angle >= 360:  #!
        angle -= 360
    return angle
""",
        (750,), "angle", ("390", "30"), None,
    ),
    "hang": Fault(
        """
def solve(pages, wanted):
    lo, hi, probes = 0, len(pages), 0
    while lo < hi:
        mid = (lo + hi) // 2
        probes += 1
        if pages[mid] < wanted:
            lo = mid«| + 1»  #!
        else:
            hi = mid
    return lo
""",
        ([1, 3, 5, 7], 6), "mid", ("2", "3"), 1,
    ),
    "exception": Fault(
        """
def solve(stops):
    return [stops[i + 1] - stops[i] for i in range(len(stops)«| - 1»)]  #!
""",
        ([1, 4],), "range(len(stops))", ("1", ""), 2,
    ),
    "endless recursion": Fault(
        """
def solve(base, n):
    if n == 0:
        return 1
    return base * solve(base, n«| - 1»)  #!
""",
        (2, 3), "n", ("3", "2"), None,
    ),
    "missing last statement": Fault(
        """
def solve(text):
    runs, count = [], 0
    for before, letter in zip(text[0] + text, text):
        if letter != before:
            runs.append(count)
            count = 0
        count += 1
«|    runs.append(count)
»    return runs  #!
""",
        ("aab",), "runs", ("[2]", "[2, 1]"), None,
    ),
    "swapped branches": Fault(
        """
def solve(moves):
    floor = 0
    for move in moves:
        if move == "up":
            floor «-=|+=» 1  #!
        else:
            floor «+=|-=» 1
    return floor
""",
        (["up"],), "floor", ("-1", "1"), 1,
    ),
    "elif": Fault(
        """
def solve(n):
    words = ""
    if n % 3 == 0:
        words += "tick"
    «elif|if» n % 5 == 0:  #!
        words += "tock"
    return words
""",
        (15,), "n % 5 == 0", ("", "True"), None,
    ),
}  # fmt: skip
