import re
import sys

import pytest
from support import marked, real_corpus, surfaces

from hardsplit import Corpus, HardsplitError
from hardsplit.perturbations import perturb_corpus, perturbation_method
from hardsplit.perturbations.origins import NO_HOME, origin_variants
from hardsplit.perturbations.switching.drawing import main_script
from hardsplit.perturbations.switching.other_pools import organisation_pool, place_pool
from hardsplit.perturbations.switching.person_pools import country_pool

SEEDS = pytest.mark.parametrize("seed", range(8))


def switched(text, seed=0, **options):
    method = perturbation_method("entity-switch", options)
    return [
        name for name, _ in surfaces(perturb_corpus(Corpus([marked(text)]), method, seed).corpus)
    ]


def persons(*names, **options):
    return switched(" , ".join(f"[{name}|PER]" for name in names), **options)


@SEEDS
def test_a_person_keeps_one_identity(seed):
    bare, full, given, loud, initial, quiet = persons(
        "Whitlock", "Maria Whitlock", "Maria", "WHITLOCK", "M. Whitlock", "maria", seed=seed
    )
    assert (full, loud, quiet) == (f"{given} {bare}", bare.upper(), given.lower())
    assert initial == f"{given[0]}. {bare}"
    assert {given, bare}.isdisjoint({"Maria", "Whitlock"})


@SEEDS
def test_two_people_never_merge_and_a_family_stays_one(seed):
    family = persons("John Oakes", "Kate Oakes", "J. Oakes", "K. Oakes", "L. Oakes", seed=seed)
    assert len(set(family)) == 5
    assert len({name.split()[-1] for name in family}) == 1
    crowd = [f"Name{a}{b}" for a in "abcdefghijklmnopqrst" for b in "abcdefghij"]
    assert len(set(persons(*crowd, seed=seed, origin="VN"))) == 200


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("Nils van der Orlune", r"N van der N"),
        ("Dr Tavi Orlune Jr.", r"Dr N N Jr\."),
        ("Jean-Paul Orlune's", r"N-N N's"),
        ("A.J. O'Neil", r"[A-Z]\.[A-Z]\. N"),
        ("Orlune , Tavi", r"N , N"),
        ("Omar al-Velmori", r"N al-N"),
        ("@tavi_99", r"@[a-z]+_99"),
    ],
)
def test_the_form_is_kept(name, form):
    (new,) = persons(name, origin="VN")
    assert re.fullmatch(form.replace("N", "[A-Z][a-z]+"), new)
    assert not re.search("Orlune|Tavi|Neil|Velmori", new, re.IGNORECASE)


@SEEDS
def test_gender_and_role_are_kept_where_they_show(seed):
    pool = country_pool("ID", "LATIN")
    text = "[Maria|PER] , [John Oakes|PER] , Mrs [Tavi Orlune|PER] , Mr [Thomas|PER]"
    woman, man, titled, surname = switched(text, seed, origin="Indonesia")
    assert {woman, titled.split()[0]} <= set(pool.female)
    assert man.split()[0] in pool.male
    assert {surname, man.split()[1]} <= set(pool.surnames)


@SEEDS
def test_with_several_origins_each_person_has_one(seed):
    given, surname = persons("Tavi Orlune", origin="VN,FI", seed=seed)[0].split()
    pools = [country_pool(code, "LATIN") for code in ("VN", "FI")]
    assert any(given in pool.given("") and surname in pool.surnames for pool in pools)


def test_the_blogs_variant_drops_in_any_given_name():
    names = persons(*["Tavi Orlune"] * 20, coherent=False, origin="PH")
    assert len(set(names)) > 10
    assert set(names) <= set(country_pool("PH", "LATIN").given(""))


@pytest.mark.parametrize("code", ["ID", "PH", "IN", "US", "VN", "RU", "TZ", "KE", "CN"])
def test_pools_have_no_initials_titles_or_other_scripts(code):
    pool = country_pool(code, "LATIN")
    names = {*pool.given(""), *pool.surnames}
    assert names.isdisjoint({"Mj", "Md", "Jr", "Mr", "Mrs", "Mohd", "Sk"})
    assert all(name.isalpha() and main_script(name) == "LATIN" for name in names)


def test_names_are_in_the_corpuss_script():
    assert main_script(persons("Иван Петров", origin="RU")) == "CYRILLIC"
    with pytest.raises(HardsplitError, match=r"too few names from VN.*Cyrillic"):
        persons("Иван Петров", origin="VN")


@pytest.mark.parametrize(("origin", "near"), [("Indonezia", r"ID \(Indonesia\)"), ("PK", "PH")])
def test_an_unknown_country_lists_near_ones(origin, near):
    with pytest.raises(HardsplitError, match=f"unknown origin '{origin}'.*{near}"):
        persons("Tavi", origin=origin)


@pytest.mark.parametrize("label", ["PER", "PERSON", "person"])
def test_the_person_label_is_found(label):
    assert switched(f"[Tavi|{label}] [Drassk|LOC]")[0] != "Tavi"


def test_an_unusual_person_label_is_asked_for():
    with pytest.raises(HardsplitError, match="labels=LABEL:person"):
        switched("[Tavi|HUMAN]")
    assert switched("[Tavi|HUMAN]", labels="HUMAN:person") != ["Tavi"]


