"""Made-up lines of what notes hold and edited prose lacks: lists, quantities, codes and programs.

Language packs learn from them which signs go together, and readers what such lines look like.
"""

from __future__ import annotations

import random
import re
import string
from collections.abc import Callable


def _forms(text: str) -> list[str]:
    return [form.strip() for form in re.split(r"\s+¦\s+|\n", text.strip())]


# ‹name› stands for one of that name's forms, # for a digit and ¤ for a word of the language.
_GRAMMAR = {
    "jotting": _forms("""
        ‹item› ¦ ‹item› ¦ ‹item› ¦ ‹link› ¦ ‹link› ¦ ‹figure› ¦ ‹figure› ¦ ‹sum› ¦ ‹reference›
        ‹code› ¦ ‹code› ¦ ‹code› ¦ ‹label› ¦ ‹label›"""),
    "item": _forms("‹bullet› ¤ ¤ ¦ ‹bullet› ‹Word› ¤ ¦ ‹bullet› ¤ ¦ ‹bullet› ‹Word›: ¤"),
    "bullet": _forms("""
        • ¦ • ¦ • ¦ • ¦ - ¦ - ¦ - ¦ - ¦ → ¦ → ¦ → ¦ * ¦ ⇒ ¦ ☐ ¦ ☐ ¦ ☑ ¦ ✓ ¦ + ¦ #. ¦ #. ¦ #) ¦ (#)
        ‹a›) ¦ (‹a›) ¦ #.#"""),
    "link": _forms("""
        ¤ → ¤ ¦ ¤ → ¤ ¦ ‹Word› → ‹Word› ¦ ¤ ⇒ ¤ ¦ ¤ ← ¤ ¦ ¤ ↔ ¤ ¦ ¤ ⇔ ¤ ¦ ¤ & ¤ ¦ ¤/¤ ¦ ¤ / ¤
        ¤: ¤ ¦ ¤ + ¤ ¦ ¤ = ¤ ¦ ¤ - ¤ ¦ ¤ ≠ ¤ ¦ [¤] ¦ (¤) ¦ "¤" ¦ ¤ ↑ ¦ ¤ ↓ ¦ ¤ ✓ ¦ ¤ (¤) ¦ ¤; ¤
        ¤, ¤, ... ¦ ¤ ‹short› ¤ ¦ ‹short› ¤"""),
    "short": _forms("""
        e.g. ¦ i.e. ¦ etc. ¦ vs ¦ vs. ¦ cf. ¦ w/ ¦ w/o ¦ approx. ¦ ex. ¦ Ex: ¦ def. ¦ Def: ¦ NB:
        s.t. ¦ wrt ¦ incl. ¦ max. ¦ min. ¦ no. ¦ TODO: ¦ Q: ¦ A: ¦ ‹caps›"""),
    "figure": _forms("""
        ‹quantity› ¦ ‹quantity› ¦ ¤ ‹quantity› ¦ ¤: ‹quantity› ¦ ‹a› = ‹quantity› ¦ ≈ ‹quantity›
        ‹number› ± ‹quantity› ¦ ‹n› × ‹quantity› ¦ ‹n›-‹quantity› ¦ ‹number› ¤ ¦ ¤ ‹number›
        ‹number› ¦ ‹number› ‹number› ‹number› ¦ ‹n›, ‹n›, ‹n› ¦ ‹money› ¦ ‹when› ¦ ‹when›
        ‹ordinal› ¤ ¦ ‹ordinal› ‹Word›"""),
    "quantity": _forms("‹number› ‹unit› ¦ ‹number›‹unit› ¦ ‹number›% ¦ ‹n›° ¦ ‹n› °C"),
    "unit": _forms("""
        m ¦ cm ¦ mm ¦ km ¦ µm ¦ nm ¦ g ¦ kg ¦ mg ¦ µg ¦ l ¦ ml ¦ s ¦ ms ¦ µs ¦ min ¦ h ¦ m/s ¦ km/h
        V ¦ mA ¦ W ¦ kW ¦ kWh ¦ Hz ¦ MHz ¦ N ¦ J ¦ K ¦ mol ¦ bit ¦ bytes ¦ kB ¦ MB ¦ GB ¦ px
        k"""),
    "number": _forms("""
        # ¦ # ¦ # ¦ ## ¦ ## ¦ ## ¦ ### ¦ #00 ¦ #### ¦ #.# ¦ 0.## ¦ ##.## ¦ #,# ¦ #,### ¦ -# ¦ -##
        ##### ¦ #/# ¦ 19## ¦ 20##"""),
    "n": _forms("# ¦ # ¦ 0 ¦ 1 ¦ 2 ¦ ## ¦ #0 ¦ ###"),
    "money": _forms("$## ¦ $##.## ¦ £## ¦ £#.## ¦ €## ¦ ## € ¦ ##,##€"),
    "when": _forms("""
        ##/##/#### ¦ ##/##/## ¦ #/## ¦ ##/## ¦ ##.##.#### ¦ ####-##-## ¦ ##:## ¦ #:## - #:## ¦ #am
        #pm"""),
    "ordinal": _forms("#th ¦ ##th ¦ ###th ¦ ###th ¦ 1st ¦ 2nd ¦ 3rd ¦ #1st ¦ #2nd ¦ #3rd"),
    "sum": _forms("""
        ‹term› ‹operator› ‹term› = ‹term› ¦ ‹term› = ‹term› ‹operator› ‹term› ¦ # + # = ##
        ‹term› ‹relation› ‹term› ¦ ‹term› ‹relation› ‹term› ¦ ‹term›‹relation›‹term› ¦ #+#=#
        ## + ## + # = ¦ ### + ### = ### ¦ (‹term› ‹operator› ‹term›) ¦ (‹term›, ‹term›)
        ‹a›(‹term›) = ‹term› ¦ [‹n›, ‹n›, ‹n›] ¦ {‹term›, ‹term›} ¦ ‹term›=‹term›+‹term›"""),
    "term": _forms("‹n› ¦ ‹n› ¦ ‹n› ¦ ‹a› ¦ ‹variable› ¦ ‹A›"),
    "operator": _forms("+ ¦ + ¦ + ¦ - ¦ - ¦ × ¦ x ¦ * ¦ / ¦ ^ ¦ %"),
    "relation": _forms("= ¦ = ¦ = ¦ = ¦ = ¦ < ¦ < ¦ > ¦ > ¦ ≤ ¦ ≥ ¦ ≠ ¦ ≈ ¦ → ¦ ←"),
    "reference": _forms("""
        ###-###-#### ¦ (###) ###-#### ¦ +## ### ###### ¦ #-###-‹caps›-‹caps› ¦ ¤@¤.com ¦ www.¤.com
        https://¤.org/¤ ¦ /¤/¤ ¦ ¤.‹extension› ¦ ¤.‹extension› ¦ § ‹n› ¦ §#.# ¦ p. ## ¦ ‹hash›‹n›
        ¤ #.## ¦ v#.# ¦ «¤» ¦ ¿‹Word›? ¦ ¡‹Word›! ¦ 0x##‹A›#"""),
    "extension": _forms("py ¦ js ¦ c ¦ h ¦ cpp ¦ java ¦ txt ¦ pdf ¦ json ¦ html ¦ md ¦ csv ¦ png"),
    "label": _forms("""
        ‹caps› ¦ ‹caps› ¤ ¦ ¤ ‹caps› ¦ ‹A›# ¦ ‹A›# ¦ ‹a›# ¦ ‹caps›## ¦ ‹Word› # ¦ ‹Word› ‹A›
        ‹Word› ‹Word› ¦ ‹name› ¦ ‹A›. ¦ ‹Word›:"""),
    "caps": _forms("‹A›‹A› ¦ ‹A›‹A›‹A› ¦ ‹A›‹A›‹A› ¦ ‹A›‹A›‹A›‹A›"),
    "code": _forms("""
        ‹statement› ¦ ‹statement›; ¦ ‹statement›; ¦ ‹statement› // ¤ ¦ // ¤ ¤ ¦ ‹hash› ¤ ¤ ¦ }
        if (‹test›) { ¦ if ‹test›: ¦ while (‹test›) ¦ } else { ¦ for ‹variable› in ‹value›:
        for (int i = 0; i < ‹value›; i++) { ¦ ‹type› ‹name›(‹type› ‹name›) { ¦ def ‹call›:
        class ‹Word›‹Word› { ¦ ‹type› ‹name›; ¦ ‹name›: ‹value› ¦ <¤> ¦ </¤> ¦ ¤ --¤ ¦ ¤ -‹a› ¤
        "¤": ‹value›, ¦ ‹Word›<‹Word›> ¦ ¤ | ¤ ¦ ‹test› && ‹test›"""),
    "statement": _forms("""
        ‹name› = ‹value› ¦ ‹name› = ‹value› ‹operator› ‹value› ¦ ‹type› ‹name› = ‹value› ¦ ‹call›
        ‹call› ¦ ‹name›.‹call› ¦ return ‹value› ¦ ‹name› += ‹value› ¦ ‹name›[‹index›] = ‹value›"""),
    "call": _forms("‹name›() ¦ ‹name›(‹value›) ¦ ‹name›(‹name›, ‹value›)"),
    "test": _forms("‹value› < ‹value› ¦ ‹value› > ‹value› ¦ ‹name› == ‹value› ¦ ‹name› != ‹value›"),
    "value": _forms("""
        ‹n› ¦ ‹n› ¦ ‹name› ¦ ‹name› ¦ ‹name›[‹index›] ¦ ‹name›.‹name› ¦ "¤" ¦ '‹a›' ¦ &‹name›
        *‹name› ¦ true ¦ false ¦ null"""),
    "index": _forms("i ¦ i ¦ j ¦ 0 ¦ # ¦ ¤ ¦ i+1 ¦ n-1"),
    "name": _forms("¤ ¦ ¤ ¦ ¤ ¦ ‹variable› ¦ ‹variable› ¦ ¤_¤ ¦ ¤‹Word›"),
    "variable": _forms("x ¦ x ¦ y ¦ z ¦ i ¦ j ¦ k ¦ n ¦ a ¦ b ¦ t"),
    "type": _forms("int ¦ int ¦ void ¦ char ¦ float ¦ bool ¦ String ¦ const ¦ let ¦ var ¦ static"),
    "a": list(string.ascii_lowercase),
    "A": list(string.ascii_uppercase),
}
_SLOT = re.compile("‹(\\w+)›|[#¤]")


def jotting(chance: random.Random, word: Callable[[], str], kind: str = "jotting") -> str:
    """A short line of that kind, such as `item`, `number` or `code`, around the given words."""

    def fill(slot: re.Match[str]) -> str:
        match slot[1] or slot[0]:
            case "#":
                return chance.choice(string.digits)
            case "hash":
                return "#"
            case "¤":
                return word()
            case "Word":
                return word().capitalize()
            case name:
                return jotting(chance, word, name)

    return _SLOT.sub(fill, chance.choice(_GRAMMAR[kind]))
