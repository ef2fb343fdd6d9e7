"""Small model-written programs on many subjects, each with a bug and the picture that its data should get."""

import textwrap
from copy import deepcopy
from typing import NamedTuple

from tests.support import make_case


class Sample(NamedTuple):
    picture: str
    contract: str
    fixed: str
    broken: str
    inputs: tuple  # the arguments of each fixture

    def case(self, name="sample"):
        calls = ((", ".join(map(repr, args)), self.answer(self.fixed, args)) for args in self.inputs)
        checks = "".join(f"check('one', solve({args}), {expected!r})\n" for args, expected in calls)
        return make_case(self.broken, None, self.fixed, checks, name, contract=self.contract, variants=(1,))

    def answer(self, source, args):
        names = {}
        exec(source, names)
        return names["solve"](*deepcopy(args))


SAMPLES = {}


def sample(name, picture, contract, code, right, wrong, *inputs):
    code = textwrap.dedent(code).strip() + "\n"
    assert right in code, name
    arguments = tuple(given if isinstance(given, tuple) else (given,) for given in inputs)
    SAMPLES[name] = Sample(picture, contract, code, code.replace(right, wrong), arguments)


# fmt: off
sample("window", "sequence",
       "Return the length of the longest run of readings whose sum is at most the budget.", """
    def solve(x):
        readings, budget = x
        left = total = best = 0
        for right, reading in enumerate(readings):
            total += reading
            while total > budget:
                total -= readings[left]
                left += 1
            best = max(best, right - left + 1)
        return best
    """, "total > budget", "total >= budget", [[4, 1, 2, 2, 6, 1], 5], [[], 3], [[9], 2])
sample("bisect", "sequence", "Return the first index whose item is not less than the target.", """
    def solve(items, target):
        lo, hi = 0, len(items)
        while lo < hi:
            mid = (lo + hi) // 2
            if items[mid] < target:
                lo = mid + 1
            else:
                hi = mid
        return lo
    """, "items[mid] < target", "items[mid] <= target", ([1, 3, 3, 3, 8, 9, 12], 3), ([2, 4], 7), ([5], 1))
sample("smooth", "sequence", "Return the mean of each sample and the one before it.", """
    def solve(samples):
        return [(samples[max(i - 1, 0)] + samples[i]) / 2 for i in range(len(samples))]
    """, "max(i - 1, 0)", "i - 1", [1.5, -2.0, 4.25, 3.0], [7.0])
sample("dedupe", "sequence", "Drop repeated tags, whatever their case, and keep the first of each.", """
    def solve(tags):
        seen, kept = set(), []
        for tag in tags:
            if tag.lower() not in seen:
                kept.append(tag)
            seen.add(tag.lower())
        return kept
    """, "seen.add(tag.lower())", "seen.add(tag)", ["Red", "blue", "red", "teal", "blue"], [])
sample("merge", "sequence", "Merge two sorted lists.", """
    def solve(x):
        a, b = x["left"], x["right"]
        i = j = 0
        out = []
        while i < len(a) and j < len(b):
            if a[i] <= b[j]:
                out.append(a[i]); i += 1
            else:
                out.append(b[j]); j += 1
        return out + a[i:] + b[j:]
    """, " + b[j:]", "", {"left": [1, 4], "right": [2, 3, 7, 9]}, {"left": [5], "right": []})
sample("peaks", "sequence", "Return the indices of the levels that pass the alarm and both neighbours.", """
    def solve(levels, alarm):
        return [i for i in range(1, len(levels) - 1)
                if levels[i] > alarm and levels[i - 1] < levels[i] > levels[i + 1]]
    """, "levels[i] > alarm", "levels[i] >= alarm", ([10, 50, 20, 70, 30, 35, 12], 50), ([3, 9, 1], 2))
sample("batches", "sequence", "Cut the parcels into batches no heavier than the limit.", """
    def solve(parcels, limit):
        batches = [[]]
        for parcel in parcels:
            if sum(batches[-1]) + parcel > limit:
                batches.append([])
            batches[-1].append(parcel)
        return batches
    """, "> limit", ">= limit", ([3, 4, 2, 5, 1], 7), ([2, 2], 9))
