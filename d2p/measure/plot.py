"""Problems proved against time as an SVG picture, for pages that run no script.

Plotly would need a browser to export one.
"""

import math
from collections.abc import Mapping, Sequence
from html import escape

from d2p.measure.results import COLOURS, Record, proved, time_curve

_WIDTH, _HEIGHT = 760, 420
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 600, 40, 370


def curves_as_svg(results: Mapping[str, Sequence[Record]], title: str) -> str:
    ranked = sorted(results, key=lambda label: -len(proved(results[label])))
    curves = {label: time_curve(results[label]) for label in ranked}
    times = [math.log10(seconds) for curve in curves.values() for seconds in curve[0]]
    first = math.floor(min(times))
    last = max(*times, first + 1)
    most = max(1, len(proved(results[ranked[0]])))
    gap = next(n * 10**power for power in range(9) for n in (1, 2, 5) if most <= 8 * n * 10**power)
    top = gap * math.ceil(most / gap)

    def x(power: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (power - first) / (last - first), 1)

    def y(count: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * count / top, 1)

    parts = ['<rect width="100%" height="100%" fill="white"/>', _text(_LEFT, 22, title, "start")]
    for power in range(first, math.floor(last) + 1):
        parts += [_path(f"M{x(power)} {_TOP}V{_BOTTOM}"), _text(x(power), _BOTTOM + 18, f"{10.0**power:g}")]
    for count in range(0, top + 1, gap):
        parts += [_path(f"M{_LEFT} {y(count)}H{_RIGHT}"), _text(_LEFT - 8, y(count) + 4, f"{count:,}", "end")]
    parts.append(_text((_LEFT + _RIGHT) / 2, _HEIGHT - 10, "seconds for each problem"))
    parts.append(f'<g transform="rotate(-90)">{_text(-(_TOP + _BOTTOM) / 2, 16, "problems proved")}</g>')
    for place, (label, (seconds, counts, _)) in enumerate(curves.items()):
        dashes, colour = divmod(list(results).index(label), len(COLOURS))
        heights = {x(math.log10(time)): y(count) for time, count in zip(seconds, counts, strict=True)}
        steps = "".join(f"H{across}V{up}" for across, up in heights.items())
        key = _TOP + 10 + 22 * place
        course = f"M{min(heights)} {_BOTTOM}{steps}M{_RIGHT + 14} {key}h24"
        parts.append(_path(course, COLOURS[colour], 2, 5 * dashes))
        parts.append(_text(_RIGHT + 44, key + 4, f"{label} {counts[-1]:,}", "start"))
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}"'
    return "\n".join([f'<svg {frame} font-family="sans-serif" font-size="13">', *parts, "</svg>\n"])


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _path(course: str, colour: str = "#ddd", width: int = 1, dash: int = 0) -> str:
    return (
        f'<path d="{course}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dash}"/>'
    )
