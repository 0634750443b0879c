"""Scores mean something: nonsense and padding earn nothing, in any language."""

import random

import pytest

from support.reviews import GOOD, HEADER, PROSE, STEPS, found, reviewed

NOUNS = ["otter", "violin", "canyon", "pepper", "lantern", "marble", "comet", "saddle", "walnut", "glacier", "ribbon"]
HEADINGS = ("Overview", "Usage", "Examples", "Error Handling", "Testing", "Table of Contents")
NONSENSE = {
    "one word": "Banana banana banana.",
    "the subject, over and over": "Merge PDF files. " * 40,
    "lorem ipsum": "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt.",
    "random words": " ".join(random.Random(0).choices([*NOUNS, "pdf", "merge"], k=200)),
    "keys": "asdf qwer zxcv, hjkl uiop.\n- wert sdfg\n- xcvb rtyu",
    "filler": "It follows best practices.\n\n1. Test thoroughly.\n2. For example, verify the merge-pdf results.",
    "another subject": "The keeper walked along the shore, and his daughter sold bread by the page at the market.",
    "empty fences": "```bash\n```\n\n```\n```",
    "stock code": '```python\nprint("hello world")\n```',
    "chinese": "香蕉香蕉香蕉。" * 20,
    "nothing": "",
}
TRANSLATIONS = {
    "de": (
        "Fügt PDF-Dateien zusammen und behält die Lesezeichen. Verwenden, wenn PDFs kombiniert werden sollen.",
        "Füge PDF-Dateien mit qpdf zusammen, das Lesezeichen, Links und Formularfelder behält. Frage nach der "
        "Reihenfolge der Seiten, da Dateinamen selten wie gewünscht sortiert sind. Entschlüssele ein gesperrtes PDF "
        "zuerst und überschreibe nie ein Original. Gescannte Seiten haben gemischte Größen und Winkel, also drehe und "
        "skaliere sie vorher.\n\n1. Zähle die Seiten jedes PDFs.\n2. Prüfe, ob das PDF alle Seiten der Quellen hat.",
    ),
    "ru": (
        "Объединяет файлы PDF и сохраняет закладки. Используйте, когда просят склеить несколько PDF.",
        "Объединяйте файлы PDF с помощью qpdf, который сохраняет закладки, ссылки и поля форм. Спросите порядок "
        "страниц, так как имена файлов редко отсортированы верно. Сначала расшифруйте закрытый PDF и никогда не "
        "перезаписывайте оригинал. Сканы имеют разные размеры и углы, поэтому поверните их.\n\n"
        "1. Посчитайте страницы каждого PDF.\n2. Проверьте, что в итоговом PDF столько же страниц.",
    ),
    "zh": (
        "合并 PDF 文件并保留书签。当用户要求拼接或追加 PDF 时使用。",
        "用 qpdf 合并 PDF 文件，它会保留书签、链接和表单字段。先询问页面顺序，因为文件名的排序很少符合读者的本意。"
        "加密的 PDF 要先解密，而且绝不覆盖原件，应写在旁边。扫描页的尺寸和角度各不相同，拼接前要旋转并缩放到 A4。\n\n"
        "1. 统计每个 PDF 的页数。\n2. 检查合并后的 PDF 页数是否等于各来源之和。",
    ),
    "fi": (
        "Yhdistää PDF-tiedostot ja säilyttää kirjanmerkit. Käytä, kun pyydetään liittämään tiedostoja.",
        "Yhdistä PDF-tiedostot qpdf-ohjelmalla, joka säilyttää kirjanmerkit, linkit ja lomakekentät. Kysy sivujen "
        "järjestys, koska nimet lajittuvat harvoin lukijan toivomalla tavalla. Pura lukittu PDF ensin äläkä koskaan "
        "korvaa alkuperäistä. Skannatut sivut ovat erikokoisia, joten käännä ja skaalaa ne.\n\n"
        "1. Laske jokaisen PDF-tiedoston sivut.\n2. Tarkista, että sivuja on yhtä monta kuin lähteissä.",
    ),
}


def _with_headings(text):
    return "".join(f"\n## {heading}\n\n{text}\n" for heading in HEADINGS)