sample("runs", "text", "Run-length encode the text.", """
    def solve(text):
        out, count = "", 0
        for i, char in enumerate(text):
            count += 1
            if i + 1 == len(text) or text[i + 1] != char:
                out += f"{count}{char}"
                count = 0
        return out
    """, "            count = 0", "            count = 1", "aaab  cc", "", "z")
sample("fields", "text", "Split a line at commas that are not inside quotes.", """
    def solve(line):
        fields, quoted = [""], False
        for char in line:
            if char == '"':
                quoted = not quoted
            elif char == "," and not quoted:
                fields.append("")
            else:
                fields[-1] += char
        return fields
    """, "quoted = not quoted", "quoted = True", 'a,"b, c",d', "x")
sample("search", "text", "Return every position at which the pattern starts.", """
    def solve(x):
        text, pattern = x
        return [at for at in range(len(text) - len(pattern) + 1) if text[at:at + len(pattern)] == pattern]
    """, " + 1)", ")", ["abcab ab", "ab"], ["aaa", "b"])
sample("wrap", "text", "Wrap the words to lines of at most the width.", """
    def solve(x):
        lines = []
        for word in x["text"].split():
            if lines and len(lines[-1]) + 1 + len(word) <= x["width"]:
                lines[-1] += " " + word
            else:
                lines.append(word)
        return lines
    """, "+ 1 + len", "+ len", {"text": "the kiln is hot and the glaze has run down one side", "width": 10})
sample("indent", "text", "Remove the indent that all lines share.", """
    def solve(text):
        lines = text.split("\\n")
        cut = min(len(line) - len(line.lstrip()) for line in lines if line.strip())
        return "\\n".join(line[cut:] for line in lines)
    """, " if line.strip()", "", "  if a:\n\n    b\t# c", "one")
sample("busy", "intervals", "Merge bookings that overlap or touch. Each is half-open.", """
    def solve(bookings):
        merged = []
        for lo, hi in sorted(bookings):
            if merged and lo <= merged[-1][1]:
                merged[-1][1] = max(merged[-1][1], hi)
            else:
                merged.append([lo, hi])
        return merged
    """, "lo <= merged", "lo < merged", [[8, 10], [1, 3], [3, 5]], [], [[2, 9], [3, 4]])
sample("stays", "intervals", "Return the guests who are in on the day. Both dates are inclusive.", """
    def solve(x):
        return [s["guest"] for s in x["stays"] if s["arrive"] <= x["day"] <= s["leave"]]
    """, '<= s["leave"]', '< s["leave"]',
    {"day": "2031-03-04", "stays": [{"guest": "Ona", "arrive": "2031-02-27", "leave": "2031-03-04"},
                                    {"guest": "Pim", "arrive": "2031-03-02", "leave": "2031-03-09"},
                                    {"guest": "Quy", "arrive": "2031-03-06", "leave": "2031-03-07"}]})
sample("rooms", "intervals", "How many rooms do the talks need?", """
    def solve(talks):
        return max((sum(b[0] <= a[0] < b[1] for b in talks) for a in talks), default=0)
    """, "< b[1]", "<= b[1]", [["09:00", "10:30"], ["10:30", "11:00"], ["12:15", "13:00"]], [])
sample("gaps", "intervals", "Return the stretches of the road that no patrol covers.", """
    def solve(patrols, length):
        gaps, reached = [], 0.0
        for name, start, end in sorted(patrols, key=lambda patrol: patrol[1]):
            if start > reached:
                gaps.append((reached, start))
            reached = max(reached, end)
        return gaps + [(reached, length)] * (reached < length)
    """, "max(reached, end)", "end", ([("a", 0.5, 6.0), ("b", 1.0, 2.5), ("c", 7.0, 8.0)], 10.0))
