"""Lists, and what each query should find among them on any database.

Run with a store's address, it fills that store and prints its answers.
"""

import json
import sys
from datetime import datetime

from tests.helpers.records import record
from tests.store.records import migrate_again_from, save_record
from topkcrawl.extraction.title import read_title

PUNE = ["Vaishali", "Café Goodluck", "Malaka Spice", "Shabree", "Paasha", "Le Plaisir"]
LISTS = {
    "pune25": ("6 Best Restaurants in Pune 2025", PUNE),
    "pune23": ("Top 3 Restaurants in Pune in 2023", ["Shreyas", "Vaishali", "Arthur's Theme"]),
    "pune": ("Top 3 Pune Restaurants", ["Cafe Good Luck", "Vaishali", "Sujata"]),
    "worst": ("The 3 Worst Restaurants in Pune", ["Soggy", "Burnt", "Cold"]),
    "cheap": ("3 Cheapest Restaurants in Pune", ["Katakirr", "Bedekar", "Appa"]),
    "mumbai": (
        "3 Best Restaurants in Mumbai 2025 | Pune Mirror",
        ["Trishna", "Masque", "Pune Restaurant"],
    ),
    "hotels": ("3 Best Hotels in Pune with Restaurants 2025", ["Conrad", "Oakwood", "Amanora"]),
    "hostels": ("3 Best Hostels in Lisbon", ["Home", "Yes!", "Goodmorning"]),
    "asia": ("The 3 Tallest Buildings in Asia", ["Burj Khalifa", "Merdeka 118", "Taipei 101"]),
    "world": ("3 Tallest Buildings in the World", ["Jeddah Tower", "Burj Khalifa (Dubai)", "Sky"]),
    "scifi": ("3 Best Sci-Fi Smartphones", ["Holo", "Comm", "Padd"]),
    "coins": ("Top 3 Cryptocurrencies", ["Bitcoin", "Ether", "Monero"]),
    "dubai": ("3 Best 5-Star Resorts in Dubai and Muscat", ["Atlantis", "Chedi", "Bustan"]),
    "paris": ("3 Best Museums in Paris", ["Louvre", "Orsay", "Rodin"]),
    "texas": ("3 Best Museums in Paris, Texas", ["Maxey House", "Valley", "Lamar"]),
    "newmexico": ("3 Best Hikes in New Mexico", ["Tent Rocks", "Wheeler", "La Luz"]),
    "films": ("The 3 Greatest Films of All Time", ["12 Angry Men", "Top Gun", "Godfather, The"]),
    "nineties": ("3 Best Movies of the 1990s", ["Heat", "Fargo", "Alien 3"]),
    "python": ("3 Best Books for Python", ["Fluent", "Crash", "Cookbook"]),
    "code": ("Top 3 Programming Languages", ["C", "C++", "C#"]),
    "sellers": ("3 Best-Selling Cars in Germany", ["Golf", "Tiguan", "Corsa"]),
    "munich": ("Die 3 besten Cafés in München", ["Frischhut", "Luitpold", "Jasmin"]),
    "madrid": ("Los 3 mejores hoteles de Madrid", ["Ritz", "Urso", "Orfila"]),
    "moscow": ("10 лучших ресторанов в Москве", ["Пушкинъ", "Белуга", "Север"]),
    "tokyo": ("東京のラーメン トップ3", ["一蘭", "蔦", "風雲児"]),
    "beijing": ("北京十大餐厅", ["全聚德", "大董", "四季民福"]),
    "delhi": ("दिल्ली के टॉप 3 होटल", ["ताज", "ओबेरॉय", "लीला"]),
}
BEST_IN_PUNE = ["pune25", "pune", "pune23"]
ANSWERS = {
    "top 5 restaurants in Pune 2025": ["pune25", "pune"],
    "best restaurants in Pune": BEST_IN_PUNE,
    "TOP RESTAURANT PUNÉ": BEST_IN_PUNE,
    "top five resturants in pnue": BEST_IN_PUNE,
    "Pune's best restraunts": BEST_IN_PUNE,
    "best restaurants in Poona": BEST_IN_PUNE,
    "restaurants in Pune": [*BEST_IN_PUNE, "cheap", "worst"],
    "best restaurants in India 2025": ["pune25", "mumbai", "pune"],
    "best restaurants in Indai 2023": ["pune23", "pune"],
    "hotels in Maharashtra": ["hotels"],
    "worst restaurants in Pune": ["worst"],
    "cheap restaurants in Asia": ["cheap"],
    "top 1 restaurant in Mumbai": ["mumbai"],
    "museums in Lisbon or Paris": ["paris"],
    "scifi phone": ["scifi"],
    "cryptocurrency": ["coins"],
    "5 star resorts in Oman": ["dubai"],
    "restaurants in Nagpur": [],
    "hotels in Lisbon": [],
    "hotels in Mumbai": [],
    "top 2 buildings in Asia": ["asia"],
    "best buildings in Asia": [],
    "tallest buildings": ["world", "asia"],
    "tallest building in the world": ["world"],
    "world's tallest buildings": ["world"],
    "museums in Paris": ["paris"],
    "museums in Paris, TX": ["texas"],
    "museums in the USA": ["texas"],
    "hikes in Mexico": [],
    "hikes in new mexico": ["newmexico"],
    "best movies of all time": ["films", "nineties"],
    "90s films": ["nineties"],
    "python": ["python"],
    "best selling cars": ["sellers"],
    "best cars": [],
    "cafes in Munich": ["munich"],
    "die besten Cafés in Deutschland": ["munich"],
    "mejor hotel en España": ["madrid"],
    "лучшие рестораны Москвы": ["moscow"],
    "東京ラーメン": ["tokyo"],
    "北京餐厅": ["beijing"],
    "दिल्ली होटल": ["delhi"],
    "Burj Khalifa": ["world", "asia"],
    "burj kalifa": ["world", "asia"],
    "khalifa": ["world", "asia"],
    "Khalifa Tower": [],
    "12 Angry Men": ["films"],
    "Top Gun": ["films"],
    "The Godfather (1972)": ["films"],
    "cafe goodluck": ["pune25", "pune"],
    "Trishna in Mumbai": ["mumbai"],
    "Trishna in Pune": [],
    "c++": ["code"],
    "белуга": ["moscow"],
    "全聚德": ["beijing"],
    '"hikes" (new mexico*': ["newmexico"],
    "hikes OR NOT museums": [],
    "'; DROP TABLE store_version; -- %s \\ & | ! :* \x00": [],
    "top 10": [],
    "the": [],
    "zzyzzx": [],
    "": [],
}


