check("a first-round majority", solve([["ash", "elm"], ["ash", "elm"], ["elm", "ash"]]), "ash")
check("a tie goes to the first name", solve([["elm"], ["ash"]]), "ash")
check("a second choice decides", solve([["ash"], ["ash"], ["elm"], ["elm"], ["oak", "elm"]]), "elm")
check("a third choice decides", solve([["ash"], ["ash"], ["elm"], ["elm"], ["oak", "yew", "elm"]]), "elm")
check("a fourth choice decides", solve([["ash"], ["ash"], ["elm"], ["elm"], ["oak", "yew", "fir", "elm"]]), "elm")

group("added")
check("a tie of six", solve([["oak"], ["yew"], ["fir"], ["box"], ["elm"], ["lime"]]), "box")
check("a tie between the first and last names", solve([["ash"], ["yew"]]), "ash")
