"""Word lists. A cue list only ever earns credit, and a language without one loses no points for it."""

from __future__ import annotations


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _in_order(text: str) -> tuple[str, ...]:
    return tuple(word.replace("_", " ") for word in text.split())


ENGLISH = word_set("""
a about after all also an and any are as at be because been before being between both but by can could do does don each
either every for from has have how if in instead into is it its just may might more most must never no not of on once
one only or other our out over per same should so some such than that the their them then there these they this those
through to under unless until up us very via was we were what when where whether which while who why will with within
without would you your always
""")
FUNCTION_WORDS = {
    "en": ENGLISH,
    "de": word_set(
        "der die das und ist nicht mit von für ein eine einen einer den dem des zu auf wenn oder aus im sie"
    ),
    "es": word_set("el la los las de del que en y con para por una un se al cuando como su es si este esta"),
    "fr": word_set("le la les des du de et est pour dans une un avec sur au aux pas que qui ou si ce cette ne"),
    "id": word_set("dan yang untuk dengan dari ini itu ke di jika atau pada saat tidak"),
    "it": word_set("il lo gli le di della che e con una un del non quando se nel questa dei"),
    "nl": word_set("de het een en van voor met niet op als te dat deze naar wanneer"),
    "pt": word_set("o os de da dos das que em e com para por uma um ao quando não na se ou"),
    "tr": word_set("ve bir bu için ile veya olarak gibi her daha önce sonra değil"),
    "other": word_set(
        "och att som det og til av på ja ei tai että kun na nie się ng ang mga sa kwa ya wa az és và của"
    ),
}
# Words that could be said of any task, so that text made of them teaches nothing.
STOCK = word_set("""
able above according accurate achieve action add additional additionally adhere advanced agent apply approach
appropriate appropriately area aspect assist attention available bar based basic baz behave behavior behaviour below
benefit best better care careful carefully carry case certain check circumstance clarity claude clear clearly common
complete comprehensive conclusion confirm consider consideration consistent consistently contain content context correct
correctly cover create critical crucial data demonstrate depend describe description designed desired detail detailed
different document documentation done double during easy echo edge effective effectively efficient efficiently effort
enable ensure error essential everything example excellence execute expect expected explain feature feel filler final
finally find first follow following foo free fully furthermore general generally get give goal going good gracefully
great guarantee guidance guide guideline handle hello help helpful here high however ideal illustrate important improve
include indeed information input instruction introduction invoke involve issue item keep key kind know level leverage
like look lot main maintain make many matter maximize meet method mind more moreover much necessary need new next note
obtain occur offer often optimal option outcome output overall overview padding paragraph part particular pay perform
placeholder plan please point possible possibly powerful practice present print prior problem procedure proceed process
produce proper properly provide purpose quality really recommend reference regularly relate relevant reliable remember
representative require requirement respond result review right robust run sample scenario seamless seamlessly second
section see sentence several show significant simple simply situation skill smooth smoothly solution something specific
standard start step strive stuff success successful successfully suitable summary support sure take task test text
therefore thing third thorough thoroughly throughout time tip tool topic troubleshooting try two type typical typically
understand unexpected usage use useful user using utilize validate valuable value variety various verify vital want way
well whenever wide word work workflow world wrong yield
概述 使用 用法 示例 例子 步骤 说明 测试 重要 最佳 实践 内容 可以 进行 需要 确保 注意 技能 用户 任务 结果 一个
概要 手順 確認 개요 사용
resumen uso ejemplo importante pasos aperçu utilisation exemple étapes überblick verwendung beispiel wichtig schritte
genel bakış kullanım örnek adımlar önemli обзор использование пример важно
""")
LOREM = word_set("""
lorem ipsum dolor amet consectetur adipiscing elit eiusmod tempor incididunt labore dolore magna aliqua enim veniam quis
nostrud ullamco laboris nisi aliquip commodo consequat duis aute irure voluptate velit cillum fugiat pariatur excepteur
occaecat cupidatat proident officia deserunt mollit laborum vestibulum pellentesque curabitur phasellus maecenas mauris
""")

# How a description says when to use the skill, by language.
TRIGGERS = {
    "en": r"\b(?:when(?:ever)?|if|before|after|during|while|trigger\w*|proactively|any ?time|requests?|asks?)\b"
    r"|\b(?:use[ds]?|invoked?|activated?|load|apply|ideal|best|suited|useful|perfect) (?:\w+ ){0,2}?(?:for|to|on|in)\b",
    "de": r"\b(?:wenn|falls|sobald|beim?|bevor|vor|nach|verwend\w+|nutze\w*|einsetz\w+)\b",
    "es": r"\b(?:cuando|si|antes|después|tras|al \w+r|[uú]s[ae]\w{0,3}|util[ií][zc]\w+)\b",
    "fr": r"\b(?:quand|lors\w*|si|avant|après|dès|utilise\w*)\b",
    "it": r"\b(?:quando|se|prima|dopo|usa\w*|utilizza\w*)\b",
    "pt": r"\b(?:quando|se|antes|após|depois|ao \w+r|us[ae]r?|utiliz\w+)\b",
    "tr": r"kullan[ıi](?:n|l)|kullan\b|\w(?:ken|[ıiuü]nd[ae])\b|\b(?:önce|sonra|zaman)",
    "ru": r"когда|если|\bпри\b|перед|после|использ|примен|коли|якщо|використ",
    "zh": r"当|當|时[，。使触调启,]|時|适用|適用|适合|適合|用于|用於|触发|觸發|使用此|[之在].{0,20}[前后後]",
    "ja": r"場合|とき|時|際|使用|使う|使い|トリガー|[前後]に|起動|発動|呼び出|[」』](?:等|など|と|で)",
    "ko": r"때|경우|시 |시에|사용|트리거|[전후]에",
}
CHECK_CUES = _in_order("""
verif validat check confirm test assert expect criteri evaluat inspect proofread review audit measure
验证 驗證 检查 檢查 确认 確認 测试 測試 校验 审查 评估 検証 テスト チェック レビュー 評価 검증 확인 테스트 검사 검토
doğrula kontrol incele prüf vérif contrôl comprob comprueb prueba revis confer controll провер тест перевір kiểm
""")
EXAMPLE_CUES = _in_order("""
example e.g. for_instance such_as input: 例 比如 예시 예: örne beispiel z._b. z.b. ejemplo exempl esempio
пример приклад ví_dụ
""")