sample("sizes", "tree", "Add up the sizes in a folder, but for hidden ones.", """
    def solve(node):
        if node["name"].startswith("."):
            return 0
        return node["size"] + sum(solve(child) for child in node["children"])
    """, "return 0", "return node['size']",
    {"name": "top", "size": 1, "children": [{"name": "src", "size": 2, "children": [
        {"name": "a.c", "size": 40, "children": []}, {"name": ".tmp", "size": 7, "children": []}]},
        {"name": "doc", "size": 3, "children": []}]})
sample("flatten", "tree", "Flatten nested lists.", """
    def solve(nested):
        flat = []
        for item in nested:
            flat += solve(item) if isinstance(item, list) else [item]
        return flat
    """, "flat += solve(item) if isinstance(item, list) else [item]",
    "flat += solve(item[:1]) if isinstance(item, list) else [item]", [1, [2, [3, 4]], [], 5], [6, 7])
sample("chain", "tree", "Return the managers above a person, nearest first.", """
    def solve(x):
        boss, who = x
        chain = []
        while boss[who] is not None:
            who = boss[who]
            chain.append(who)
        return chain
    """, "while boss[who] is not None", "while boss[who] and boss[boss[who]]",
    [{"ida": None, "jo": "ida", "kit": "ida", "lev": "jo", "mo": "lev"}, "mo"])
sample("ordered", "tree", "Return the keys of a binary tree in order. A node is [key, left, right].", """
    def solve(node):
        if node is None:
            return []
        key, left, right = node
        return solve(left) + [key] + solve(right)
    """, "solve(left) + [key]", "[key] + solve(left)", [5, [2, None, [3, None, None]], [8, None, None]])
sample("settings", "tree", "Return the settings with dotted names.", """
    def solve(settings, prefix=""):
        flat = {}
        for key, value in settings.items():
            if isinstance(value, dict):
                flat.update(solve(value, prefix + key + "."))
            else:
                flat[prefix + key] = value
        return flat
    """, "solve(value, prefix + key", "solve(value, key",
    {"db": {"pool": {"max": 4}, "tls": True}, "log": "info"})
sample("paths", "tree", "Return the files that lie under the folder.", """
    def solve(files, folder):
        return [path for path in files if path.split("/")[:len(folder.split("/"))] == folder.split("/")]
    """, 'path.split("/")[:len(folder.split("/"))] == folder.split("/")', "path.startswith(folder)",
    (["app/ui/a.py", "app/uix/b.py", "app/ui/c.py", "etc/d"], "app/ui"))
sample("depths", "tree", "Each item is the index of its parent, or -1. Return the depth of each node.", """
    def solve(parents):
        def depth(node):
            return 0 if parents[node] < 0 else 1 + depth(parents[node])
        return [depth(node) for node in range(len(parents))]
    """, "< 0", "<= 0", [-1, 0, 0, 1, 3])
sample("maze", "grid", "Return the fewest steps from the start to the goal, or -1. # is a wall.", """
    def solve(x):
        rows, start, goal = x
        steps, queue = {tuple(start): 0}, [tuple(start)]
        for r, c in queue:
            for nr, nc in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
                if 0 <= nr < len(rows) and 0 <= nc < len(rows[0]) and rows[nr][nc] != "#":
                    if (nr, nc) not in steps:
                        steps[nr, nc] = steps[r, c] + 1
                        queue.append((nr, nc))
        return steps.get(tuple(goal), -1)
    """, "0 <= nr", "0 < nr", [["....", ".##.", "..#."], [2, 0], [2, 3]])
sample("life", "grid", "Return the next generation of the board of cells.", """
    def solve(board):
        def near(r, c):
            return sum(board[y][x] for y in range(max(r - 1, 0), min(r + 2, len(board)))
                       for x in range(max(c - 1, 0), min(c + 2, len(board[0])))) - board[r][c]
        return [[int(near(r, c) == 3 or (near(r, c) == 2 and cell)) for c, cell in enumerate(row)]
                for r, row in enumerate(board)]
    """, " - board[r][c]", "", [[0, 0, 0, 0], [1, 1, 1, 0], [0, 0, 0, 0]])