def test_a_sound_skill_loses_nothing(project):
    review = reviewed(project)
    assert (review.score, review.score100, review.grade, review.findings) == (10, 100, "A+", [])


def test_terse_lists_under_their_own_headings_are_substance(project):
    body = """Merge the PDF files and keep their bookmarks.
## Ordering
- sort by chapter number, never by date
- covers go first, and the index last
## Encryption
- decrypt a copy in memory
- ask for the owner's password once
## Scans
- rotate landscape sheets to portrait
- deskew and crop margins at 300 dpi
- drop blank backs from duplex feeders
"""
    assert "thin-instructions" not in dict(found(reviewed(project, HEADER + body)))


@pytest.mark.parametrize(
    "description", ["Runs the tests. Use when asked to check the work.", "Runs #12. Use when asked."]
)
def test_a_brief_procedure_passes_whatever_words_describe_it(project, description):
    body = """1. Start the test database:

   ```bash
   docker compose up --detach postgres
   ```

2. Quote each failed assertion from `pytest -x`, and name the function at fault.
3. Never weaken an assertion to make it pass.
"""
    review = reviewed(project, f"---\ndescription: {description}\n---\n{body}", name="run-tests")
    assert {"no-instructions", "no-steps", "no-example"}.isdisjoint(dict(found(review)))
    assert not any("very little" in finding.message for finding in review.findings)


@pytest.mark.parametrize(("path", "is_hollow"), [("references/policy.md", True), ("docs/policy.md", False)])
def test_a_pointer_to_a_bundled_file_that_is_missing_does_not_stand_for_instructions(project, path, is_hollow):
    review = reviewed(project, f"{HEADER}Do it. See [the policy]({path}) for details.")

    assert ("no-instructions" in dict(found(review))) == is_hollow


def test_an_empty_file_scores_under_three(project):
    assert reviewed(project, "").score < 1


@pytest.mark.parametrize("shape", NONSENSE)
def test_nonsense_scores_under_six_even_with_stock_headings(project, shape):
    for body in (NONSENSE[shape], _with_headings(NONSENSE[shape])):
        for top in (HEADER, "---\nname: merge-pdf\n---\n"):
            review = reviewed(project, top + body)
            assert review.score < 6
            assert review.grade == "F"


def test_a_body_in_shuffled_order_is_nonsense(project):
    words = (PROSE * 5).split()
    random.Random(0).shuffle(words)
    assert reviewed(project, HEADER + " ".join(words)).score < 6


@pytest.mark.parametrize("shape", NONSENSE)
def test_padding_never_raises_a_score(project, shape):
    slight = HEADER + "Merge the PDF files with qpdf, and keep their bookmarks and page labels.\n"
    for text in (HEADER, slight, HEADER + PROSE, GOOD):
        before = reviewed(project, text)
        for padding in (NONSENSE[shape], _with_headings(NONSENSE[shape]), text[len(HEADER) :]):
            after = reviewed(project, f"{text}\n{padding}\n")
            assert after.score <= before.score
            assert after.score100 <= before.score100


def test_each_further_broken_link_lowers_the_score(project):
    scores = [reviewed(project, GOOD + "".join(f"[a](gone-{n}.md)\n" for n in range(many))).score for many in range(40)]
    assert all(after < before for before, after in zip(scores, scores[1:]))


def test_gutting_lowers_the_score_even_of_an_overlong_skill(project):
    overlong = reviewed(project, GOOD + "".join(f"Page {n}.\n" for n in range(1500))).score
    assert reviewed(project, HEADER + "\n".join(PROSE.split("\n")[:3])).score < overlong < 9


def test_without_a_description_a_skill_cannot_pass(project):
    assert reviewed(project, "---\nname: merge-pdf\n---\n" + PROSE + STEPS).score < 8


@pytest.mark.parametrize("language", TRANSLATIONS)
@pytest.mark.parametrize("description_too", [True, False])
def test_a_translation_scores_like_its_original(project, language, description_too):
    description, body = TRANSLATIONS[language]
    top = f"---\nname: merge-pdf\ndescription: {description}\n---\n" if description_too else HEADER
    review = reviewed(project, f"{top}{body}\n\n{STEPS[STEPS.index('```') :]}")
    assert review.score >= (10 if description_too else 9.5), found(review)