def titled(title, names, site="example"):
    read = read_title(title)
    fields = ("k", "concept", "criterion", "time", "location", "language")
    stated = {field: getattr(read, field) for field in fields}
    return record(names, title=title, url=f"https://{site}.test/", **stated)


def fill():
    for site, (title, names) in LISTS.items():
        save_record(titled(title, names, site))


def found(query, **options):
    from topkcrawl.search.matching import search

    return [hit.record["url"][len("https://") : -len(".test/")] for hit in search(query, **options)]


def lifecycle():
    """What finds a list when it is new, changed and deleted, and after an upgrade from 0001."""
    from django.db import connection

    from topkcrawl.store.doubts import DOUBT_LASTS

    # More terms than a tsvector holds.
    huge = [" ".join(map(str, range(start, start + 45))) for start in range(0, 45_000, 45)]
    save_record(titled("Top 2 Trees", ["Oak", "Elm"], "trees"))
    steps = [found("elm")]
    shrubs = titled("Top 2 Shrubs", ["Oak", "Box", *huge], "trees")
    save_record(shrubs)  # so unlike the last that the store doubts it, until it has lasted
    later = datetime.fromisoformat(shrubs["fetched_at"]) + DOUBT_LASTS
    stored = save_record(shrubs | {"fetched_at": later.isoformat()})
    steps += [found("elm"), found("trees"), found("shrubs")]
    migrate_again_from("0001")
    steps += [found("box")]
    stored.delete()
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM store_search_items")
        return [*steps, found("shrubs"), cursor.fetchone()[0]]


LIFECYCLE = [["trees"], [], [], ["trees"], ["trees"], [], 0]

if __name__ == "__main__":
    from topkcrawl.store.database import open_store

    open_store(sys.argv[1])
    steps = lifecycle()
    fill()
    print(json.dumps({"lifecycle": steps, "answers": {query: found(query) for query in ANSWERS}}))
