def test_changes_that_were_held_in_doubt_are_told_under_their_own_date_and_title(alert, hook, save):
    short = {"title": "The 6 Best Trees", "k": 6, "complete": False}
    save("Ash,Beech,Cedar,Elm,Fir,Yew", 1, title="The 6 Best Trees", k=6)
    save("Ash,Beech,Cedar", 2, **short)
    alert("add", "trees", "--to", hook.target)
    alert("send")
    save("Ash,Beech,Cedar", 9, **short)
    save("Ash,Beech,Cedar", 10, title="The 3 Best Trees", k=3)
    alert("send")
    stale, update = hook.bodies
    assert "the page shows 3 of 6 items" in stale
    assert "2026-01-02 09:00 UTC: The 6 Best Trees" in update and "Yew left from 6" in update
