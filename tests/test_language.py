"""N-gram models, packs, ARPA files and the `lm` command."""

import itertools
import math
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkread import InkreadError, Recognizer
from inkread.alphabet import Alphabet
from inkread.decoding.rescorers import word_networks
from inkread.demo import write
from inkread.language import building, ngrams
from inkread.language.arpa import read_arpa, write_arpa
from inkread.language.languages import NAMES, Languages, find_pack
from inkread.language.model import ROW, LanguageModel, score, start
from inkread.language.pack import Pack
from inkread.language.table import follow, pack_table, unpack_table
from inkread.language.tokens import END, SPECIAL_WORDS, START
from inkread.model_files import SHIPPED_MODELS

streams = st.lists(st.integers(0, 4), min_size=1, max_size=300).map(np.array)


def text(count=400):
    chance = random.Random(1)
    parts = (
        "the zorblat,a quenk,Mira,12 frobs",
        "sees,likes,paints",
        "the moon,a zorblat,blue frobs",
    )
    return [" ".join(chance.choice(part.split(",")) for part in parts) + "." for _ in range(count)]


def distributions(model, order):
    rows = np.array(list(itertools.product(range(model.symbols), repeat=order)))
    return rows, model.probabilities(rows).reshape(-1, model.symbols)


@given(streams, st.integers(1, 4), st.sampled_from([None, 3, 20]), st.sampled_from([-1, 0]))
def test_every_distribution_sums_to_one(stream, order, size, start):
    model = ngrams.estimate(stream, order, np.full(6, 1 / 6), start=start, size=size)
    assert distributions(model, order)[1].sum(axis=1) == pytest.approx(1)
    assert size is None or sum(map(len, model.levels[1:])) <= size


@given(streams, streams)
def test_a_mixture_sums_to_one_and_averages_known_ngrams(first, second):
    a, b = (ngrams.estimate(stream, 3, np.full(5, 0.2)) for stream in (first, second))
    mixed = ngrams.mix([(a, np.arange(5), 0.3), (b, np.arange(5), 0.7)], 5)
    assert distributions(mixed, 3)[1].sum(axis=1) == pytest.approx(1)
    rows = mixed.rows()[-1]
    assert mixed.probabilities(rows) == pytest.approx(
        0.3 * a.probabilities(rows) + 0.7 * b.probabilities(rows)
    )


@given(streams, st.sampled_from([None, 15]))
def test_the_packed_table_gives_the_models_probabilities(stream, size):
    model = ngrams.estimate(stream, 3, np.full(5, 0.2), size=size)
    table, (rows, expected) = pack_table(model), distributions(model, 3)
    found = []
    for row in rows.tolist():
        state = 0
        for symbol in row:
            probability, state = follow(table, 0, state, symbol)
        found.append(probability)
    assert found == pytest.approx(expected.ravel(), rel=0.12)
    unpacked = unpack_table(table)
    assert [r.tolist() for r in unpacked.rows()] == [r.tolist() for r in model.rows()]
    assert distributions(unpacked, 3)[1].sum(axis=1) == pytest.approx(1)


def test_kneser_ney_by_hand():
    # Symbol 1 is common but only ever follows 0; symbol 2 is rarer but follows 1 and 3.
    model = ngrams.estimate(np.array([0, 1, 0, 1, 0, 1, 2, 3, 2]), 2, np.full(4, 0.25))
    contexts, taken = np.array([1, 1, 2, 1]), np.array([0.7, 0.7, 1.1, 0.7])
    unigrams = (contexts - taken) / 5 + taken.sum() / 5 / 4
    assert model.levels[0].probability == pytest.approx(unigrams)
    assert model.probabilities(np.array([[0, 1]]))[0] == pytest.approx(
        (3 - 1.4) / 3 + 1.4 / 3 * unigrams[1]
    )


@pytest.mark.parametrize("code", NAMES)
def test_shipped_distributions_sum_to_one_within_rounding(code):
    from inkread.language.pack import CHARACTERS, WORDS

    data, chance = find_pack(code).data, random.Random(0)
    for section, histories in ((CHARACTERS, 30), (WORDS, 1)):
        table = int(data[section])
        for state in (chance.randrange(data[table]) for _ in range(histories)):
            total = sum(follow(data, table, state, symbol)[0] for symbol in range(data[table + 3]))
            assert total == pytest.approx(1, abs=0.04)


def test_shipped_models_fit_in_70_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED_MODELS.iterdir()) < 70e6


def test_kenlm_scores_our_arpa_file_as_we_do(tmp_path):
    kenlm = pytest.importorskip("kenlm", reason="KenLM is not installed; it needs a C++ compiler")
    contents = building.build(text(), building.Recipe(word_ngrams=40))
    (tmp_path / "m.arpa").write_text(write_arpa(contents))
    theirs, names = kenlm.Model(str(tmp_path / "m.arpa")), [*SPECIAL_WORDS, *contents.vocabulary]
    chance = random.Random(0)
    for _ in range(100):
        words = chance.choices(range(END + 1, len(names)), k=4)
        symbols = [START, *words, END]
        ours = sum(
            math.log10(contents.words.probabilities(np.array([symbols[:n]]))[0])
            for n in range(2, 7)
        )
        assert theirs.score(" ".join(names[word] for word in words)) == pytest.approx(
            ours, abs=1e-3
        )