sample("downhill", "grid", "Return the cells that water passes as it runs down the terrain.", """
    def solve(heights, r, c):
        path = [[r, c]]
        while True:
            near = [(heights[y][x], y, x) for y, x in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1))
                    if 0 <= y < len(heights) and 0 <= x < len(heights[0])]
            low, y, x = min(near)
            if low >= heights[r][c]:
                return path
            r, c = y, x
            path.append([r, c])
    """, "(r, c + 1), ", "", ([[19, 17, 18], [16, 12, 11], [15, 14, 10]], 0, 0))
sample("spend", "table", "Return what each customer has spent on paid orders.", """
    def solve(orders):
        spent = {}
        for order in orders:
            if order["status"] == "paid":
                spent[order["customer"]] = spent.get(order["customer"], 0) + order["total"]
        return spent
    """, 'spent.get(order["customer"], 0) + ', "",
    [{"customer": "ash", "status": "paid", "total": 12.5}, {"customer": "elm", "status": "open", "total": 4},
     {"customer": "ash", "status": "paid", "total": 3}, {"customer": "oak", "status": "paid", "total": 8}],
    [])
sample("invoice", "table", "Return the price of the lines, with bulk lines at half price.", """
    def solve(x):
        total = 0
        for sku, quantity, price in x["lines"]:
            total += quantity * price // (2 if quantity >= x["bulk"] else 1)
        return total
    """, ">= x", "> x", {"bulk": 10, "lines": [["nut", 10, 4], ["bolt", 2, 15], ["pin", 30, 1]]})
sample("triage", "table", "Return the ids by priority, highest first, and then by age.", """
    def solve(tickets):
        return [t["id"] for t in sorted(tickets, key=lambda t: (-t["priority"], -t["age"]))]
    """, '-t["age"]', 't["age"]',
    [{"id": 71, "priority": 1, "age": 9}, {"id": 72, "priority": 3, "age": 2},
     {"id": 73, "priority": 3, "age": 5}])
sample("ranks", "scores", "Return each player's rank. Equal scores share one, and the next is skipped.", """
    def solve(scores):
        return {name: 1 + sum(other > score for other in scores.values()) for name, score in scores.items()}
    """, "for other in scores.values()", "for other in set(scores.values())",
    {"Ada": 70, "Bo": 92, "Cy": 92, "Di": 55}, {})
sample("podium", "scores", "Return the fastest runners, and all who tie with the last of them.", """
    def solve(x):
        results, places = x
        cut = sorted(seconds for name, seconds in results)[places - 1]
        return [name for name, seconds in results if seconds <= cut]
    """, "seconds <= cut", "seconds < cut", [[["Eve", 61.2], ["Fay", 58.0], ["Gus", 61.2], ["Hal", 64.9]], 2])
sample("seats", "scores", "Share the seats among the parties by highest averages of their votes.", """
    def solve(votes, seats):
        won = dict.fromkeys(votes, 0)
        for _ in range(seats):
            best = max(votes, key=lambda party: votes[party] / (won[party] + 1))
            won[best] += 1
        return won
    """, "won[party] + 1", "2 * won[party] + 1", ({"North": 5300, "South": 2400, "Isles": 1000}, 5))
sample("debounce", "events",
       "Return whether each press is let through: not within the quiet time of the last.", """
    def solve(x):
        last, passed = None, []
        for when, key in x["presses"]:
            fresh = last is None or when - last >= x["quiet"]
            if fresh:
                last = when
            passed.append(fresh)
        return passed
    """, "if fresh:", "if True:", {"quiet": 5, "presses": [[0, "a"], [3, "a"], [6, "b"], [20, "a"]]},
    {"quiet": 1, "presses": []})
