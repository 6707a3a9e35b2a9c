"""Write the table units.tsv with Pint, which is too slow to load for each page."""

import sys
from pathlib import Path

import pint

TABLE = Path(__file__).parents[1] / "topkcrawl/extraction/content/values/units.tsv"
# Base unit, then Pint's name of a unit, then how pages write it. Tons, gallons and pints are left
# out: their size depends on the country.
SPELLINGS = {
    "m": {
        "mm": "mm millimeter millimeters millimetre millimetres мм 毫米",
        "cm": "cm centimeter centimeters centimetre centimetres zentimeter см 厘米",
        "m": "m meter meters metre metres metern mètre mètres metro metros metri м метр метра "
        "метров 米 メートル",
        "km": "km kms kilometer kilometers kilometre kilometres kilometern kilomètres kilómetros "
        "quilômetros chilometri км километра километров 公里 千米",
        "inch": 'in inch inches ″ " zoll pouces pulgadas polegadas pollici дюйма дюймов',
        "foot": "ft foot feet ′",
        "yard": "yd yds yard yards",
        "mile": "mi mile miles",
        "nautical_mile": "nmi nauticalmile nauticalmiles",
        "light_year": "ly lightyear lightyears",
    },
    "m²": {
        "cm**2": "cm2",
        "m**2": "m2 sqm squaremeters squaremetres quadratmeter qm м2 平方米",
        "km**2": "km2 sqkm squarekm squarekilometers squarekilometres км2 平方公里",
        "foot**2": "ft2 sqft sqfeet squarefeet squarefoot",
        "mile**2": "mi2 sqmi sqmiles squaremile squaremiles",
        "hectare": "ha hectare hectares hektar hectáreas ettari га",
        "acre": "acre acres",
    },
    "m³": {
        "ml": "ml cc cm3 мл",
        "cl": "cl",
        "l": "l L liter liters litre litres litro litros litri л литра литров",
        "m**3": "m3 cubicmeters cubicmetres м3",
        "km**3": "km3 cubickm cubickilometers cubickilometres км3",
        "foot**3": "ft3 cuft cubicfeet",
        "mile**3": "mi3 cumi cubicmiles",
    },
    "kg": {
        "mg": "mg мг",
        "g": "g gram grams gramm grammes gramos gramas grammi г 克",
        "kg": "kg kgs kilo kilos kilogram kilograms kilogramm кг 公斤 千克",
        "tonne": "t tonne tonnes tonnen metricton metrictons toneladas tonnellate т тонн",
        "ounce": "oz ounce ounces",
        "pound": "lb lbs pound pounds",
    },
    "s": {
        "ms": "ms мс",
        "s": "s sec secs second seconds sekunden secondes segundos secondi сек секунд 秒",
        "minute": "min mins minute minutes minuten minutos minuti мин минут минуты 分钟",
        "hour": "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore ч час "
        "часа часов 小时 時間",
        "day": "day days tag tage jour jours día días dia dias giorno giorni день дня дней 天",
        "week": "week weeks woche wochen semaine semaines semana semanas settimane недели недель",
        "month": "month months monat monate mois mes mês meses mese mesi месяц месяца месяцев",
        "year": "yr yrs year years jahr jahre an ans año años ano anos anno anni лет",
    },
    "B": {
        "kB": "kb кб",
        "MB": "mb Mo мб",
        "GB": "gb Go гб",
        "TB": "tb To тб",
        "PB": "PB",
        "MiB": "mib",
        "GiB": "gib",
        "TiB": "tib",
    },
    "bit/s": {
        "kbit/s": "kbps kbit/s",
        "Mbit/s": "mbps mbit/s Mb/s мбит/с",
        "Gbit/s": "gbps gbit/s Gb/s гбит/с",
        "MB/s": "MB/s MBps",
        "GB/s": "GB/s GBps",
    },
    "m/s": {"m/s": "m/s м/с", "km/h": "km/h kph kmh kmph км/ч", "mph": "mph", "knot": "kn knots"},
    "W": {
        "W": "W w watt watts вт",
        "kW": "kw квт",
        "MW": "MW МВт",
        "GW": "gw гвт",
        "hp": "hp bhp horsepower",
        "metric_horsepower": "PS",
    },
    "Wh": {"Wh": "wh", "kWh": "kwh", "MWh": "MWh", "GWh": "gwh", "TWh": "twh"},
    "Ah": {"mAh": "mah мач", "Ah": "ah"},
    "Hz": {"Hz": "hz гц", "kHz": "khz кгц", "MHz": "mhz мгц", "GHz": "ghz ггц"},
    "°C": {"degC": "°C", "degF": "°F"},
}


def table() -> str:
    quantity = pint.UnitRegistry().Quantity
    rows = ["spelling\tbase unit\tfactor\toffset"]
    for base, units in SPELLINGS.items():
        for unit, spellings in units.items():
            zero, one = (quantity(number, unit).to(base).magnitude for number in (0, 1))
            rows += (
                f"{word}\t{base}\t{one - zero:.12g}\t{zero:.12g}" for word in spellings.split()
            )
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1] if sys.argv[1:] else TABLE).write_text(table(), "utf-8")
