"""A small landscape for each story, the same every time."""

from random import Random

HILLS = 3


def picture(seed: str) -> str:
    pick = Random(seed).randrange
    hue = pick(360)
    shapes = [
        f'<rect width="480" height="270" fill="hsl({hue},70%,86%)"/>',
        f'<circle cx="{pick(60, 420)}" cy="{pick(55, 100)}" r="{pick(24, 44)}" fill="#fffaf0"/>',
    ]
    for hill in range(HILLS):
        left, crest, dip, right = (120 + 42 * hill + pick(-45, 45) for _ in range(4))
        shapes.append(
            f'<path d="M0 {left}C160 {crest - 30} 320 {dip + 30} 480 {right}V270H0z" '
            f'fill="hsl({hue + 14 * hill},48%,{68 - 16 * hill}%)"/>'
        )
    size = 'width="480" height="270" viewBox="0 0 480 270"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(shapes)}</svg>'