sample("cache", "events",
       "Run the operations on a cache that drops the least recently used. Return what is read.", """
    def solve(size, operations):
        cache, read = {}, []
        for op in operations:
            if op[0] == "put":
                cache.pop(op[1], None)
                cache[op[1]] = op[2]
                if len(cache) > size:
                    del cache[next(iter(cache))]
            else:
                if op[1] in cache:
                    cache[op[1]] = cache.pop(op[1])
                read.append(cache.get(op[1]))
        return read
    """, "cache[op[1]] = cache.pop(op[1])", "pass",
    (2, [["put", "a", 1], ["put", "b", 2], ["get", "a"], ["put", "c", 3], ["get", "a"], ["get", "b"]]))
sample("door", "events", "Return the state of the door after the commands.", """
    def solve(commands):
        state = "shut"
        for command in commands:
            if command == "open" and state != "locked":
                state = "open"
            elif command == "close" and state == "open":
                state = "shut"
            elif command == "lock" and state == "shut":
                state = "locked"
        return state
    """, ' and state == "shut"', "", ["open", "lock", "close", "open"], ["lock"])
sample("ledger", "events", "Return the balance. A withdrawal that would overdraw is refused.", """
    def solve(entries):
        balance = 0
        for entry in entries:
            if entry["type"] == "in":
                balance += entry["amount"]
            elif entry["amount"] <= balance:
                balance -= entry["amount"]
        return balance
    """, "<= balance", "< balance",
    [{"day": 1, "type": "in", "amount": 50}, {"day": 4, "type": "out", "amount": 50},
     {"day": 9, "type": "in", "amount": 5}])
sample("route", "graph", "Return the cheapest route along one-way roads.", """
    def solve(x):
        roads, start, goal = x
        best = {start: (0, [start])}
        for _ in roads:
            for a, b, toll in roads:
                if a in best and (b not in best or best[a][0] + toll < best[b][0]):
                    best[b] = best[a][0] + toll, best[a][1] + [b]
        return best[goal][1]
    """, "best[a][0] + toll < best[b][0]", "False", [[[0, 3, 9], [0, 1, 2], [1, 2, 2], [2, 3, 1]], 0, 3])
sample("build", "graph", "Return the targets in an order in which each follows its dependencies.", """
    def solve(needs):
        order = []
        def visit(target):
            if target not in order:
                for other in needs[target]:
                    visit(other)
                order.append(target)
        for target in needs:
            visit(target)
        return order
    """, "for other in needs[target]:", "for other in needs[target][:1]:",
    {"app": ["lib", "gui"], "gui": ["lib"], "lib": [], "docs": []})
sample("hops", "graph", "Return how many hops each node is from node 0.", """
    def solve(links):
        hops, queue = [0] + [None] * (len(links) - 1), [0]
        while queue:
            node = queue.pop(0)
            for other in links[node]:
                if hops[other] is None:
                    hops[other] = hops[node] + 1
                    queue.append(other)
        return hops
    """, "pop(0)", "pop()", [[1, 2], [0, 4], [0, 3], [2, 4], [1, 3]])
sample("friends", "graph", "Return the groups of friends in an undirected graph.", """
    def solve(count, pairs):
        group = list(range(count))
        for a, b in pairs:
            old, new = group[a], group[b]
            group = [new if it == old else it for it in group]
        return sorted([n for n in range(count) if group[n] == it] for it in set(group))
    """, "group = [new if it == old else it for it in group]", "group[a] = new",
    (5, [[0, 1], [1, 2], [3, 4]]))
sample("trace", "matrix", "Return the sum of the matrix above its diagonal.", """
    def solve(m):
        return sum(m[i][j] for i in range(len(m)) for j in range(len(m)) if j > i)
    """, "j > i", "j >= i", [[1, 2, 3], [4, 5, 6], [7, 8, 9]])
sample("leap", "values", "Is the year a leap year?", """
    def solve(year):
        return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    """, " or year % 400 == 0", "", 2000, 1999)
sample("postage", "values", "Return the postage.", """
    def solve(x):
        grams, zone = x
        return 90 + zone * 20 * -(-grams // 100)
    """, "-(-grams // 100)", "(grams // 100)", [250, 2], [100, 1])
# fmt: on