def test_places_and_organisations_are_switched_coherently():
    text = "[Velmora|LOC] [VELMORA|LOC] [Drassk|LOC] [Quillco|ORG] [Tavi|PER]"
    town, loud, other, company, person = switched(text, labels="LOC,ORG", origin="ID")
    assert (loud, person) == (town.upper(), "Tavi")
    assert town != other
    assert tuple(town.split()) in place_pool("ID", "LATIN")
    assert tuple(company.split()) in organisation_pool("ID", "LATIN")


def test_users_lists_serve_any_label(tmp_path):
    (tmp_path / "ships.txt").write_bytes("\ufeffThe Gannet\r\n\r\n".encode())
    (tmp_path / "people.txt").write_text("Ysolde Brack\n")
    lists = f"SHIP:{tmp_path / 'ships.txt'},PER:{tmp_path / 'people.txt'}"
    found = switched("[Tern|SHIP] [Tavi Orlune|PER] [Orlune|PER]", lists=lists)
    assert found == ["The Gannet", "Ysolde Brack", "Brack"]
    with pytest.raises(HardsplitError, match="longer list"):
        switched("[Tern|SHIP] [Auk|SHIP] [Tavi|PER]", lists=lists)


def test_the_corpuss_own_origin_is_found():
    corpus = Corpus([marked("[Jukka Virtanen|PER] [Mikko Korhonen|PER] [Päivi Nieminen|PER]")])
    variants, home = origin_variants(perturbation_method("entity-switch", {}), corpus)
    assert (list(variants), home) == (["ID", "PH", "FI"], "FI")


def test_wnut17s_persons_are_switched_on_its_own_tokens():
    corpus = real_corpus("wnut17").select(real_corpus("wnut17").standard["test"])
    done = perturb_corpus(corpus, perturbation_method("entity-switch", {}), 0)
    assert done.changed_mentions["person"] > 0.95 * sum(
        label == "person" for _, label in surfaces(corpus)
    )
    assert done.corpus.lengths.tolist() == corpus.lengths.tolist()


def test_pronouns_and_roles_stay_beside_a_name():
    name, *others = switched("[Tavi Orlune|PER] said [he|PER] met [the minister|PER]")
    assert others == ["he", "the minister"]
    assert re.fullmatch(r"(?!Tavi)[A-Z]\w+ (?!Orlune)[A-Z]\w+", name)


@pytest.mark.parametrize(
    ("mention", "form"),
    [
        ("He", "He"),
        ("The President", "The President"),
        ("protesters", "protesters"),
        ("her younger brother", "her younger brother"),
        ("the French envoy", "the French envoy"),
        ("the Duke of Velmora", "the Duke of Velmora"),
        ("Prime Minister Mirel Dovask", "Prime Minister N N"),
        ("Lieutenant Colonel Dovask", "Lieutenant Colonel N"),
        ("the late Mirel Dovask", "the late N N"),
        ("Dovask 's mother", "N 's mother"),
        ("Mirel Dovask , a baker", "N N , a baker"),
        ("Mirel King", "N N"),
        ("Will", "N"),
    ],
)
def test_only_the_names_in_a_mention_change(mention, form):
    new = persons(mention, "Tavi Orlune", origin="VN")[0]
    assert re.fullmatch(re.sub(r"\bN\b", "[A-Z][a-z]+", form), new)
    assert not re.search(r"\b(Mirel|Dovask|King|Will)\b", new)


def test_names_in_lower_case_are_still_names():
    assert not {"tavi", "orlune"} & set(persons("tavi orlune")[0].split())
    assert persons("maria orlune", "she")[0] != "maria orlune"


def test_a_description_of_a_place_stays():
    text = "[the town|LOC] , [it|LOC] , [the Velmoras|LOC] , [US|LOC]"
    town, it, *names = switched(text, labels="LOC", origin="ID")
    assert (town, it) == ("the town", "it")
    assert not {"the Velmoras", "US"} & set(names)


@pytest.mark.parametrize(
    ("names", "lang"),
    [
        ("it was [Quorl Orlune|PER] and [Drassk Dovask|PER]", "en"),
        ("[John Smith|PER] alisema kwamba [Michael Johnson|PER] atakuja", "en"),
        ("[John Smith|PER] [Michael Johnson|PER]", "sw"),
    ],
)
def test_nothing_is_compared_without_a_clear_home(names, lang):
    corpus = Corpus([marked(names)], lang)
    assert origin_variants(perturbation_method("entity-switch", {}), corpus) == ({}, NO_HOME)
    assert origin_variants(perturbation_method("entity-switch", {"home": "TZ"}), corpus)[1] == "TZ"


def test_english_text_can_have_an_english_speaking_home():
    corpus = Corpus([marked("it was [John Smith|PER] and [Michael Johnson|PER]")])
    assert origin_variants(perturbation_method("entity-switch", {}), corpus)[1] == "US"


def test_chinese_names_keep_a_token_for_each_character_and_get_no_spaces():
    corpus = Corpus([marked("[塔 维 洛|PER] 来 了 [塔 维 洛|PER]", spaces=bytes(8))], "zh")
    (new,) = perturb_corpus(
        corpus, perturbation_method("entity-switch", {"origin": "CN"}), 0
    ).corpus
    first, second = new.text().split("来了")
    assert first == second != "塔维洛"
    assert first[0] in country_pool("CN", "CJK").surnames
    assert new.words == tuple(new.text())


def test_places_without_the_extra_name_it(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setitem(sys.modules, "faker", None)
    with pytest.raises(HardsplitError, match=r"hardsplit\[places\]"):
        organisation_pool("ID", "LATIN")
