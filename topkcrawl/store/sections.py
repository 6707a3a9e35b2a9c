"""Keeps each of a page's lists with its own history when the page is rearranged.

A record's id comes from its section and from which list is the main one, and a site may change
either. So before a page's main list is saved, its stored lists take the ids that they now go by.
"""

from collections.abc import Sequence
from itertools import count

from topkcrawl.records import RankedList
from topkcrawl.store.likeness import do_most_names_agree, shared_names
from topkcrawl.store.models import Address
from topkcrawl.text import plain_words
from topkcrawl.urls import list_id, list_ids, section_keys


def arrange(records: Sequence[RankedList]) -> list[int]:
    """Gives each record's id to the stored list that it continues. The main record comes first.

    Returns the keys of the page's other stored lists.
    """
    main = records[0]
    addresses = list(Address.objects.filter(page=main.id).select_related("list__current"))
    if len(records) == 1 and not main.section and [a.pk for a in addresses] == [main.id]:
        return []  # the usual page, with one list
    if any(main.fetch_time < address.confirmed_at for address in addresses):
        return []  # a slower crawl, with an older copy of the page
    shown = {address: address.list.record for address in addresses}
    ids = _pair(shown, records)
    left = [address for address in addresses if address not in ids]
    for address in left:
        ids[address] = _free_id(address, shown[address], records, ids)
    _move({address: id_ for address, id_ in ids.items() if address.pk != id_})
    return [address.list.pk for address in left]


def _pair(shown: dict[Address, RankedList], records: Sequence[RankedList]) -> dict[Address, str]:
    """The id of the record that continues each list, if one does."""
    fits = [
        (fit, address, record.id)
        for address, old in shown.items()
        for record in records
        if (fit := _fit(old, record, has_its_id=address.pk == record.id))
    ]
    ids: dict[Address, str] = {}
    for _, address, id_ in sorted(fits, key=lambda each: each[0], reverse=True):
        if address not in ids and id_ not in ids.values():
            ids[address] = id_
    return ids


def _fit(old: RankedList, new: RankedList, *, has_its_id: bool) -> tuple[float, ...] | None:
    """How surely `new` continues `old`, as a key to sort by. None if it does not."""
    have_sections = bool(old.section and new.section)
    words = [plain_words(each.section or "") for each in (old, new)]
    is_same = have_sections and words[0] == words[1]
    is_alike = have_sections and section_keys([old.section]) == section_keys([new.section])
    agree = do_most_names_agree(old, new)
    if not (is_same or agree or (has_its_id and (is_alike or not have_sections))):
        return None
    return is_same, is_alike, agree, shared_names(old, new), has_its_id


def _free_id(
    address: Address, old: RankedList, records: Sequence[RankedList], ids: dict[Address, str]
) -> str:
    """An id for a list that no record continues: its own, or the one that its section would get."""
    taken = {record.id for record in records} | set(ids.values())
    if address.pk not in taken:
        return str(address.pk)
    taken |= set(Address.objects.filter(page=address.page).values_list("id", flat=True))
    main = records[0].section
    offers = (list_ids(address.url, [main, *[old.section] * times])[-1] for times in count(1))
    return next(id_ for id_ in offers if id_ not in taken)


def _move(ids: dict[Address, str]) -> None:
    moved = list(ids.items())
    Address.objects.filter(id__in=[address.pk for address in ids]).delete()
    for address, id_ in moved:
        address.pk = id_
        address.save()
        stored = address.list
        assert stored.current
        if address.page == list_id(stored.url):
            stored.current.record = stored.serialised(stored.record)
            stored.current.save(update_fields=["record"])
