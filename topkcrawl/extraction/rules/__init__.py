"""How a user corrects a page's list: by naming items, by a saved rule, or by known instances.

`names` finds examples in a page, `like` picks their list, `learning` makes a rule of it with
`selectors`, and `applying` reads a page by a rule. Mends of entries use `names` and `selectors`.
"""