def test_an_arpa_file_comes_back_unchanged(tmp_path):
    contents = building.build(text(), building.Recipe())
    (tmp_path / "m.arpa").write_text(write_arpa(contents))
    back, rows = read_arpa(tmp_path / "m.arpa"), contents.words.rows()[2][:, ::-1]
    assert back.vocabulary == contents.vocabulary
    assert back.words.probabilities(rows) == pytest.approx(
        contents.words.probabilities(rows), rel=1e-3, abs=1e-9
    )


@pytest.mark.parametrize(
    ("likely", "unlikely"),
    [
        ("bread and butter", "bread aud butter"),
        ("page 1274", "page 9274"),
        ("on the 21st of May", "on the 21sf of May"),
        ("MEETING NOTES", "MEETING NoTES"),
        ("we met in London", "we met in london"),
        ("Mr. Okonkwo said", "Mr. okonkwo said"),
    ],
)
def test_english_prefers(likely, unlikely):
    model = LanguageModel([find_pack("en")])
    assert model.log_probability(likely) > model.log_probability(unlikely) + 1


@pytest.mark.parametrize("tag", ["de", "de-AT", "DE_de", "de_DE.UTF-8", "German"])
def test_language_tags(tag):
    assert list(Languages(tag).packs) == ["de"]


def test_an_unknown_language_lists_the_known():
    with pytest.raises(InkreadError, match=r"'xx'.*da \(Danish\).*sv \(Swedish\)"):
        Recognizer("xx")


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("da", "jeg har ikke noget at sige til dig"),
        ("de", "wir treffen uns morgen am Bahnhof"),
        ("en", "we shall meet at the station"),
        ("es", "nos vemos mañana en la estación"),
        ("fi", "nähdään huomenna asemalla"),
        ("fr", "on se voit demain à la gare"),
        ("it", "ci vediamo domani alla stazione"),
        ("nl", "we zien elkaar morgen op het station"),
        ("no", "jeg har ikke noe å si til deg nå"),
        ("pl", "do zobaczenia jutro na dworcu"),
        ("pt", "até amanhã na estação de comboios"),
        ("sv", "vi ses i morgon på stationen"),
    ],
)
def test_auto_tells_the_language(code, line):
    assert Languages("auto").choose(line, None)[0] == code


@pytest.mark.parametrize("language", ["auto", ["en", "de"]])
def test_mixed_notes(language):
    lines = "das schöne Wetter für morgen\nand then the weather report"
    assert Recognizer(language).read(write(lines)).text == lines


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:-4], "damaged"),
        (lambda data: data[:900] + b"\1\2\3\4" + data[904:], "damaged"),
        (lambda data: data[:4] + b"\x09" + data[5:], "newer"),
        (lambda data: b"", "not a language pack"),
    ],
)
def test_a_bad_pack_is_refused(tmp_path, change, cause):
    data = Pack.of(building.build(text(), building.Recipe())).data.tobytes()
    (tmp_path / "bad.inklm").write_bytes(change(data))
    with pytest.raises(InkreadError, match=f"bad.inklm.*{cause}"):
        Recognizer(tmp_path / "bad.inklm")


def test_the_lm_command_builds_mixes_and_converts(command, tmp_path, note):
    (tmp_path / "own.txt").write_text("\n".join(text()))
    (tmp_path / "mixed.txt").write_text("Mira likes the zorblat.\nVi ses i morgon.")
    for line in (
        "build own.txt -o own.inklm",
        "mix own.inklm sv -o both.inklm",
        "to-arpa own.inklm -o own.arpa",
        "from-arpa own.arpa -o back.inklm",
    ):
        assert command("lm", *line.split()).returncode == 0
    own, swedish, both = (
        float(command("lm", "perplexity", pack, "mixed.txt").stdout.split()[1])
        for pack in ("own.inklm", "sv", "both.inklm")
    )
    assert both < min(own, swedish)
    result = command("read", note("n.json", "a quenk paints"), "-l", "back.inklm")
    assert result.stdout == "a quenk paints\n"


def test_a_pack_holds_any_script_and_no_alphabet_is_its_own():
    pack = Pack.of(building.build(["кошка спит на окне", "猫 は 寝る"] * 20, building.Recipe()))
    assert {"кошка", "猫"} <= set(pack.vocabulary())
    model = LanguageModel([pack])
    assert model.log_probability("кошка спит на") > model.log_probability("на спит кошка") + 2

    german = LanguageModel([find_pack("de")])
    scores = []
    for alphabet in (Alphabet(" abcdeiklnorüB"), Alphabet(" šüıBrkcenoildba")):
        mixture = german.compile(alphabet)
        labels = alphabet.encode("die Brücke")
        scores.append(score(mixture, start(mixture, alphabet), labels, True, np.empty(ROW)))
    assert scores[0] == pytest.approx(scores[1])


def test_a_pack_that_is_mixed_with_english_keeps_the_word_network(tmp_path):
    own, english = (building.build(lines, building.Recipe()) for lines in (text(), ["the moon"]))
    Pack.of(building.mix(own, replace(english, language="en"), 0.3)).save(tmp_path / "a.inklm")
    languages = Languages(tmp_path / "a.inklm")
    assert [each.serves(languages.tag(list(languages.packs))) for each in word_networks(NAMES)] == [
        True
    ]
    assert [find_pack(tag).language for tag in NAMES] == list(NAMES)
