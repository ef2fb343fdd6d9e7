check("two people", share({"tea": 6}, "tea", 2), 3)
check("nobody", share({"tea": 6}, "tea", 0), "raises ValueError")
check("fewer than nobody", share({"tea": 6}, "tea", -1), "raises ValueError")
check("no such total", share({}, "tea", 1), "raises LookupError")
