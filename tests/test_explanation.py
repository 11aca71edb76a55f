def test_the_frame_locates_every_sentence(fairsum, unseen):
    texts = [unseen[0], "", unseen[1]]
    table = fairsum.explain(texts).to_frame()
    assert " ".join(table) == (
        "document start end sentence utility discrimination score kept reason "
        "original part criterion cues model_kept model_sentence"
    )
    assert set(table.document) == {0, 2}
    assert [texts[r.document][r.start : r.end] for r in table.itertuples()] == list(table.sentence)
    assert " ".join(table.sentence[table.document == 2]) == unseen[1]


def test_nothing_to_explain(fairsum):
    assert fairsum.explain([]).to_frame().empty
    assert fairsum.explain([None]).summaries == [""]


def test_html_marks_fates_and_escapes_text(paper):
    paper.set_params(alpha=0, always_drop="script")
    page = paper.explain(['<script>alert("x")</script>. Tea & <b>cake</b>.'])._repr_html_()
    assert "<script>" not in page
    assert "&lt;/script&gt;.</del>" in page
    assert "Tea &amp; &lt;b&gt;cake&lt;/b&gt;.</span>" in page


def test_a_notebook_shows_only_the_first_texts(paper, unseen):
    explanation = paper.explain(unseen)
    assert "40 more texts" in explanation._repr_html_()
    assert "[59]" in explanation.to_html()
