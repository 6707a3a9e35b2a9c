import pytest

TOWERS = {
    "Burj Khalifa": (828, "Dubai"),
    "Merdeka 118": (679, "Kuala Lumpur"),
    "Shanghai Tower": (632, "Shanghai"),
    "Abraj Al Bait": (601, "Mecca"),
    "Ping An Finance Centre": (599, "Shenzhen"),
}


@pytest.fixture
def towers():
    title = "The 5 Tallest Buildings in the World"
    rows = "".join(
        f"<tr><td>{rank}<td>{name}<td>{height} m<td>{city}"
        for rank, (name, (height, city)) in enumerate(TOWERS.items(), 1)
    )
    table = f"<table><tr><th>Rank<th>Name<th>Height<th>City{rows}</table>"
    return f"<!DOCTYPE html><html lang=en><title>{title}</title><main><h1>{title}</h1>{table}"
