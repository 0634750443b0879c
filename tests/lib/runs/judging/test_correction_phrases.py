import pytest

from abstract.runs.judging.correction_phrases import DOUBTFUL, NEITHER, PLAIN, classify

SAID = {
    PLAIN: [
        *("no, that is wrong; try again", "That's wrong.", "That’s not what I asked for", "No, use pnpm"),
        *("no, don't touch the tests", "Nope - I meant the staging one", "You forgot the changelog", "undo that"),
        *("wrong file", "Thanks, but you skipped step 3", "you edited the wrong branch", "this is completely wrong"),
        *("I told you to keep it short", "I said tabs, not spaces", "you shouldn't have pushed", "that isn't right"),
        *("Don't do that again", "I didn't ask for a refactor", "Sorry, but that is wrong", "no that's wrong"),
        *("Nein, das ist falsch.", "Ce n'est pas ce que j'ai demandé", "No, eso está mal", "Isso está errado"),
        *("Нет, это неправильно", "不对，应该用另一个文件", "違います。やり直して", "틀렸어요"),
    ],
    DOUBTFUL: [
        *("no dialog appeared", "hmm, I expected a table", "Actually make it blue", "the tests still fail", "no"),
        *("why did you delete it?", "use pnpm instead", "it doesn't work", "too long", "don't push yet"),
        *("Can you check if that is wrong?", "no, the other one", "stop the server", "Is that not what I asked?"),
        *("das passt so nicht", "plutôt en bleu", "en realidad quería otra cosa", "もう少し短くして", "bu yanlış oldu"),
        *("hii si sawa kabisa", "das ist nicht falsch", "es ist zu lang geworden", "Stop.", "👎"),
        *("bullets please", "remove the emojis", "can you put the ticket numbers in?", "sorry, make it shorter"),
        *("Sorry, wrong file, I meant b.py", "don't forget the docs", "I want a parser next", "oops, you left it out"),
        *('add a test for the "that is wrong" message', "explain this:\n```\nyou forgot x\n```", "[Image #1]"),
    ],
    NEITHER: [
        *("no worries", "No, thanks", "no problem, go on", "No, that's all", "oops, I meant the other file", "yes"),
        *("my bad, that is wrong in my notes", "commit and push", "1", "Looks good, thanks", "", "C", "approved"),
        *("/seed-odrer now", "Unknown skill: seed-odrer", "ok, let's do it"),
    ],
}


@pytest.mark.parametrize(("words", "verdict"), [(words, verdict) for verdict in SAID for words in SAID[verdict]])
def test_words_after_a_finished_run(words, verdict):
    assert classify(words, "Done.") == verdict


def test_a_pasted_review_that_finds_fault_is_left_for_the_model():
    review = "I read the draft.\n\nThe second quote. That is wrong.\n\n" + "It should name its source. " * 50

    assert classify(review, "Done.") == DOUBTFUL
    assert classify(f"That is wrong. See this:\n\n{review}", "Done.") == PLAIN


@pytest.mark.parametrize(
    ("reply", "words", "verdict"),
    [
        ("Shall I use SQLite?", "No, use Postgres", DOUBTFUL),
        ("Shall I push?\n\n1. Yes\n2. No", "no", DOUBTFUL),
        ("Shall I push?", "No, don't push", DOUBTFUL),
        ("Is this the right table?", "No, that's wrong", DOUBTFUL),
        ("Is this correct?", "that's not right", DOUBTFUL),
        ("Stimmt das so?", "Nein, das ist falsch", DOUBTFUL),
        ("Go on or stop?", "stop", DOUBTFUL),
        ("Shall I push?", "You forgot the changelog", PLAIN),
        ("Done. Anything else?", "No, that's wrong", PLAIN),
        ("See https://example.com/?q=1 for it.", "No, use Postgres", PLAIN),
    ],
)
def test_an_answer_to_the_runs_own_question_is_no_plain_correction(reply, words, verdict):
    assert classify(words, reply) == verdict


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("don't touch the lock file", PLAIN),
        ("I don't want that committed", PLAIN),
        ("don't forget the docs", DOUBTFUL),
        ("also add a test", DOUBTFUL),
        ("no need to look there", DOUBTFUL),
    ],
)
def test_words_that_broke_in(words, verdict):
    assert classify(words, "Shall I?", stopped=True) == verdict
